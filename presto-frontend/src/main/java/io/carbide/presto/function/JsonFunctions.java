package io.carbide.presto.function;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Preconditions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** JSON in strings, for the {@link Library}. A document that cannot be read gives NULL. */
final class JsonFunctions {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern STEP = Pattern.compile("\\.([\\w:$-]+)|\\[([\\w:|$-]+)]|\\[\"([^\"\\\\]*)\"]");

    private JsonFunctions() {}

    static @Nullable String jsonExtractScalar(String json, String path) {

        List<String> steps = steps(path);
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            for (String step : steps) {
                if (!descend(parser, step)) {
                    return null;
                }
            }
            JsonToken found = parser.currentToken();
            return found != null && found.isScalarValue() && found != JsonToken.VALUE_NULL ? parser.getText() : null;
        } catch (IOException malformed) {
            return null;
        }
    }

    static @Nullable Long jsonArrayLength(String json) {
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                return null;
            }
            long length = 0;
            for (; parser.nextToken() != JsonToken.END_ARRAY; parser.skipChildren()) {
                length++;
            }
            return length;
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
            steps.add(ObjectUtils.firstNonNull(step.group(1), step.group(2), step.group(3)));
        }
        return steps;
    }

    /** Moves from the start of an object or array to the member with this name or position. */
    private static boolean descend(JsonParser parser, String step) throws IOException {
        if (parser.currentToken() == null || !parser.currentToken().isStructStart()) {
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
