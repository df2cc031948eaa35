package io.carbide.engine.catalyst;

import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** About how much of the heap one of Catalyst's values takes. */
public final class Sizes {
    private static final int OBJECT_BYTES = 24;

    private Sizes() {}

    public static long of(@Nullable Object value) {
        if (value instanceof UTF8String text) {
            return 2 * OBJECT_BYTES + text.numBytes();
        }
        if (value instanceof byte[] bytes) {
            return OBJECT_BYTES + bytes.length;
        }
        if (value instanceof UnsafeRow row) {
            return OBJECT_BYTES + row.getSizeInBytes();
        }
        if (value instanceof UnsafeArrayData array) {
            return OBJECT_BYTES + array.getSizeInBytes();
        }
        if (value instanceof MapData map) {
            return of(map.keyArray()) + of(map.valueArray());
        }
        if (value instanceof GenericArrayData array) {
            return ofAll(array.array());
        }
        return value instanceof GenericInternalRow row ? ofAll(row.values()) : OBJECT_BYTES;
    }

    private static long ofAll(Object[] values) {
        long bytes = OBJECT_BYTES;
        for (Object value : values) {
            bytes += of(value);
        }
        return bytes;
    }
}
