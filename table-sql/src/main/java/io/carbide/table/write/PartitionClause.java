package io.carbide.table.write;

import io.carbide.engine.assign.Conversion;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Bound;
import io.carbide.partition.scheme.Level;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import scala.Option;

/**
 * A statement's {@code PARTITION (a = 1, b)}.
 *
 * @param fixed the columns given a value
 * @param open the columns whose values come with the rows
 */
public record PartitionClause(Map<Column, Literal> fixed, List<Column> open) {

    public static PartitionClause of(
            Map<String, Option<String>> spec, TableDefinition table, StatementContext context) {
        List<Integer> partitionColumns = Level.columnsOf(table);
        Map<Column, Literal> fixed = new LinkedHashMap<>();
        List<Column> open = new ArrayList<>();
        spec.forEach((name, value) -> {
            Column column = table.column(name);
            if (!partitionColumns.contains(column.id())) {
                throw ErrorCode.INVALID_PARTITION.error("%s is not a partition column of %s", name, table.name());
            }
            if (value.isEmpty()) {
                open.add(column);
            } else {
                fixed.put(
                        column,
                        Expressions.literal(
                                value.get() == null ? null : valueOf(value.get(), column, context), column.type()));
            }
        });
        return new PartitionClause(fixed, open);
    }

    private static Object valueOf(String text, Column column, StatementContext context) {
        Bound value = Bound.parse(text, column, context.zone());
        Conversion.check(Expressions.literalOf(text), column.name(), column.type(), context);
        return column.domain().valueOf(value.key(column.domain()));
    }

    /** That a row has the fixed values. */
    public Expression condition() {
        return Expressions.and(fixed.entrySet().stream()
                .map(entry -> new EqualNullSafe(
                        UnresolvedAttribute.quoted(entry.getKey().name()), entry.getValue()))
                .toList());
    }

    /** The same, for choosing partitions. */
    public Constraint constraint() {
        return Constraint.allOf(fixed.entrySet().stream()
                .map(entry -> Constraint.within(
                        entry.getKey().id(),
                        entry.getValue().value() == null
                                ? ValueSet.NULL
                                : entry.getKey()
                                        .domain()
                                        .equalTo(entry.getValue().value())))
                .toList());
    }
}
