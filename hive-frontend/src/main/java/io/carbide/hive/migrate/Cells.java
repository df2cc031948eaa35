package io.carbide.hive.migrate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.Streams;
import io.carbide.state.Json;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Values in one form, whichever engine and protocol they came by: exact numbers, doubles, and text for all else. */
public final class Cells {
    /** Hive leaves a map's keys without quotes unless they are text. */
    private static final JsonMapper NESTED = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d+");
    private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+");

    private Cells() {}

    /** @param type in the spelling of the HTTP API */
    public static @Nullable Object ofJson(JsonNode value, String type) {
        if (value.isNull()) {
            return null;
        }
        if (type.equals("double") || type.equals("float")) {
            return Double.valueOf(value.asText());
        }
        if (value.isNumber() || type.startsWith("decimal")) {
            return new BigDecimal(value.asText());
        }
        return value.isContainerNode() ? nested(value) : value.asText();
    }

    /** @param type one of {@link java.sql.Types} */
    static @Nullable Object ofJdbc(@Nullable Object value, int type) {
        if (value instanceof Double || value instanceof Float) {
            return Double.valueOf(value.toString());
        }
        if (value instanceof Number) {
            return new BigDecimal(value.toString());
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof Timestamp) {
            return withoutTrailingZeros(value.toString());
        }
        boolean isNested =
                type == java.sql.Types.ARRAY || type == java.sql.Types.JAVA_OBJECT || type == java.sql.Types.STRUCT;
        if (value instanceof String text && isNested) {
            try {
                return nested(NESTED.readTree(text));
            } catch (JsonProcessingException comparedAsItIs) {
                return text;
            }
        }
        return value == null ? null : value.toString();
    }

    /** A map's order means nothing, and one protocol quotes decimals where the other does not. */
    private static String nested(JsonNode value) {
        if (value.isArray()) {
            return Streams.stream(value).map(Cells::nested).collect(Collectors.joining(",", "[", "]"));
        }
        if (value.isObject()) {
            return value.properties().stream()
                    .map(entry -> Json.write(entry.getKey()) + ":" + nested(entry.getValue()))
                    .sorted()
                    .collect(Collectors.joining(",", "{", "}"));
        }
        String text = value.isBigDecimal() || (value.isFloatingPointNumber() && Double.isFinite(value.doubleValue()))
                ? value.decimalValue().toPlainString()
                : value.asText();
        if (value.isNull()) {
            return "null";
        }
        boolean mayEndInZeros =
                TIME.matcher(text).matches() || FRACTION.matcher(text).matches();
        return Json.write(mayEndInZeros ? withoutTrailingZeros(text) : text);
    }

    private static String withoutTrailingZeros(String withFraction) {
        return StringUtils.removeEnd(StringUtils.stripEnd(withFraction, "0"), ".");
    }
}
