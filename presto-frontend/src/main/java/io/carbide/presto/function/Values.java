package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Converts between Catalyst's values and the Java values that functions work on: every integer is a Long, arrays and
 * rows are lists, intervals are Duration and Period. The way back rounds decimals and checks every number's range.
 */
final class Values {
    private Values() {}

    static @Nullable Object toJava(@Nullable Object value, DataType type, Dialect dialect) {
        if (value instanceof UTF8String text) {
            return text.toString();
        }
        if (value instanceof Decimal decimal) {
            return decimal.toJavaBigDecimal();
        }
        if (value instanceof Number number && !SqlTypes.isFloating(type)) {
            if (type instanceof TimestampType) {
                return dialect.timestamp(DateTimeUtils.microsToInstant(number.longValue()));
            }
            return type instanceof DateType ? LocalDate.ofEpochDay(number.longValue()) : (Object) number.longValue();
        }
        if (value instanceof ArrayData array) {
            return elements(array, ((ArrayType) type).elementType(), dialect);
        }
        if (value instanceof MapData map) {
            List<Object> keys = elements(map.keyArray(), ((MapType) type).keyType(), dialect);
            List<Object> values = elements(map.valueArray(), ((MapType) type).valueType(), dialect);
            Map<Object, Object> entries = new LinkedHashMap<>();
            IntStream.range(0, keys.size()).forEach(i -> entries.put(keys.get(i), values.get(i)));
            return entries;
        }
        return value instanceof InternalRow row ? struct(row, type, dialect) : value;
    }

    private static List<Object> elements(ArrayData array, DataType type, Dialect dialect) {
        return IntStream.range(0, array.numElements())
                .mapToObj(i -> array.isNullAt(i) ? null : toJava(array.get(i, type), type, dialect))
                .toList();
    }

    private static Object struct(InternalRow row, DataType type, Dialect dialect) {
        if (type.equals(SqlTypes.ZONED)) {
            return DateTimeUtils.microsToInstant(row.getLong(0)).atZone(ZoneId.of(row.getString(1)));
        }
        if (type.equals(SqlTypes.TIME)) {
            return TimeText.timeOfDay(row.getLong(0));
        }
        if (type.equals(SqlTypes.UUID)) {
            return UUID.fromString(row.getString(0));
        }
        if (type.equals(SqlTypes.JSON)) {
            return new Json(row.getString(0));
        }
        if (SqlTypes.isInterval(type)) {
            return type.equals(SqlTypes.DAY_TO_SECOND)
                    ? Duration.ofMillis(row.getLong(0))
                    : Period.ofMonths((int) row.getLong(0));
        }
        List<DataType> fields = SqlTypes.parts(type);
        return IntStream.range(0, fields.size())
                .mapToObj(i -> row.isNullAt(i) ? null : toJava(row.get(i, fields.get(i)), fields.get(i), dialect))
                .toList();
    }

    static @Nullable Object toCatalyst(@Nullable Object value, DataType type, Dialect dialect) {
        if (value instanceof String text) {
            return UTF8String.fromString(text);
        }
        if (value instanceof Number number) {
            return number(number, type, dialect);
        }
        if (value instanceof Instant instant) {
            return DateTimeUtils.instantToMicros(instant);
        }
        if (value instanceof LocalTime time) {
            return Expressions.row(time.getLong(ChronoField.MICRO_OF_DAY));
        }
        if (value instanceof UUID || value instanceof Json) {
            return Expressions.row(UTF8String.fromString(value.toString()));
        }
        if (value instanceof Temporal time) {
            return time(time, type, dialect);
        }
        if (value instanceof Duration length) {
            return Expressions.row(length.toMillis());
        }
        if (value instanceof Period length) {
            return Expressions.row(length.toTotalMonths());
        }
        if (value instanceof Map<?, ?> map) {
            MapType types = (MapType) type;
            return new ArrayBasedMapData(
                    array(map.keySet(), types.keyType(), dialect), array(map.values(), types.valueType(), dialect));
        }
        if (value instanceof List<?> list) {
            List<DataType> parts = SqlTypes.parts(type);
            return type instanceof ArrayType
                    ? array(list, parts.get(0), dialect)
                    : Expressions.row(IntStream.range(0, parts.size())
                            .mapToObj(i -> toCatalyst(list.get(i), parts.get(i), dialect))
                            .toArray());
        }
        return value;
    }

    /** The value as its type holds it: rounded, and checked for its range. */
    static @Nullable Object fitted(@Nullable Object value, DataType type, Dialect dialect) {
        return toJava(toCatalyst(value, type, dialect), type, dialect);
    }

    private static ArrayData array(Collection<?> elements, DataType type, Dialect dialect) {
        return new GenericArrayData(elements.stream()
                .map(element -> toCatalyst(element, type, dialect))
                .toArray());
    }

    private static Object time(Temporal time, DataType type, Dialect dialect) {
        if (type instanceof DateType) {
            return Math.toIntExact(LocalDate.from(time).toEpochDay());
        }
        ZonedDateTime zoned = dialect.zoned(time);
        long micros = DateTimeUtils.instantToMicros(zoned.toInstant());
        return type instanceof TimestampType
                ? (Object) micros
                : Expressions.row(micros, UTF8String.fromString(TimeText.zoneName(zoned.getZone())));
    }

    private static Object number(Number number, DataType type, Dialect dialect) {
        if (SqlTypes.isFloating(type)) {
            return type instanceof DoubleType ? (Object) number.doubleValue() : (Object) number.floatValue();
        }
        if (type instanceof DecimalType decimal) {
            BigDecimal rounded = rounded(number, decimal.scale(), decimal.precision());
            if (rounded != null) {
                return Decimal.apply(rounded, decimal.precision(), decimal.scale());
            }
        } else {
            Long whole =
                    number instanceof Long || number instanceof Integer ? (Long) number.longValue() : whole(number);
            Number narrowed = whole == null ? null : narrowed(whole, type);
            if (narrowed != null && Long.valueOf(narrowed.longValue()).equals(whole)) {
                return narrowed;
            }
        }
        throw new ArithmeticException(number + " is out of range for " + SqlTypes.name(type, dialect.flavor()));
    }

    private static @Nullable Long whole(Number number) {
        boolean finiteDouble = number instanceof Double value && Double.isFinite(value);
        BigDecimal rounded = rounded(finiteDouble ? new BigDecimal(number.doubleValue()) : number, 0, 19);
        return rounded == null || rounded.unscaledValue().bitLength() > 63 ? null : rounded.longValue();
    }

    private static Number narrowed(long whole, DataType type) {
        if (type instanceof LongType) {
            return whole;
        }
        if (type instanceof IntegerType) {
            return (int) whole;
        }
        return type instanceof ShortType ? (Number) (short) whole : (Number) (byte) whole;
    }

    /** Null if the number does not fit. */
    private static @Nullable BigDecimal rounded(Number number, int scale, int precision) {
        if (!(number instanceof BigDecimal) && !Double.isFinite(number.doubleValue())) {
            return null;
        }
        BigDecimal rounded = decimal(number).setScale(scale, RoundingMode.HALF_UP);
        return rounded.precision() > precision ? null : rounded;
    }

    static BigDecimal decimal(Object number) {
        if (number instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        }
        return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
    }
}
