package io.carbide.ingest.value;

import java.io.Serializable;
import org.apache.spark.sql.types.DataType;

/**
 * A column that a load fills.
 *
 * @param holdsLongText whether it is one of the table's {@code LONG_STRING_COLUMNS}
 */
public record TargetColumn(String name, DataType type, boolean nullable, boolean holdsLongText)
        implements Serializable {
    public static TargetColumn of(String name, DataType type) {
        return new TargetColumn(name, type, true, false);
    }
}
