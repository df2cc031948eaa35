package io.carbide.router.command;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.released.TypeNames;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SqlText;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.allow.StatementKinds;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Targets;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.DescribeFunction;
import org.apache.spark.sql.catalyst.plans.logical.DescribeNamespace;
import org.apache.spark.sql.catalyst.plans.logical.DescribeRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowNamespaces;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.command.DescribeQueryCommand;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Keeps the columns and rows that clients know of Spark's SHOW and DESCRIBE, which Spark has changed since 3.1. */
final class ReleasedListings {
    /** The newer commands list a table's options among its properties, and hide some of those. */
    private static final Map<String, String> OLDER_COMMANDS = Map.of("spark.sql.legacy.useV1Command", "true");

    private ReleasedListings() {}

    static Result of(LogicalPlan parsed, StatementContext context, Supplier<Result> onSpark) {
        if (parsed instanceof DescribeFunction describe) {
            return describeFunction((UnresolvedFunctionName) describe.child(), onSpark);
        }
        // A view would keep the setting.
        Result result = StatementKinds.queryIn(parsed).isPresent()
                ? onSpark.get()
                : context.withSettings(OLDER_COMMANDS, onSpark);
        if (parsed instanceof ShowNamespaces) {
            return Result.of(StructType.fromDDL("namespace STRING NOT NULL"), result.rows());
        }
        if (parsed instanceof DescribeRelation) {
            result = withPresentTypes(Targets.nameIn(parsed).orElseThrow(), result, context);
        }
        if (parsed instanceof DescribeQueryCommand describe) {
            result = withTypes(
                    result,
                    CharVarcharUtils.getRawSchema(TimePrecision.schemaOf(context.analyze(describe.plan())))
                            .fields());
        }
        if (parsed instanceof DescribeRelation || parsed instanceof DescribeQueryCommand) {
            return Result.of(result.schema(), Iterators.transform(result.rows(), ReleasedListings::withReleasedType));
        }
        return parsed instanceof DescribeNamespace
                ? Result.of(StructType.fromDDL("info_name STRING NOT NULL, info_value STRING"), result.rows())
                        .filter(row -> !row.getString(0).equals("Catalog Name"))
                : result;
    }

    /** Spark's answer to DESCRIBE, with the types that a view or a summary has now. Those of the day it was made stand in if it is broken. */
    private static Result withPresentTypes(List<String> name, Result answer, StatementContext context) {
        SessionCatalog catalog = context.session().sessionState().catalog();
        // A summary is not in Spark's catalog.
        if (!catalog.isView(Scala.seq(name)) && catalog.tableExists(identifierOf(name, context))) {
            return answer;
        }
        return withTypes(answer, presentColumns(name, context));
    }

    private static Result withTypes(Result answer, StructField[] columns) {
        List<InternalRow> rows = Lists.newArrayList(answer.rows());
        for (int at = 0; at < Math.min(columns.length, rows.size()); at++) {
            rows.set(
                    at,
                    withType(
                            rows.get(at),
                            MicroTimestamp.declaredTypeOf(columns[at]).simpleString()));
        }
        return Result.of(answer.schema(), rows.iterator());
    }

    private static TableIdentifier identifierOf(List<String> name, StatementContext context) {
        TableName table = TableName.of(name, context);
        return new TableIdentifier(table.table(), Option.apply(table.database()));
    }

    private static StructField[] presentColumns(List<String> view, StatementContext context) {
        String name = view.stream().map(SqlText::identifier).collect(Collectors.joining("."));
        try {
            return CharVarcharUtils.getRawSchema(TimePrecision.schemaOf(
                            context.session().table(name).queryExecution().analyzed()))
                    .fields();
        } catch (Exception brokenOrNotGranted) {
            // Spark throws checked exceptions that it does not declare.
            context.cancellation().check();
            return new StructField[0];
        }
    }

    private static InternalRow withReleasedType(InternalRow row) {
        return row.isNullAt(1) ? row : withType(row, TypeNames.of(row.getString(1)));
    }

    /** @param row a column's name, type and comment */
    private static InternalRow withType(InternalRow row, String type) {
        return Expressions.row(
                row.getUTF8String(0), UTF8String.fromString(type), row.isNullAt(2) ? null : row.getUTF8String(2));
    }

    private static Result describeFunction(UnresolvedFunctionName function, Supplier<Result> onSpark) {
        try {
            return onSpark.get();
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            if (Failures.classify(e).code() != ErrorCode.FUNCTION_NOT_FOUND) {
                throw e;
            }
            return Result.table("function_desc STRING")
                    .row("Function: %s not found."
                            .formatted(function.multipartIdentifier().mkString(".")))
                    .build();
        }
    }
}
