package io.carbide.store.file;

import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.carbondata.core.util.DataTypeUtil;
import org.apache.carbondata.format.BlockletMinMaxIndex;
import org.apache.carbondata.format.ColumnSchema;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Bounds on the non-null values of a column in a blocklet or a page, from CarbonData's min/max index. */
public record MinMax(Key min, Key max) {
    /** Null where CarbonData recorded none, as for long strings. */
    static @Nullable MinMax read(ColumnSchema column, BlockletMinMaxIndex index, int position) {
        if (index.isSetMin_max_presence() && !index.getMin_max_presence().get(position)) {
            return null;
        }
        Key min = keyOf(column, index.getMin_values().get(position));
        Key max = keyOf(column, index.getMax_values().get(position));
        boolean mayHoldNaN = column.getData_type() == org.apache.carbondata.format.DataType.DOUBLE
                && max.equals(new Key.Whole(Domain.rankOf(Double.POSITIVE_INFINITY)));
        return new MinMax(min, mayHoldNaN ? new Key.Whole(Domain.rankOf(Double.NaN)) : max);
    }

    /** The index says nothing about NULLs. */
    static boolean mayHold(@Nullable MinMax bounds, ValueSet values) {
        return bounds == null || values.hasNull() || values.overlaps(bounds.min, bounds.max);
    }

    /** Whether all are known, and neither end ever falls from one to the next. */
    static boolean areAscending(@Nullable MinMax[] bounds) {
        MinMax before = bounds[0];
        for (MinMax next : bounds) {
            if (before == null
                    || next == null
                    || next.min.compareTo(before.min) < 0
                    || next.max.compareTo(before.max) < 0
                    || next.min.compareTo(next.max) > 0) {
                return false;
            }
            before = next;
        }
        return true;
    }

    private static Key keyOf(ColumnSchema column, ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return switch (column.getData_type()) {
            case STRING, VARCHAR -> new Key.Text(bytes);
            case BOOLEAN -> new Key.Whole(bytes[0]);
            case DATE -> new Key.Whole(ByteBuffer.wrap(bytes).getInt() - CarbonValues.DATE_OFFSET);
            case DOUBLE -> new Key.Whole(Domain.rankOf(ByteBuffer.wrap(bytes).getDouble()));
            case DECIMAL ->
                new Domain(new DecimalType(column.getPrecision(), column.getScale()))
                        .keyOf(DataTypeUtil.byteToBigDecimal(bytes));
            default -> {
                // Dimensions have the sign bit flipped, so that their bytes sort.
                bytes[0] ^= column.isDimension() ? (byte) 0x80 : 0;
                yield new Key.Whole(new BigInteger(bytes).longValueExact());
            }
        };
    }
}
