package io.carbide.table.write;

import io.carbide.engine.assign.Conversion;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Bound;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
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
        List<Integer> partitionColumns = Scheme.of(table).map(Scheme::columns).orElse(List.of());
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
}
