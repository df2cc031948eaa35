package io.carbide.store.write;

import io.carbide.store.file.CarbonValues;
import io.carbide.store.values.Domain;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Sums up the values that some rows have in one column, each in a number without a sign that never decreases as the value grows.
 * A text's number begins after the bytes that all those rows share, since keys such as phone numbers differ only near their end.
 */
final class SortPrefix {
    private static final int DIGIT_BITS = 4;
    private static final int OTHER_BITS = DIGIT_BITS + Byte.SIZE;

    // Above 0, with which a short text is filled up.
    private static final int BELOW_DIGITS = 1;
    private static final int ZERO = 2;
    private static final int ABOVE_DIGITS = 12;

    private final int position;
    private final DataType type;
    private int shared;
    private boolean isExact = true;

    private SortPrefix(BoundReference column) {
        this.position = column.ordinal();
        this.type = column.dataType();
    }

    /** @param rows gives each of so many */
    static SortPrefix over(BoundReference column, IntFunction<UnsafeRow> rows, int count) {
        SortPrefix prefix = new SortPrefix(column);
        if (column.dataType() instanceof StringType) {
            prefix.shared = prefix.sharedBytes(rows, count);
        }
        return prefix;
    }

    private int sharedBytes(IntFunction<UnsafeRow> rows, int count) {
        byte[] first = textIn(rows.apply(0)).getBytes();
        int length = first.length;
        for (int i = 1; i < count && length > 0; i++) {
            UTF8String text = textIn(rows.apply(i));
            int most = Math.min(length, text.numBytes());
            length = 0;
            while (length < most && byteOf(text, length) == first[length]) {
                length++;
            }
        }
        return length;
    }

    /** CarbonData's searches expect NULL where its marker sorts. */
    private UTF8String textIn(UnsafeRow row) {
        UTF8String marker = CarbonValues.NULL_MARKER;
        boolean isNull = row.isNullAt(position);
        long place = row.getLong(position);
        // One string is made either way, so that the compiler can do without it.
        return UTF8String.fromAddress(
                isNull ? marker.getBaseObject() : row.getBaseObject(),
                isNull ? marker.getBaseOffset() : row.getBaseOffset() + (place >>> Integer.SIZE),
                isNull ? marker.numBytes() : (int) place);
    }

    long of(UnsafeRow row) {
        if (type instanceof StringType) {
            return abbreviate(textIn(row));
        }
        if (row.isNullAt(position)) {
            return 0;
        }
        long number = numberIn(row);
        isExact &= number != Long.MIN_VALUE;
        return number - Long.MIN_VALUE;
    }

    /** Whether the rows so far that have equal numbers have equal values. */
    boolean isExact() {
        return isExact;
    }

    /** For a type that has none, the least, which NULL has too. */
    private long numberIn(UnsafeRow row) {
        if (type instanceof LongType || type instanceof TimestampType) {
            return row.getLong(position);
        }
        if (type instanceof IntegerType || type instanceof DateType) {
            return row.getInt(position);
        }
        if (type instanceof ShortType) {
            return row.getShort(position);
        }
        if (type instanceof DoubleType) {
            return Domain.rankOf(row.getDouble(position));
        }
        if (type instanceof BooleanType) {
            return row.getBoolean(position) ? 1 : 0;
        }
        return type instanceof DecimalType decimal && decimal.precision() <= Decimal.MAX_LONG_DIGITS()
                ? row.getLong(position)
                : Long.MIN_VALUE;
    }

    private static byte byteOf(UTF8String text, int index) {
        return Platform.getByte(text.getBaseObject(), text.getBaseOffset() + index);
    }

    /** A digit takes four bits, and any other byte twelve. */
    private long abbreviate(UTF8String text) {
        long code = 0;
        int room = Long.SIZE;
        for (int i = shared; i < text.numBytes(); i++) {
            int next = Byte.toUnsignedInt(byteOf(text, i));
            boolean isDigit = next >= '0' && next <= '9';
            long bits = isDigit ? next - '0' + ZERO : (next < '0' ? BELOW_DIGITS : ABOVE_DIGITS) << Byte.SIZE | next;
            room -= isDigit ? DIGIT_BITS : OTHER_BITS;
            if (room < 0) {
                isExact = false;
                return code | bits >>> -room;
            }
            code |= bits << room;
        }
        return code;
    }
}
