package io.carbide.service.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.state.Json;
import io.carbide.state.error.ErrorCode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Turns a member of {@code params} into a value, with the type that the same text would have as a SQL literal. */
final class JsonParameters {
    private static final int MAX_DIGITS = 38;
    private static final Pattern INTERVAL = Pattern.compile("(?i)INTERVAL '[^']*' ([A-Z]+(?: TO [A-Z]+)?)");

    private JsonParameters() {}

    static @Nullable Object read(JsonNode value, int position) {
        try {
            return switch (value.getNodeType()) {
                case NULL -> null;
                case BOOLEAN -> value.booleanValue();
                case STRING -> value.textValue();
                case NUMBER -> value.isInt() || value.isLong() ? value.numberValue() : number(value.decimalValue());
                case OBJECT -> typed(value);
                default -> throw new IllegalArgumentException("it must be a single value; give each its own ?");
            };
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw ErrorCode.INVALID_REQUEST.error("Invalid parameter %d: %s", position, e.getMessage());
        }
    }

    private static Object number(BigDecimal number) {
        if (fitsDecimal(number)) {
            return decimal(number);
        }
        if (Double.isInfinite(number.doubleValue())) {
            throw new IllegalArgumentException(number + " is too large for a DOUBLE");
        }
        return number.doubleValue();
    }

    private static boolean fitsDecimal(BigDecimal number) {
        return number.scale() <= MAX_DIGITS && number.precision() - Math.min(0L, number.scale()) <= MAX_DIGITS;
    }

    private static BigDecimal decimal(BigDecimal number) {
        if (!fitsDecimal(number)) {
            throw new IllegalArgumentException("a DECIMAL holds at most " + MAX_DIGITS + " digits");
        }
        return number.setScale(Math.max(0, number.scale()));
    }

    /** JSON has no dates, times or bytes: {@code {"type": "date", "value": "2025-03-01"}}. */
    private static @Nullable Object typed(JsonNode parameter) {
        JsonNode value = parameter.path("value");
        if (parameter.size() != 2 || !value.isValueNode() || !parameter.has("type")) {
            throw new IllegalArgumentException(
                    "an object must look like {\"type\": \"date\", \"value\": \"2025-03-01\"}");
        }
        if (value.isNull()) {
            return null;
        }
        String text = value.asText();
        String type = parameter.path("type").asText();
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "date" -> LocalDate.parse(text);
            case "timestamp", "timestamp(6)" -> timestamp(text);
            case "timestamp_ntz" -> Expressions.literalOf(LocalDateTime.parse(text.replace(' ', 'T')));
            case "interval" -> interval(text);
            case "decimal" -> decimal(new BigDecimal(text));
            case "double" -> Double.valueOf(text);
            case "bigint" -> Long.valueOf(text);
            case "binary" -> Base64.getDecoder().decode(text);
            default ->
                throw new IllegalArgumentException("unknown type '" + type
                        + "'. The types are date, timestamp, decimal, double, bigint, binary, timestamp_ntz, interval");
        };
    }

    /** As a reply spells it. */
    private static Literal interval(String text) {
        Matcher parts = INTERVAL.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("an interval must look like INTERVAL '1 02:30' DAY TO MINUTE");
        }
        DataType type =
                DataType.fromJson(Json.write("interval " + parts.group(1).toLowerCase(Locale.ROOT)));
        return Expressions.literal(
                Expressions.cast(Expressions.literalOf(text), type, ZoneOffset.UTC)
                        .eval(null),
                type);
    }

    private static Object timestamp(String text) {
        return DateTimeFormatter.ISO_DATE_TIME.parseBest(text.replace(' ', 'T'), Instant::from, LocalDateTime::from);
    }
}
