package io.carbide.partition.mapping;

import io.carbide.engine.sql.CutOffStatements;
import io.carbide.engine.sql.DoubledQuotes;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Domain;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;

/** Adds mappings to a table's definition and removes them. Checking or learning from the rows is the caller's job. */
public final class Mappings {
    private Mappings() {}

    public static boolean isMapped(TableDefinition table, int column) {
        return table.hasIndex(Index.Kind.VALUES, column)
                || DeclaredMapping.of(table).stream().anyMatch(mapping -> mapping.column() == column);
    }

    /** Whether a filter on the column can leave partitions out. */
    public static boolean prunes(TableDefinition table, int column) {
        List<Integer> partitionColumns = Level.columnsOf(table);
        return partitionColumns.contains(column)
                || table.hasIndex(Index.Kind.VALUES, column)
                || DeclaredMapping.of(table).stream()
                        .anyMatch(mapping -> mapping.column() == column && partitionColumns.contains(mapping.target()));
    }

    /** @param named the column to compute. Without it, the partition column whose type the expression has, or the first */
    public static TableDefinition declare(
            TableDefinition table,
            Column column,
            Optional<Column> named,
            String expression,
            ZoneId zone,
            StatementContext context) {
        checkType(column);
        DeclaredMapping draft =
                new DeclaredMapping(column.id(), column.name(), DoubledQuotes.escaped(expression), zone.getId(), 0);
        Column target = named.orElseGet(() -> targetOf(draft, table, context));
        List<DeclaredMapping> mappings = new ArrayList<>(DeclaredMapping.of(table));
        if (column.equals(target) || DeclaredMapping.computes(table, column)) {
            throw notMappable(column, column.equals(target) ? "the partition column" : "computed by a mapping");
        }
        if (table.hasIndex(Index.Kind.VALUES, column.id())
                || mappings.stream().anyMatch(old -> old.column() == column.id() && old.target() == target.id())) {
            throw alreadyMapped(table, column);
        }
        checkTarget(table, target);
        if (column.type() instanceof DoubleType) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "Column %s is DOUBLE, where equal values can differ (0.0 and -0.0); leave out AS to have it learned",
                    column.name());
        }
        mappings.add(draft.withTarget(target.id()));
        TableDefinition mapped = DeclaredMapping.attach(mappings, table);
        // Analyzes the expression, and so refuses a bad one.
        if (MappingFunction.of(mapped, context).get(mappings.size() - 1).isFinerThanItsTarget()) {
            context.warn(
                    "The mapping gives microseconds, which %s cannot hold, so rows that have some are refused. Make %1$s a TIMESTAMP(6), or cast the expression to TIMESTAMP(3)"
                            .formatted(target.name()));
        }
        CutOffStatements.refuse(expression, SparkGrammar.parseAsSpark(draft.expression()));
        return mapped;
    }

    private static Column targetOf(DeclaredMapping mapping, TableDefinition table, StatementContext context) {
        List<Column> columns = partitionColumns(table);
        if (Scheme.of(table).orElseThrow().columns().size() > 1) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "Table %s has several partition columns; name the one to compute with TO, or leave out AS to have the mapping learned",
                    table.name());
        }
        DataType source = table.column(mapping.column()).type();
        return columns.stream()
                .filter(column -> columns.size() > 1 && column.id() != mapping.column())
                .filter(column -> MappingAnalyzer.gives(mapping, source, column.type(), context))
                .findFirst()
                .orElse(columns.get(0));
    }

    private static void checkTarget(TableDefinition table, Column target) {
        if (target.defaultValue() != null) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "The partition column %s has a default, so no mapping can compute it; drop the default",
                    target.name());
        }
        checkType(target);
        if (DeclaredMapping.of(table).stream().anyMatch(mapping -> mapping.column() == target.id())) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "A mapping computes another column from %s, so none can compute %1$s", target.name());
        }
    }

    /** The index in which a learned mapping is kept. */
    public static Index learned(TableDefinition table, Column column) {
        if (partitionColumns(table).contains(column)) {
            throw notMappable(column, "the partition column");
        }
        checkType(column);
        if (isMapped(table, column.id())) {
            throw alreadyMapped(table, column);
        }
        return new Index("", Index.Kind.VALUES, column.id());
    }

    /** The learned mappings that have nothing to prune under the table's partitions. */
    public static List<Index> learnedInVain(TableDefinition table) {
        List<Integer> columns = Level.columnsOf(table);
        return table.indexes().stream()
                .filter(index -> index.kind() == Index.Kind.VALUES)
                .filter(index -> columns.isEmpty() || columns.contains(index.column()))
                .toList();
    }

    public static TableDefinition drop(TableDefinition table, Column column) {
        if (!isMapped(table, column.id())) {
            throw ErrorCode.INVALID_MAPPING.error("Column %s of %s has no mapping", column.name(), table.name());
        }
        return DeclaredMapping.attach(
                        DeclaredMapping.of(table).stream()
                                .filter(mapping -> mapping.column() != column.id())
                                .toList(),
                        table)
                .withIndexes(table.indexes().stream()
                        .filter(index -> index.kind() != Index.Kind.VALUES || index.column() != column.id())
                        .toList());
    }

    private static List<Column> partitionColumns(TableDefinition table) {
        List<Integer> ids = Level.columnsOf(table);
        if (ids.isEmpty()) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "Table %s is not partitioned, so a mapping has nothing to prune", table.name());
        }
        return ids.stream().map(table::column).toList();
    }

    private static void checkType(Column column) {
        if (!Domain.exists(column.type())) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "Column %s is %s, which cannot be mapped",
                    column.name(), column.type().sql());
        }
    }

    private static CarbideException notMappable(Column column, String role) {
        return ErrorCode.INVALID_MAPPING.error(
                "Column %s is %s; a mapping relates another column to it", column.name(), role);
    }

    private static CarbideException alreadyMapped(TableDefinition table, Column column) {
        return ErrorCode.ALREADY_EXISTS.error("Column %s of %s already has a mapping", column.name(), table.name());
    }
}
