package io.carbide.store.file;

import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import java.io.Serializable;
import java.util.List;

/**
 * What to read from a table's files.
 *
 * @param columns the columns of the result
 * @param constraint rows that do not satisfy it are left out; the caller still applies its own filter to the others
 */
public record ReadRequest(
        List<Column> tableColumns, List<Index> indexes, List<Column> columns, Constraint constraint, FileCache cache)
        implements Serializable {
    public static ReadRequest of(TableDefinition table, List<Column> columns, Constraint constraint, FileCache cache) {
        return new ReadRequest(table.columns(), table.indexes(), List.copyOf(columns), constraint, cache);
    }

    public ReadRequest with(Constraint other) {
        return new ReadRequest(tableColumns, indexes, columns, other, cache);
    }

    /** Whether what it decodes of so many rows would all stay in the cache. Otherwise keeping it only costs time. */
    public boolean fitsCache(long rows) {
        return cache.hasRoomForDecoded(rows * Short.BYTES * (columns.size() + 1));
    }
}
