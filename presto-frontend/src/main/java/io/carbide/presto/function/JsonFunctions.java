package io.carbide.presto.function;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.base.Preconditions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * JSON for the {@link Library}. A function that looks into a document reads no further than it must, and gives NULL if
 * that much is malformed.
 */
final class JsonFunctions {
    private static final ObjectReader WHOLE =
            Json.MAPPER.readerFor(Object.class).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final ObjectWriter SORTED = Json.MAPPER.writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
    private static final Pattern STEP = Pattern.compile(
            "\\.([\\p{L}\\p{Nd}_:$-]+)|\\[([\\p{L}\\p{Nd}_:|$-]+)]|\\[\"((?:[^\"\\\\]|\\\\[\"\\\\])*+)\"]");

    @FunctionalInterface
    private interface Reading<T> {
        @Nullable
        T from(JsonParser parser) throws IOException;
    }

    private JsonFunctions() {}

    static Json jsonParse(String text) {
        try {
            Object document = WHOLE.readValue(text);
            return Json.write(json -> SORTED.writeValue(json, document));
        } catch (IOException malformed) {
            throw new IllegalArgumentException("'" + StringUtils.abbreviate(text, 100) + "' is not JSON", malformed);
        }
    }

    static String jsonFormat(Json json) {
        return json.text();
    }

    static boolean isJsonScalar(String json) {
        return !StringUtils.startsWithAny(jsonParse(json).text(), "[", "{");
    }

    static @Nullable Json jsonExtract(String json, String path) {
        return read(json, path, Json::copyOf);
    }

    static @Nullable String jsonExtractScalar(String json, String path) {
        return read(
                json,
                path,
                value -> value.currentToken().isScalarValue() && !value.hasToken(JsonToken.VALUE_NULL)
                        ? value.getText()
                        : null);
    }

    static @Nullable Long jsonSize(String json, String path) {
        return read(json, path, JsonFunctions::countMembers);
    }

    static @Nullable Long jsonArrayLength(String json) {
        return read(json, "$", value -> value.isExpectedStartArrayToken() ? countMembers(value) : null);
    }

    /** As in the engines, a string comes without its quotes, and so is no valid JSON. */
    static @Nullable Json jsonArrayGet(String json, long index) {
        Long length = index < 0 ? jsonArrayLength(json) : Long.valueOf(0);
        return read(json, "$", value -> {
            if (length == null
                    || !value.isExpectedStartArrayToken()
                    || !descend(value, Long.toString(length + index))
                    || value.hasToken(JsonToken.VALUE_NULL)) {
                return null;
            }
            return value.currentToken().isScalarValue() ? new Json(value.getText()) : Json.copyOf(value);
        });
    }

    static @Nullable Boolean jsonArrayContains(String json, long sought) {
        return contains(
                json,
                value -> value.hasToken(JsonToken.VALUE_NUMBER_INT)
                        && value.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                        && value.getLongValue() == sought);
    }

    static @Nullable Boolean jsonArrayContains(String json, double sought) {
        return contains(
                json, value -> value.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && value.getDoubleValue() == sought);
    }

    static @Nullable Boolean jsonArrayContains(String json, boolean sought) {
        return contains(json, value -> value.hasToken(sought ? JsonToken.VALUE_TRUE : JsonToken.VALUE_FALSE));
    }

    static @Nullable Boolean jsonArrayContains(String json, String sought) {
        return contains(json, value -> value.hasToken(JsonToken.VALUE_STRING) && sought.equals(value.getText()));
    }

    private static @Nullable Boolean contains(String json, Reading<Boolean> isSought) {
        return read(json, "$", value -> {
            if (!value.isExpectedStartArrayToken()) {
                return null;
            }
            for (; !value.nextValue().isStructEnd(); value.skipChildren()) {
                if (Boolean.TRUE.equals(isSought.from(value))) {
                    return true;
                }
            }
            return false;
        });
    }

    private static Long countMembers(JsonParser parser) throws IOException {
        long count = 0;
        if (parser.currentToken().isStructStart()) {
            for (; !parser.nextValue().isStructEnd(); parser.skipChildren()) {
                count++;
            }
        }
        return count;
    }

    private static <T> @Nullable T read(String json, String path, Reading<T> reading) {
        List<String> steps = steps(path);
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            boolean isFound = parser.nextToken() != null;
            for (String step : steps) {
                isFound = isFound && descend(parser, step);
            }
            return isFound ? reading.from(parser) : null;
        } catch (IOException malformed) {
            return null;
        }
    }

    private static List<String> steps(String path) {
        Preconditions.checkArgument(path.startsWith("$"), "the path '%s' does not start with $", path);
        List<String> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        for (int at = 1; at < path.length(); at = step.end()) {
            Preconditions.checkArgument(
                    step.region(at, path.length()).lookingAt(), "only names and positions are supported in '%s'", path);
            String name = ObjectUtils.firstNonNull(step.group(1), step.group(2), step.group(3));
            steps.add(name.contains("\\") ? name.replaceAll("\\\\(.)", "$1") : name);
        }
        return steps;
    }

    /** Moves from the start of an object or array to the member with this name or position. */
    private static boolean descend(JsonParser parser, String step) throws IOException {
        if (!parser.currentToken().isStructStart()) {
            return false;
        }
        boolean array = parser.isExpectedStartArrayToken();
        for (int position = 0; !parser.nextValue().isStructEnd(); position++) {
            if (step.equals(array ? Integer.toString(position) : parser.currentName())) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }
}
