package io.carbide.router.result;

import com.google.common.base.Utf8;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.state.error.ErrorCode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Converts between Catalyst's values and the plain Java ones of requests and replies. */
public final class JavaValues {
    private JavaValues() {}

    /** Converts a value that has no parts. */
    private interface Leaves {
        Object of(Object value, DataType type, String column);
    }

    static List<@Nullable Object> ofRow(InternalRow row, StructType schema, ZoneId zone) {
        return ofRow(row, schema, (value, type, column) -> shown(value, type, zone));
    }

    /**
     * For formats that have types. A TIMESTAMP is an {@link java.time.Instant}, since a local time may happen twice, and a
     * calendar interval stays Spark's own.
     */
    public static List<@Nullable Object> exactly(InternalRow row, StructType schema) {
        return ofRow(row, schema, JavaValues::exact);
    }

    private static Object exact(Object value, DataType type, String column) {
        if (value instanceof UTF8String bytes) {
            String text = bytes.toString();
            if (text.indexOf('\uFFFD') >= 0 && !Utf8.isWellFormed(bytes.getBytes())) {
                throw ErrorCode.INVALID_VALUE.error(
                        "%s holds bytes that are not UTF-8 text. Cast it to BINARY", column);
            }
            return text;
        }
        if (type instanceof TimestampType) {
            return DateTimeUtils.microsToInstant((Long) value);
        }
        return type instanceof CalendarIntervalType ? value : shown(value, type, ZoneOffset.UTC);
    }

    private static List<@Nullable Object> ofRow(InternalRow row, StructType schema, Leaves leaves) {
        StructField[] fields = schema.fields();
        List<@Nullable Object> values = new ArrayList<>(fields.length);
        for (int i = 0; i < fields.length; i++) {
            DataType type = fields[i].dataType();
            values.add(row.isNullAt(i) ? null : of(row.get(i, type), type, fields[i].name(), leaves));
        }
        return values;
    }

    private static Object shown(Object value, DataType type, ZoneId zone) {
        if (value instanceof UTF8String || type instanceof CalendarIntervalType) {
            return value.toString();
        }
        if (value instanceof Decimal decimal) {
            return decimal.toJavaBigDecimal().setScale(((DecimalType) type).scale(), RoundingMode.HALF_UP);
        }
        if (type instanceof DateType) {
            return LocalDate.ofEpochDay((Integer) value);
        }
        if (type instanceof TimestampType) {
            return LocalDateTime.ofInstant(DateTimeUtils.microsToInstant((Long) value), zone);
        }
        if (type instanceof TimestampNTZType) {
            return DateTimeUtils.microsToLocalDateTime((Long) value);
        }
        if (type instanceof DayTimeIntervalType) {
            return Duration.of((Long) value, ChronoUnit.MICROS);
        }
        if (type instanceof YearMonthIntervalType) {
            return Period.ofMonths((Integer) value).normalized();
        }
        return value;
    }

    private static Object of(Object value, DataType type, String column, Leaves leaves) {
        if (type instanceof ArrayType array) {
            return ofArray((ArrayData) value, array.elementType(), column, leaves);
        }
        if (type instanceof MapType map) {
            Iterator<@Nullable Object> values = ofArray(((MapData) value).valueArray(), map.valueType(), column, leaves)
                    .iterator();
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            ofArray(((MapData) value).keyArray(), map.keyType(), column, leaves)
                    .forEach(key -> entries.put(key, values.next()));
            return entries;
        }
        return type instanceof StructType struct
                ? ofRow((InternalRow) value, struct, leaves)
                : leaves.of(value, type, column);
    }

    private static List<@Nullable Object> ofArray(ArrayData array, DataType type, String column, Leaves leaves) {
        List<@Nullable Object> values = new ArrayList<>(array.numElements());
        for (int i = 0; i < array.numElements(); i++) {
            values.add(array.isNullAt(i) ? null : of(array.get(i, type), type, column, leaves));
        }
        return values;
    }

    /** A parameter as the literal that a user would have written for it. */
    public static Literal toLiteral(@Nullable Object value, ZoneId zone) {
        if (value instanceof BigDecimal decimal) {
            long digits = Math.max(decimal.precision() - (long) Math.min(0, decimal.scale()), decimal.scale());
            if (digits > DecimalType.MAX_PRECISION()) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "The parameter %s has more than %d digits", decimal, DecimalType.MAX_PRECISION());
            }
            return Expressions.literalOf(decimal.setScale(Math.max(0, decimal.scale())));
        }
        if (value instanceof List || value instanceof Map) {
            throw ErrorCode.INVALID_REQUEST.error("A parameter must be a single value, not a list or an object");
        }
        return Expressions.literalOf(
                value instanceof LocalDateTime time ? time.atZone(zone).toInstant() : value);
    }
}
