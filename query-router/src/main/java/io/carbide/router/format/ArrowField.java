package io.carbide.router.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Collections2;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.ErrorCode;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.jspecify.annotations.Nullable;

/** A column or a part of one in Arrow: its type, and how a value that is not NULL enters its vector. */
record ArrowField(Field field, Encoder encoder) {
    @FunctionalInterface
    interface Encoder {
        /** Returns the bytes that the value takes beyond {@link #SLOT_BYTES}. */
        long put(Object value, FieldVector vector, int index);
    }

    @FunctionalInterface
    private interface Setter<V> {
        void set(V vector, int index, Object value);
    }

    /** The most that any value takes at its place in a vector, NULL too. */
    private static final int SLOT_BYTES = 16;

    private static final int DECIMAL_BITS = 128;

    static List<ArrowField> of(List<ResultColumn> columns) {
        return Fields.of(columns).stream()
                .map(column -> of(column.name(), column.type()))
                .toList();
    }

    static List<Field> fieldsOf(List<ArrowField> fields) {
        return fields.stream().map(ArrowField::field).toList();
    }

    /** Returns about how many bytes the values take. */
    static long putAll(List<ArrowField> fields, List<?> values, List<FieldVector> vectors, int index) {
        long bytes = 0;
        for (int i = 0; i < fields.size(); i++) {
            bytes += fields.get(i).put(values.get(i), vectors.get(i), index);
        }
        return bytes;
    }

    /** A place that is left alone is NULL. */
    private long put(@Nullable Object value, FieldVector vector, int index) {
        return SLOT_BYTES + (value == null ? 0 : encoder.put(value, vector, index));
    }

    private static ArrowField of(String name, DataType type) {
        if (type instanceof ArrayType array) {
            return repeating(name, new ArrowType.List(), of("item", array.elementType()), value -> (List<?>) value);
        }
        if (type instanceof MapType map) {
            List<ArrowField> parts = List.of(
                    of(MapVector.KEY_NAME, Fields.keysOf(map)).required(), of(MapVector.VALUE_NAME, map.valueType()));
            return repeating(
                    name,
                    new ArrowType.Map(false),
                    struct(MapVector.DATA_VECTOR_NAME, parts).required(),
                    value -> Collections2.transform(
                            ((Map<?, ?>) value).entrySet(), entry -> Arrays.asList(entry.getKey(), entry.getValue())));
        }
        if (type instanceof StructType struct) {
            return struct(name, of(ResultColumn.of(struct)));
        }
        return type instanceof NumericType ? number(name, type) : other(name, type);
    }

    private ArrowField required() {
        return new ArrowField(
                new Field(field.getName(), FieldType.notNullable(field.getType()), field.getChildren()), encoder);
    }

    private static ArrowField struct(String name, List<ArrowField> fields) {
        return new ArrowField(
                new Field(name, FieldType.nullable(new ArrowType.Struct()), fieldsOf(fields)),
                (value, vector, index) -> {
                    ((StructVector) vector).setIndexDefined(index);
                    return putAll(fields, (List<?>) value, vector.getChildrenFromFields(), index);
                });
    }

    private static ArrowField repeating(
            String name, ArrowType type, ArrowField entry, Function<Object, Collection<?>> entriesOf) {
        return new ArrowField(
                new Field(name, FieldType.nullable(type), List.of(entry.field)), (value, vector, index) -> {
                    ListVector list = (ListVector) vector;
                    Collection<?> entries = entriesOf.apply(value);
                    int next = list.startNewValue(index);
                    long bytes = 0;
                    for (Object each : entries) {
                        bytes += entry.put(each, list.getDataVector(), next++);
                    }
                    list.endValue(index, entries.size());
                    return bytes;
                });
    }

    private static ArrowField number(String name, DataType type) {
        if (type instanceof DecimalType decimal) {
            return fixed(
                    name,
                    new ArrowType.Decimal(decimal.precision(), decimal.scale(), DECIMAL_BITS),
                    DecimalVector.class,
                    (vector, index, value) -> vector.setSafe(index, (BigDecimal) value));
        }
        if (type instanceof DoubleType) {
            return fixed(
                    name,
                    new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE),
                    Float8Vector.class,
                    (vector, index, value) -> vector.setSafe(index, (Double) value));
        }
        if (type instanceof FloatType) {
            return fixed(
                    name,
                    new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE),
                    Float4Vector.class,
                    (vector, index, value) -> vector.setSafe(index, (Float) value));
        }
        return fixed(
                name,
                new ArrowType.Int(type.defaultSize() * Byte.SIZE, true),
                BaseIntVector.class,
                (vector, index, value) -> vector.setWithPossibleTruncate(index, ((Number) value).longValue()));
    }

    private static ArrowField other(String name, DataType type) {
        if (type instanceof BooleanType) {
            return fixed(
                    name,
                    new ArrowType.Bool(),
                    BitVector.class,
                    (vector, index, value) -> vector.setSafe(index, (Boolean) value ? 1 : 0));
        }
        if (type instanceof DateType) {
            return fixed(
                    name,
                    new ArrowType.Date(DateUnit.DAY),
                    DateDayVector.class,
                    (vector, index, value) -> vector.setSafe(index, (int) ((LocalDate) value).toEpochDay()));
        }
        if (type instanceof TimestampType) {
            return fixed(
                    name,
                    new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC"),
                    TimeStampVector.class,
                    (vector, index, value) -> vector.setSafe(index, DateTimeUtils.instantToMicros((Instant) value)));
        }
        if (type instanceof TimestampNTZType) {
            return fixed(
                    name,
                    new ArrowType.Timestamp(TimeUnit.MICROSECOND, null),
                    TimeStampVector.class,
                    (vector, index, value) ->
                            vector.setSafe(index, DateTimeUtils.localDateTimeToMicros((LocalDateTime) value)));
        }
        if (type instanceof DayTimeIntervalType) {
            return fixed(
                    name,
                    new ArrowType.Duration(TimeUnit.MICROSECOND),
                    DurationVector.class,
                    (vector, index, value) -> vector.setSafe(index, IntervalUtils.durationToMicros((Duration) value)));
        }
        if (type instanceof YearMonthIntervalType || type instanceof CalendarIntervalType) {
            // Arrow has an interval of months alone too, but pyarrow cannot give its values.
            return fixed(
                    name,
                    new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO),
                    IntervalMonthDayNanoVector.class,
                    ArrowField::setInterval);
        }
        if (type instanceof NullType) {
            return fixed(name, new ArrowType.Null(), FieldVector.class, (vector, index, value) -> {});
        }
        return new ArrowField(
                Field.nullable(name, type instanceof BinaryType ? new ArrowType.Binary() : new ArrowType.Utf8()),
                (value, vector, index) -> {
                    byte[] bytes = value instanceof byte[] given ? given : ((String) value).getBytes(UTF_8);
                    ((BaseVariableWidthVector) vector).setSafe(index, bytes);
                    return bytes.length;
                });
    }

    private static void setInterval(IntervalMonthDayNanoVector vector, int index, Object value) {
        CalendarInterval interval = value instanceof Period months
                ? new CalendarInterval((int) months.toTotalMonths(), 0, 0)
                : (CalendarInterval) value;
        long nanos = interval.microseconds * 1000;
        if (nanos / 1000 != interval.microseconds) {
            throw ErrorCode.INVALID_VALUE.error(
                    "%s holds more hours than an interval of Arrow can. Cast it to STRING", vector.getName());
        }
        vector.setSafe(index, interval.months, interval.days, nanos);
    }

    private static <V> ArrowField fixed(String name, ArrowType type, Class<V> kind, Setter<V> setter) {
        return new ArrowField(Field.nullable(name, type), (value, vector, index) -> {
            setter.set(kind.cast(vector), index, value);
            return 0;
        });
    }
}
