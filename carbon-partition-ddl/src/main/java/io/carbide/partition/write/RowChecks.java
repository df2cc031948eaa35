package io.carbide.partition.write;

import io.carbide.engine.Apply;
import io.carbide.engine.ErrorCode;
import io.carbide.engine.Expressions;
import io.carbide.engine.Plans;
import io.carbide.engine.Scala;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/** The promises that every row of a table keeps, as plans that pass each row or fail the statement. */
public final class RowChecks {
    private RowChecks() {}

    /** @param rows with the table's columns in order */
    public static LogicalPlan enforceMappings(LogicalPlan rows, TableDefinition table, List<MappingFunction> mappings) {
        LogicalPlan checked = rows;
        for (MappingFunction mapping : mappings) {
            Column target = table.column(Scheme.of(table).orElseThrow().column());
            Column source = table.column(mapping.mapping().column());
            ZoneId zone = ZoneId.of(mapping.mapping().zone());
            Expression actual = valueOf(target, rows, table);
            Expression expected = mapping.applyTo(valueOf(source, rows, table));
            Expression detail = text(
                    zone,
                    source.name() + " is ",
                    valueOf(source, rows, table),
                    ", so " + mapping.mapping().expressionIn(table) + " is ",
                    expected,
                    ", but " + target.name() + " is ",
                    actual);
            boolean areIntegers = !expected.dataType().equals(target.type());
            Expression holds = areIntegers
                    ? new EqualNullSafe(
                            Expressions.cast(actual, DataTypes.LongType, zone),
                            Expressions.cast(expected, DataTypes.LongType, zone))
                    : new EqualNullSafe(actual, expected);
            checked = require(
                    checked,
                    holds,
                    ErrorCode.MAPPING_VIOLATED,
                    "A row breaks the mapping of " + table.name() + ": %s",
                    detail);
        }
        return checked;
    }

    static LogicalPlan refuseExpired(LogicalPlan rows, TableDefinition table, Retention retention) {
        Column column = table.column(retention.column());
        Expression value = valueOf(column, rows, table);
        Expression oldest = Expressions.literal(retention.oldestKept(column.type(), Instant.now()), column.type());
        Expression detail = text(
                ZoneId.of(retention.zone()),
                column.name() + " is ",
                value,
                ", and the RETENTION of " + retention.period() + " keeps nothing before ",
                oldest);
        return require(
                rows,
                new Or(new IsNull(value), new GreaterThanOrEqual(value, oldest)),
                ErrorCode.INVALID_VALUE,
                "A row has already expired: %s",
                detail);
    }

    /** A projection and not a filter, which the optimizer could push below a join or filter that removes the row. */
    private static LogicalPlan require(
            LogicalPlan rows, Expression holds, ErrorCode code, String message, Expression detail) {
        List<NamedExpression> columns = new ArrayList<>(Plans.output(rows));
        Attribute first = columns.get(0).toAttribute();
        columns.set(
                0,
                Expressions.alias(
                        new If(holds, first, Apply.failure(first.dataType(), code, message, detail)), first.name()));
        return Plans.project(columns, rows);
    }

    private static Expression valueOf(Column column, LogicalPlan rows, TableDefinition table) {
        return Plans.output(rows).get(table.positionOf(column.id()));
    }

    private static Expression text(ZoneId zone, Object... parts) {
        return new Concat(Scala.seq(Arrays.stream(parts)
                .<Expression>map(part -> part instanceof Expression value
                        ? new Coalesce(Scala.seq(List.of(
                                Expressions.cast(value, DataTypes.StringType, zone), Expressions.literalOf("NULL"))))
                        : Expressions.literalOf(part))
                .toList()));
    }
}
