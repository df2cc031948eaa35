package io.carbide.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.state.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.IntervalStringStyles;
import org.apache.spark.sql.catalyst.util.IntervalUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Spells values as HiveServer2 does for the types that travel as text. */
final class HiveText {
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern(" HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .toFormatter(Locale.ROOT);

    private HiveText() {}

    /** Arrays, maps and structs are JSON, except that a map's keys keep their type. */
    static String of(Object value, DataType type) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof LocalDateTime time) {
            return TIMESTAMP.format(time);
        }
        if (value instanceof Duration length) {
            return IntervalUtils.toDayTimeIntervalString(
                    IntervalUtils.durationToMicros(length),
                    IntervalStringStyles.HIVE_STYLE(),
                    DayTimeIntervalType.DAY(),
                    DayTimeIntervalType.SECOND());
        }
        if (value instanceof Period length) {
            return IntervalUtils.toYearMonthIntervalString(
                    IntervalUtils.periodToMonths(length),
                    IntervalStringStyles.HIVE_STYLE(),
                    YearMonthIntervalType.YEAR(),
                    YearMonthIntervalType.MONTH());
        }
        if (type instanceof ArrayType array) {
            return ((List<?>) value)
                    .stream()
                            .map(element -> nested(element, array.elementType()))
                            .collect(Collectors.joining(",", "[", "]"));
        }
        if (type instanceof MapType map) {
            return ((Map<?, ?>) value)
                    .entrySet().stream()
                            .map(entry -> nested(entry.getKey(), map.keyType()) + ":"
                                    + nested(entry.getValue(), map.valueType()))
                            .collect(Collectors.joining(",", "{", "}"));
        }
        if (type instanceof StructType struct) {
            StructField[] fields = struct.fields();
            return IntStream.range(0, fields.length)
                    .mapToObj(i ->
                            Json.write(fields[i].name()) + ":" + nested(((List<?>) value).get(i), fields[i].dataType()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
    }

    private static String nested(@Nullable Object value, DataType type) {
        if (value == null) {
            return "null";
        }
        boolean isQuoted = value instanceof String || value instanceof Temporal || value instanceof TemporalAmount;
        return isQuoted ? Json.write(of(value, type)) : of(value, type);
    }
}
