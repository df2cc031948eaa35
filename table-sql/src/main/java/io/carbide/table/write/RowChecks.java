package io.carbide.table.write;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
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

/** The promises that every row of a table keeps. */
public final class RowChecks {
    private RowChecks() {}

    /**
     * One promise.
     *
     * @param breach completes "A row ..."
     * @param detail the text that shows why, for a row of which it does not hold
     */
    public record Rule(Expression holds, ErrorCode code, String breach, Expression detail) implements Serializable {}

    /** The rules of some mappings and of the table's retention, on rows whose columns these expressions give. */
    public static List<Rule> rules(
            TableDefinition table, List<MappingFunction> mappings, Function<Column, Expression> valueOf, Instant now) {
        return Stream.concat(
                        mappings.stream().map(mapping -> ruleOf(mapping, table, valueOf)),
                        Retention.of(table).stream().map(retention -> ruleOf(retention, table, valueOf, now)))
                .toList();
    }

    /**
     * A plan that passes each row that keeps the mappings, or fails the statement.
     *
     * @param rows with the table's columns in order
     */
    public static LogicalPlan enforceMappings(LogicalPlan rows, TableDefinition table, List<MappingFunction> mappings) {
        LogicalPlan checked = rows;
        for (MappingFunction mapping : mappings) {
            checked = require(checked, ruleOf(mapping, table, valuesIn(checked, table)));
        }
        return checked;
    }

    /** The same for all of the table's mappings, and its retention. */
    static LogicalPlan enforceAll(LogicalPlan rows, TableDefinition table, StatementContext context) {
        LogicalPlan mapped = enforceMappings(rows, table, MappingFunction.of(table, context));
        return Retention.of(table)
                .map(retention -> require(mapped, ruleOf(retention, table, valuesIn(mapped, table), Instant.now())))
                .orElse(mapped);
    }

    private static Rule ruleOf(MappingFunction mapping, TableDefinition table, Function<Column, Expression> valueOf) {
        Column target = table.column(mapping.mapping().target());
        Column source = table.column(mapping.mapping().column());
        ZoneId zone = ZoneId.of(mapping.mapping().zone());
        Expression actual = valueOf.apply(target);
        Expression expected = mapping.applyTo(valueOf.apply(source));
        Expression detail = text(
                zone,
                source.name() + " is ",
                valueOf.apply(source),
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
        return new Rule(holds, ErrorCode.MAPPING_VIOLATED, "breaks the mapping of " + table.name(), detail);
    }

    private static Rule ruleOf(
            Retention retention, TableDefinition table, Function<Column, Expression> valueOf, Instant now) {
        Column column = table.column(retention.column());
        Expression value = valueOf.apply(column);
        Expression oldest = Expressions.literal(retention.oldestKept(column.type(), now), column.type());
        Expression detail = text(
                ZoneId.of(retention.zone()),
                column.name() + " is ",
                value,
                ", and the RETENTION of " + retention.period() + " keeps nothing before ",
                oldest);
        return new Rule(
                new Or(new IsNull(value), new GreaterThanOrEqual(value, oldest)),
                ErrorCode.INVALID_VALUE,
                "has already expired",
                detail);
    }

    /** A projection and not a filter, which the optimizer could push below a join or filter that removes the row. */
    private static LogicalPlan require(LogicalPlan rows, Rule rule) {
        List<NamedExpression> columns = new ArrayList<>(Plans.output(rows));
        Attribute first = columns.get(0).toAttribute();
        Expression failure =
                Apply.failure(first.dataType(), rule.code(), "A row " + rule.breach() + ": %s", rule.detail());
        columns.set(0, Expressions.alias(new If(rule.holds(), first, failure), first.name()));
        return Plans.project(columns, rows);
    }

    private static Function<Column, Expression> valuesIn(LogicalPlan rows, TableDefinition table) {
        return column -> Plans.output(rows).get(table.positionOf(column.id()));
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
