package io.carbide.presto;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Result;
import io.carbide.presto.dialect.MetadataTable;
import io.carbide.presto.function.Flavor;
import io.carbide.presto.function.SqlTypes;
import io.carbide.router.result.ResultColumn;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampType;

/** The answers to DESCRIBE INPUT and DESCRIBE OUTPUT. */
final class Descriptions {
    private Descriptions() {}

    static Result input(List<DataType> parameters, Flavor flavor) {
        Result.Builder table = Result.table("Position BIGINT, Type STRING");
        for (int i = 0; i < parameters.size(); i++) {
            table.row((long) i, SqlTypes.name(parameters.get(i), flavor));
        }
        return table.build();
    }

    static Result output(List<ResultColumn> columns, Flavor flavor) {
        return output(columns, Optional.empty(), flavor);
    }

    static Result output(LogicalPlan query, Flavor flavor) {
        return output(ResultColumn.of(TimePrecision.schemaOf(query)), Optional.of(query), flavor);
    }

    private static Result output(List<ResultColumn> columns, Optional<LogicalPlan> query, Flavor flavor) {
        Result.Builder table = Result.table(
                "`Column Name` STRING, Catalog STRING, Schema STRING, Table STRING, Type STRING, `Type Size` BIGINT, Aliased BOOLEAN");
        for (int i = 0; i < columns.size(); i++) {
            int position = i;
            String name = ColumnEncoding.nameOf(columns, i);
            Optional<AliasIdentifier> source =
                    query.flatMap(plan -> tableOf(plan.output().apply(position), plan));
            boolean aliased = !name.matches("_col\\d+")
                    && query.flatMap(plan -> aliasOf(plan.output().apply(position), plan))
                            .isPresent();
            table.row(
                    name,
                    source.isPresent() ? MetadataTable.CATALOG : "",
                    source.map(found -> found.qualifier().last()).orElse(""),
                    source.map(AliasIdentifier::name).orElse(""),
                    new ColumnEncoding(flavor).typeOf(columns.get(i)),
                    sizeOf(columns.get(i).type()),
                    aliased);
        }
        return table.build();
    }

    /** The outermost table or view that has the column, so that nothing shows of what lies behind a view. */
    private static Optional<AliasIdentifier> tableOf(Attribute column, LogicalPlan query) {
        for (SubqueryAlias table : Plans.find(query, SubqueryAlias.class)) {
            if (table.identifier().qualifier().nonEmpty() && table.outputSet().contains(column)) {
                return Optional.of(table.identifier());
            }
        }
        Optional<Alias> alias = aliasOf(column, query);
        if (alias.isPresent() && alias.get().child() instanceof Attribute renamed) {
            return tableOf(renamed, query);
        }
        return Optional.empty();
    }

    /** Only the outermost select list counts. */
    private static Optional<Alias> aliasOf(Attribute column, LogicalPlan query) {
        if (query instanceof SubqueryAlias) {
            return Optional.empty();
        }
        for (Expression expression : Scala.list(query.expressions())) {
            if (expression instanceof Alias alias && alias.exprId().equals(column.exprId())) {
                return Optional.of(alias);
            }
        }
        for (LogicalPlan child : Scala.list(query.children())) {
            Optional<Alias> below = aliasOf(column, child);
            if (below.isPresent()) {
                return below;
            }
        }
        return Optional.empty();
    }

    private static long sizeOf(DataType type) {
        boolean fixed = type instanceof NumericType
                || type instanceof BooleanType
                || type instanceof DateType
                || type instanceof TimestampType;
        return fixed ? type.defaultSize() : 0;
    }
}
