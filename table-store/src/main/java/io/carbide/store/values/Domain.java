package io.carbide.store.values;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;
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
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The values that a column of some type can store, and the translation between Catalyst's values and keys.
 *
 * @param holdsMicros whether a timestamp's key counts microseconds, and not milliseconds
 */
public record Domain(DataType type, boolean holdsMicros) implements Serializable {
    public static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    public static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    public static final long MILLIS_PER_DAY = 86_400_000L;

    private static final long MICROS_PER_MILLI = 1000;

    public Domain {
        holdsMicros &= type instanceof TimestampType;
    }

    /** That of an expression, whose timestamps may have any digits. A column has its own. */
    public Domain(DataType type) {
        this(type, true);
    }

    /** For timestamps. */
    public long keysPerMilli() {
        return holdsMicros ? MICROS_PER_MILLI : 1;
    }

    /** What turns a key into Catalyst's number. */
    public long unit() {
        return type instanceof TimestampType && !holdsMicros ? MICROS_PER_MILLI : 1;
    }

    /** The millisecond since 1970 in which a timestamp lies, or with which a date begins in UTC. */
    public long millisOf(Key time) {
        long key = ((Key.Whole) time).value();
        return type instanceof DateType ? key * MILLIS_PER_DAY : Math.floorDiv(key, keysPerMilli());
    }

    /** The keys of those values of an expression of this type that the column can store. */
    public ValueSet keysAmong(ValueSet values) {
        if (unit() == 1) {
            return values;
        }
        ValueSet keys = ValueSet.ofRanges(values.ranges().stream()
                .map(range -> new ValueSet.Range(firstFrom(range.low()), firstFrom(range.high())))
                .toList());
        return values.hasNull() ? keys.withNull() : keys;
    }

    private @Nullable Key firstFrom(@Nullable Key micros) {
        return micros == null
                ? null
                : new Key.Whole(LongMath.divide(((Key.Whole) micros).value(), unit(), RoundingMode.CEILING));
    }

    /** Whether values of the type have keys. */
    public static boolean exists(DataType type) {
        return isIntegral(type)
                || type instanceof StringType
                || type instanceof DateType
                || type instanceof TimestampType
                || type instanceof DecimalType
                || type instanceof DoubleType
                || type instanceof BooleanType;
    }

    public static boolean isIntegral(DataType type) {
        return type instanceof ShortType || type instanceof IntegerType || type instanceof LongType;
    }

    /** A double's rank in Spark's order, where the zeros are equal and NaN is greatest. */
    public static long rankOf(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits < 0 ? -(bits & Long.MAX_VALUE) : bits;
    }

    /** The greatest key that is not above the value. Only a timestamp finer than its column lies between keys. */
    public Key keyOf(Object value) {
        if (value instanceof UTF8String text) {
            return new Key.Text(text.copy().getBytes());
        }
        if (value instanceof Decimal decimal) {
            return keyOf(decimal.toJavaBigDecimal());
        }
        if (value instanceof Double number) {
            return new Key.Whole(rankOf(number));
        }
        if (value instanceof Boolean flag) {
            return new Key.Whole(flag ? 1 : 0);
        }
        long number = ((Number) value).longValue();
        return new Key.Whole(type instanceof TimestampType ? Math.floorDiv(number, unit()) : number);
    }

    public Key keyOf(BigDecimal decimal) {
        return keyAt(decimal.setScale(((DecimalType) type).scale()).unscaledValue());
    }

    public Object valueOf(Key key) {
        if (key instanceof Key.Text text) {
            return UTF8String.fromBytes(text.bytes());
        }
        if (type instanceof DecimalType decimal) {
            return Decimal.apply(new BigDecimal(numberOf(key), decimal.scale()));
        }
        long value = ((Key.Whole) key).value();
        if (type instanceof TimestampType) {
            return value * unit();
        }
        if (type instanceof LongType) {
            return value;
        }
        if (type instanceof DoubleType) {
            return Double.longBitsToDouble(value < 0 ? -value | Long.MIN_VALUE : value);
        }
        if (type instanceof BooleanType) {
            return value != 0;
        }
        return type instanceof ShortType ? (Object) (short) value : (Object) (int) value;
    }

    public ValueSet equalTo(Object value) {
        return isBetweenKeys(value) ? ValueSet.NONE : ValueSet.of(keyOf(value));
    }

    public ValueSet atMost(Object value) {
        return ValueSet.range(null, keyOf(value).next());
    }

    public ValueSet lessThan(Object value) {
        return isBetweenKeys(value) ? atMost(value) : ValueSet.range(null, keyOf(value));
    }

    private boolean isBetweenKeys(Object value) {
        return type instanceof TimestampType && (Long) value % unit() != 0;
    }

    /** Every value that can be stored, with NULL. */
    public ValueSet all() {
        Key last = last();
        return ValueSet.range(first(), last == null ? null : last.next()).withNull();
    }

    public Key first() {
        if (type instanceof StringType) {
            return new Key.Text(new byte[0]);
        }
        if (type instanceof DateType || type instanceof TimestampType) {
            return new Key.Whole(type instanceof DateType ? FIRST_DAY : FIRST_DAY * MILLIS_PER_DAY * keysPerMilli());
        }
        if (type instanceof BooleanType || type instanceof DoubleType) {
            return keyOf(type instanceof BooleanType ? (Object) false : (Object) Double.NEGATIVE_INFINITY);
        }
        BigInteger last = numberOf(requireNonNull(last()));
        return keyAt(type instanceof DecimalType ? last.negate() : last.not());
    }

    /** The greatest key, or null for strings, which have none. */
    public @Nullable Key last() {
        if (type instanceof StringType) {
            return null;
        }
        if (type instanceof DateType || type instanceof TimestampType) {
            return new Key.Whole(
                    type instanceof DateType ? LAST_DAY : (LAST_DAY + 1) * MILLIS_PER_DAY * keysPerMilli() - 1);
        }
        if (type instanceof BooleanType || type instanceof DoubleType) {
            return keyOf(type instanceof BooleanType ? (Object) true : (Object) Double.NaN);
        }
        if (type instanceof DecimalType decimal) {
            return keyAt(BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE));
        }
        return new Key.Whole(Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * type.defaultSize()));
    }

    /** Whether keys are {@link Key.Wide}. */
    public boolean isWide() {
        return type instanceof DecimalType decimal && decimal.precision() > Decimal.MAX_LONG_DIGITS();
    }

    public Key keyAt(BigInteger number) {
        return isWide() ? new Key.Wide(number) : new Key.Whole(number.longValueExact());
    }

    public static BigInteger numberOf(Key key) {
        return key instanceof Key.Wide wide ? wide.value() : BigInteger.valueOf(((Key.Whole) key).value());
    }
}
