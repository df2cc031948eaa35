package io.carbide.router.result;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.state.error.ErrorCode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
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

    static List<@Nullable Object> ofRow(InternalRow row, StructType schema, ZoneId zone) {
        StructField[] fields = schema.fields();
        List<@Nullable Object> values = new ArrayList<>(fields.length);
        for (int i = 0; i < fields.length; i++) {
            values.add(row.isNullAt(i) ? null : of(row.get(i, fields[i].dataType()), fields[i].dataType(), zone));
        }
        return values;
    }

    private static Object of(Object value, DataType type, ZoneId zone) {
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
        if (type instanceof ArrayType array) {
            return ofArray((ArrayData) value, array.elementType(), zone);
        }
        if (type instanceof MapType map) {
            Iterator<@Nullable Object> values = ofArray(((MapData) value).valueArray(), map.valueType(), zone)
                    .iterator();
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            ofArray(((MapData) value).keyArray(), map.keyType(), zone).forEach(key -> entries.put(key, values.next()));
            return entries;
        }
        return type instanceof StructType struct ? ofRow((InternalRow) value, struct, zone) : value;
    }

    private static List<@Nullable Object> ofArray(ArrayData array, DataType type, ZoneId zone) {
        List<@Nullable Object> values = new ArrayList<>(array.numElements());
        for (int i = 0; i < array.numElements(); i++) {
            values.add(array.isNullAt(i) ? null : of(array.get(i, type), type, zone));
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
