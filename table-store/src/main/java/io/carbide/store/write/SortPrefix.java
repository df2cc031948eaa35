package io.carbide.store.write;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.interop.Scala;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Sums up a row's group and first sort column in one number, to sort by first. Spark compares only eight bytes of the
 * first key cheaply, and those are the same for all rows of a partition, and for most phone numbers.
 *
 * <p>Sorting by the prefix and then by the true keys keeps each group together and in order: rows of different groups
 * never share a prefix unless it says nothing of the column, and within a group it never decreases as the column grows.
 */
final class SortPrefix implements Apply.Body {
    private static final long serialVersionUID = 1L;

    static final int VALUE_BITS = 52;

    private static final long MAX_VALUE = (1L << VALUE_BITS) - 1;
    private static final int MAX_GROUPS = (1 << (Long.SIZE - VALUE_BITS)) - 1;
    private static final int BELOW_DIGITS = 0;
    private static final int ABOVE_DIGITS = 11;

    private final Domain domain;
    /** Each task has its own copy, and numbers groups as it meets them. */
    private final Map<InternalRow, Integer> groups = new HashMap<>();

    private final int groupColumns;

    SortPrefix(DataType type, int groupColumns) {
        // Microseconds would outgrow the bits in 2041.
        this.domain = new Domain(type, false);
        this.groupColumns = groupColumns;
    }

    static Expression of(List<? extends Expression> groups, Expression value) {
        Expression both = CreateStruct.create(Scala.seq(List.of(CreateStruct.create(Scala.seq(groups)), value)));
        return new Apply("sort_prefix", both, DataTypes.LongType, new SortPrefix(value.dataType(), groups.size()));
    }

    @Override
    public Long apply(Object groupAndValue) {
        InternalRow row = (InternalRow) groupAndValue;
        InternalRow group = row.getStruct(0, groupColumns);
        Integer number = groups.get(group);
        if (number == null) {
            if (groups.size() == MAX_GROUPS) {
                return -1L;
            }
            number = groups.size();
            groups.put(group.copy(), number);
        }
        return (long) number << VALUE_BITS
                | (row.isNullAt(1) ? 0 : abbreviate(domain.keyOf(row.get(1, domain.type()))));
    }

    static long abbreviate(Key key) {
        if (key instanceof Key.Whole whole) {
            long half = MAX_VALUE / 2;
            return Math.max(-half, Math.min(half, whole.value())) + half;
        }
        return key instanceof Key.Text text ? abbreviate(text.bytes()) : 0;
    }

    /** A digit takes four bits, and any other byte twelve. */
    private static long abbreviate(byte[] text) {
        long code = 0;
        int bits = 0;
        for (int i = 0; i < text.length && bits < VALUE_BITS; i++) {
            int next = Byte.toUnsignedInt(text[i]);
            boolean isDigit = next >= '0' && next <= '9';
            int width = isDigit ? 4 : 12;
            code = code << width
                    | (isDigit ? next - '0' + 1 : (next < '0' ? BELOW_DIGITS : ABOVE_DIGITS) << Byte.SIZE | next);
            bits += width;
        }
        return bits > VALUE_BITS ? code >>> (bits - VALUE_BITS) : code << (VALUE_BITS - bits);
    }
}
