package io.carbide.ingest.columnar;

import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A column of a file.
 *
 * @param objection why it cannot be read, if it cannot. That harms only a reader who wants it
 */
public record StoredColumn(String name, DataType type, @Nullable String objection) {
    static StoredColumn of(String name, Supplier<DataType> type) {
        try {
            return new StoredColumn(name, type.get(), null);
        } catch (Unreadable e) {
            return new StoredColumn(name, DataTypes.StringType, e.getMessage());
        }
    }
}
