package io.carbide.router;

import io.carbide.engine.ErrorCode;
import io.carbide.engine.Failures;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.StatementContext;
import io.carbide.governance.allow.StatementKinds;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.plans.logical.DescribeFunction;
import org.apache.spark.sql.catalyst.plans.logical.DescribeNamespace;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowNamespaces;
import org.apache.spark.sql.types.StructType;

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
        return parsed instanceof DescribeNamespace
                ? Result.of(StructType.fromDDL("info_name STRING NOT NULL, info_value STRING"), result.rows())
                        .filter(row -> !row.getString(0).equals("Catalog Name"))
                : result;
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
