package io.carbide.ingest.value;

import io.carbide.engine.catalyst.MicroTimestamp;
import java.io.Serializable;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/**
 * A column that a load fills.
 *
 * @param holdsLongText whether it is one of the table's {@code LONG_STRING_COLUMNS}
 * @param micros whether its timestamps are {@code TIMESTAMP(6)}
 */
public record TargetColumn(String name, DataType type, boolean nullable, boolean holdsLongText, boolean micros)
        implements Serializable {
    /** @param declared the type as users write it */
    public TargetColumn(String name, DataType declared, boolean nullable, boolean holdsLongText) {
        this(name, MicroTimestamp.erase(declared), nullable, holdsLongText, MicroTimestamp.isIn(declared));
    }

    public static TargetColumn of(String name, DataType type) {
        return new TargetColumn(name, type, true, false);
    }

    public DataType declaredType() {
        return micros ? MicroTimestamp.declare(type) : type;
    }

    /** The same column, for one of its elements or fields. */
    public TargetColumn part(DataType part) {
        return new TargetColumn(name, part, true, false, micros);
    }

    public StructField toField() {
        return MicroTimestamp.field(name, declaredType(), true);
    }
}
