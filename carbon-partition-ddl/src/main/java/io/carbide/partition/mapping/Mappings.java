package io.carbide.partition.mapping;

import io.carbide.engine.sql.DoubledQuotes;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Domain;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DoubleType;

/** Adds mappings to a table's definition and removes them. Checking or learning from the rows is the caller's job. */
public final class Mappings {
    private Mappings() {}

    public static boolean isMapped(TableDefinition table, int column) {
        return table.hasIndex(Index.Kind.VALUES, column)
                || DeclaredMapping.of(table).stream().anyMatch(mapping -> mapping.column() == column);
    }

    public static TableDefinition declare(
            TableDefinition table, Column column, String expression, ZoneId zone, StatementContext context) {
        if (checkMappable(table, column).columns().size() > 1) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "Table %s has several partition columns, so its mappings can only be learned; leave out AS",
                    table.name());
        }
        Column computed = table.column(Scheme.of(table).orElseThrow().column());
        if (computed.defaultValue() != null) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "The partition column %s has a default, so no mapping can compute it; drop the default",
                    computed.name());
        }
        if (column.type() instanceof DoubleType) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "Column %s is DOUBLE, where equal values can differ (0.0 and -0.0); leave out AS to have it learned",
                    column.name());
        }
        List<DeclaredMapping> mappings = new ArrayList<>(DeclaredMapping.of(table));
        mappings.add(new DeclaredMapping(column.id(), column.name(), DoubledQuotes.escaped(expression), zone.getId()));
        TableDefinition mapped = DeclaredMapping.attach(mappings, table);
        // Analyzes the expression, and so refuses a bad one.
        MappingFunction.of(mapped, context);
        return mapped;
    }

    /** The index in which a learned mapping is kept. */
    public static Index learned(TableDefinition table, Column column) {
        checkMappable(table, column);
        return new Index("", Index.Kind.VALUES, column.id());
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

    private static Scheme checkMappable(TableDefinition table, Column column) {
        Scheme scheme = Scheme.of(table)
                .orElseThrow(() -> ErrorCode.INVALID_MAPPING.error(
                        "Table %s is not partitioned, so a mapping has nothing to prune", table.name()));
        if (scheme.columns().contains(column.id())) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "Column %s is the partition column; a mapping relates another column to it", column.name());
        }
        if (!Domain.exists(column.type())) {
            throw ErrorCode.INVALID_MAPPING.error(
                    "Column %s is %s, which cannot be mapped",
                    column.name(), column.type().sql());
        }
        if (isMapped(table, column.id())) {
            throw ErrorCode.ALREADY_EXISTS.error("Column %s of %s already has a mapping", column.name(), table.name());
        }
        return scheme;
    }
}
