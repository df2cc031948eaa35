package io.carbide.store.rollup;

import io.carbide.engine.catalyst.Sizes;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The {@link Totals} of each kind of measure. What each keeps for a group is part of the format of {@link StoredGroups}. */
final class Accumulators {
    private Accumulators() {}

    static Totals of(Measure measure) {
        DataType type = measure.argument().dataType();
        int sign = measure.kind() == Measure.Kind.MIN ? -1 : 1;
        return switch (measure.kind()) {
            case COUNT -> new Totals(0, 0);
            case SUM -> new ExactSums(type, (int) measure.detail());
            case DOUBLE_SUM -> new DoubleSums();
            case MIN, MAX ->
                measure.argument() instanceof BoundReference && hasWholeKeys(type)
                        ? new KeyExtremes(new Domain(type, measure.detail() > 0), sign)
                        : new ValueExtremes(type, sign);
            case SKETCH -> new Sketches(new Sketch(measure.detail()), type);
        };
    }

    private static boolean hasWholeKeys(DataType type) {
        return !(type instanceof StringType || type instanceof DoubleType || new Domain(type).isWide());
    }

    /** A sum that wraps around, and how often it has. */
    private static final class ExactSums extends Totals {
        private static final BigInteger PIECE = BigInteger.TEN.pow(Measure.PIECE_DIGITS);

        private final int scale;
        private final int piece;

        ExactSums(DataType type, int piece) {
            super(2, 0);
            this.scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
            this.piece = piece;
        }

        private static void add(long[] sums, int group, long value) {
            long before = sums[2 * group];
            long after = before + value;
            sums[2 * group] = after;
            if (((before ^ after) & (value ^ after)) < 0) {
                sums[2 * group + 1] += Long.signum(value);
            }
        }

        @Override
        void addCodes(long[] codes, int[] rows, int[] groups, int count) {
            long[] sums = words;
            if (count > 0 && rows[count - 1] == count - 1) {
                for (int i = 0; i < count; i++) {
                    add(sums, groups[i], codes[i]);
                }
            } else {
                for (int i = 0; i < count; i++) {
                    add(sums, groups[i], codes[rows[i]]);
                }
            }
        }

        @Override
        void addValue(int group, Object value) {
            if (value instanceof Decimal decimal) {
                BigInteger digits = decimal.toJavaBigDecimal().setScale(scale).unscaledValue();
                add(
                        words,
                        group,
                        digits.divide(PIECE.pow(piece)).remainder(PIECE).longValue());
            } else {
                add(words, group, ((Number) value).longValue());
            }
        }

        @Override
        void mergeValues(Totals other, int[] rows, int[] groups, int count) {
            for (int i = 0; i < count; i++) {
                add(words, groups[i], other.words[2 * rows[i]]);
                words[2 * groups[i] + 1] += other.words[2 * rows[i] + 1];
            }
        }

        @Override
        @Nullable
        Object valueOf(int group, long count) {
            long wrapped = words[2 * group];
            long turns = words[2 * group + 1];
            if (count == 0) {
                return null;
            }
            return turns == 0
                    ? Decimal.apply(wrapped, Measure.SUM_TYPE.precision(), 0)
                    : Decimal.apply(new BigDecimal(
                            BigInteger.valueOf(turns).shiftLeft(Long.SIZE).add(BigInteger.valueOf(wrapped))));
        }
    }

    /** The bits of each sum. */
    private static final class DoubleSums extends Totals {
        DoubleSums() {
            super(1, 0);
        }

        @Override
        void addCodes(long[] codes, int[] rows, int[] groups, int count) {
            for (int i = 0; i < count; i++) {
                add(groups[i], Double.longBitsToDouble(codes[rows[i]]));
            }
        }

        @Override
        void addValue(int group, Object value) {
            add(group, (Double) value);
        }

        private void add(int group, double value) {
            words[group] = Double.doubleToRawLongBits(Double.longBitsToDouble(words[group]) + value);
        }

        @Override
        void mergeValues(Totals other, int[] rows, int[] groups, int count) {
            addCodes(other.words, rows, groups, count);
        }

        @Override
        @Nullable
        Object valueOf(int group, long count) {
            return count == 0 ? null : Double.longBitsToDouble(words[group]);
        }
    }

    /** The least or greatest key of a column. */
    private static final class KeyExtremes extends Totals {
        private final Domain domain;
        private final boolean isMin;

        KeyExtremes(Domain domain, int sign) {
            super(1, sign < 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
            this.domain = domain;
            this.isMin = sign < 0;
        }

        @Override
        void addCodes(long[] codes, int[] rows, int[] groups, int count) {
            for (int i = 0; i < count; i++) {
                long key = codes[rows[i]];
                if (isMin ? key < words[groups[i]] : key > words[groups[i]]) {
                    words[groups[i]] = key;
                }
            }
        }

        @Override
        void addValue(int group, Object value) {
            throw new IllegalStateException("A column of " + domain.type().sql() + " always has codes");
        }

        @Override
        void mergeValues(Totals other, int[] rows, int[] groups, int count) {
            addCodes(other.words, rows, groups, count);
        }

        @Override
        @Nullable
        Object valueOf(int group, long count) {
            return count == 0 ? null : domain.valueOf(new Key.Whole(words[group]));
        }
    }

    /** The least or greatest value of any type, in Spark's order. */
    private static final class ValueExtremes extends Totals {
        private final DataType type;
        private final Comparator<Object> order;
        private final int sign;
        private @Nullable Object[] values = {};
        private long valueBytes;

        ValueExtremes(DataType type, int sign) {
            super(0, 0);
            this.type = type;
            this.order = TypeUtils.getInterpretedOrdering(type);
            this.sign = sign;
        }

        @Override
        void grow(int groups) {
            super.grow(groups);
            values = Arrays.copyOf(values, groups);
        }

        @Override
        long bytes(int groups) {
            return super.bytes(groups) + valueBytes;
        }

        @Override
        boolean takesCodes() {
            return false;
        }

        @Override
        void addValue(int group, Object value) {
            Object best = values[group];
            if (best == null || Integer.signum(order.compare(value, best)) == sign) {
                values[group] = InternalRow.copyValue(value);
                valueBytes += Sizes.of(value) - (best == null ? 0 : Sizes.of(best));
            }
        }

        @Override
        void mergeValues(Totals other, int[] rows, int[] groups, int count) {
            for (int i = 0; i < count; i++) {
                Object value = ((ValueExtremes) other).values[rows[i]];
                if (value != null) {
                    addValue(groups[i], value);
                }
            }
        }

        @Override
        @Nullable
        Object valueOf(int group, long count) {
            return values[group];
        }

        @Override
        void write(int groups, DataOutput out) throws IOException {
            super.write(groups, out);
            ValueCodec codec = new ValueCodec(type);
            for (int group = 0; group < groups; group++) {
                codec.write(values[group], out);
            }
        }

        @Override
        void read(int groups, DataInput in) throws IOException {
            super.read(groups, in);
            ValueCodec codec = new ValueCodec(type);
            values = new Object[groups];
            for (int group = 0; group < groups; group++) {
                values[group] = codec.read(in);
                valueBytes += Sizes.of(values[group]);
            }
        }
    }

    /** The words of each sketch. */
    private static final class Sketches extends Totals {
        private final Sketch sketch;
        private final DataType type;

        Sketches(Sketch sketch, DataType type) {
            super(sketch.words(), 0);
            this.sketch = sketch;
            this.type = type;
        }

        @Override
        boolean takesCodes() {
            return false;
        }

        @Override
        void addValue(int group, Object value) {
            sketch.add(words, group, value, type);
        }

        @Override
        void mergeValues(Totals other, int[] rows, int[] groups, int count) {
            for (int i = 0; i < count; i++) {
                sketch.merge(words, groups[i], other.words, rows[i]);
            }
        }

        @Override
        Object valueOf(int group, long count) {
            return sketch.toBytes(words, group);
        }
    }
}
