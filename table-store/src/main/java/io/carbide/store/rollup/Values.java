package io.carbide.store.rollup;

import com.google.common.base.Suppliers;
import io.carbide.engine.catalyst.Sizes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of one type in the order in which they come. NULL is one of them. */
final class Values {
    private static final int ENTRY_BYTES = 96;

    private final DataType type;
    private final Map<@Nullable Object, Integer> numbers = new HashMap<>();
    private final List<@Nullable Object> values = new ArrayList<>();
    private final Supplier<ValueCodec> codec;
    private long bytes;

    Values(DataType type) {
        this.type = type;
        this.codec = Suppliers.memoize(() -> new ValueCodec(type));
    }

    /** Keeps a copy of a value that is new. */
    int numberOf(@Nullable Object value) {
        // Binary and nested values have no equality of their own.
        Object identity = value == null || (type instanceof AtomicType && !(type instanceof BinaryType))
                ? value
                : ByteBuffer.wrap(codec.get().encode(value));
        Integer known = numbers.get(identity);
        if (known != null) {
            return known;
        }
        Object copy = InternalRow.copyValue(value);
        numbers.put(identity == value ? copy : identity, values.size());
        values.add(copy);
        bytes += ENTRY_BYTES + (identity instanceof ByteBuffer encoded ? 2L * encoded.limit() : Sizes.of(copy));
        return values.size() - 1;
    }

    List<@Nullable Object> all() {
        return values;
    }

    long bytes() {
        return bytes;
    }
}
