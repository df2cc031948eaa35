package io.carbide.router.result;

import io.carbide.engine.catalyst.MicroTimestamp;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A column of a statement's result.
 *
 * @param micros whether its timestamps are {@code TIMESTAMP(6)}
 */
public record ResultColumn(String name, DataType type, boolean micros) {
    public ResultColumn(String name, DataType type) {
        this(name, type, false);
    }

    public static ResultColumn of(StructField field) {
        return new ResultColumn(field.name(), field.dataType(), MicroTimestamp.isMarked(field.metadata()));
    }

    public static List<ResultColumn> of(StructType schema) {
        return Arrays.stream(schema.fields()).map(ResultColumn::of).toList();
    }

    /** The type as users write it. */
    public DataType declaredType() {
        return micros ? MicroTimestamp.declare(type) : type;
    }

    /** How many digits of a second its timestamps have. */
    public int digits() {
        return micros ? MicroTimestamp.DIGITS : MicroTimestamp.PLAIN_DIGITS;
    }
}
