package io.carbide.governance.access;

import com.google.common.collect.Iterables;
import io.carbide.governance.catalog.KnownTable;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A row filter or a mask. Its text keeps the names that the table and its columns had, and finds them by id. The names of
 * the components are part of the stored format.
 *
 * @param column the masked one; empty for a row filter
 * @param sql an expression in Spark's dialect
 * @param columnIds by the names that the text knows
 * @param binding what the names in its subqueries must still mean; empty if that is not checked
 */
public record Restriction(
        String name,
        String database,
        String table,
        String column,
        String sql,
        Map<String, String> columnIds,
        List<String> binding) {
    public Restriction {
        columnIds = Map.copyOf(columnIds);
        binding = List.copyOf(binding);
    }

    public static Restriction of(String name, KnownTable on, String column, String sql) {
        return new Restriction(name, on.name().database(), on.name().table(), column, sql, on.columnIds(), List.of());
    }

    public Restriction boundTo(List<String> meanings) {
        return new Restriction(name, database, table, column, sql, columnIds, meanings);
    }

    public boolean isMask() {
        return !column.isEmpty();
    }

    /**
     * Where a column that the text knows stands among these. One that has been dropped and added again has another id, and
     * must not lose its mask by that.
     */
    public OptionalInt positionOf(String known, List<KnownTable.Field> columns) {
        int byId = Iterables.indexOf(columns, field -> field.id().equals(columnIds.get(known)));
        int position = byId >= 0
                ? byId
                : Iterables.indexOf(columns, field -> field.name().equals(known));
        return position < 0 ? OptionalInt.empty() : OptionalInt.of(position);
    }

    @Override
    public String toString() {
        return (isMask() ? "mask " : "row filter ") + name;
    }
}
