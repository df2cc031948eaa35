package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * A path of SQL/JSON, such as {@code lax $.calls[0 to last].cell}. In lax mode an array stands for its elements, any other
 * value for an array of one, and what is missing is passed over. In strict mode each of these is an error.
 */
public final class JsonPath {
    private static final Pattern START = Pattern.compile("\\s*(lax|strict)\\s*\\$(?!\\w)");
    private static final String NAME = "(?:([A-Za-z_]\\w*+)|\"((?:[^\"]|\"\")*+)\")";
    private static final Pattern STEP = Pattern.compile(
            "\\s*(?:\\.\\s*(size|type)\\s*\\(\\s*\\)|(\\.\\.?)\\s*" + NAME + "(?!\\s*\\()|(\\.\\s*\\*)|\\[([^]]*)])");
    private static final Pattern POSITION = Pattern.compile("(\\d{1,9})|last(?:\\s*-\\s*(\\d{1,9}))?");
    private static final LoadingCache<String, JsonPath> KNOWN =
            Caffeine.newBuilder().maximumSize(1000).build(JsonPath::new);

    private final String text;
    private final boolean isLax;
    private final List<Function<JsonNode, Stream<JsonNode>>> steps = new ArrayList<>();

    private JsonPath(String text) {
        this.text = text;
        Matcher start = START.matcher(text);
        if (!start.lookingAt()) {
            throw ErrorCode.INVALID_VALUE.error("The path '%s' does not begin with 'lax $' or 'strict $'", text);
        }
        isLax = start.group(1).equals("lax");
        Matcher step = STEP.matcher(text.stripTrailing());
        int end = step.regionEnd();
        for (int at = start.end(); at < end; at = step.end()) {
            require(step.region(at, end).lookingAt(), text.substring(at));
            steps.add(stepOf(step));
        }
    }

    /** Fails on a path that is malformed or not supported. */
    public static JsonPath of(String text) {
        return KNOWN.get(text);
    }

    /** @throws IllegalArgumentException if a strict path does not fit the document */
    List<JsonNode> find(JsonNode document) {
        List<JsonNode> items = List.of(document);
        for (Function<JsonNode, Stream<JsonNode>> step : steps) {
            items = items.stream().flatMap(step).toList();
        }
        return items;
    }

    private void require(boolean isKnown, String part) {
        if (!isKnown) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "'%s' is not supported in a JSON path, which may have members, subscripts, size() and type()",
                    StringUtils.abbreviate(part.strip(), 40));
        }
    }

    private void expect(boolean fits) {
        checkArgument(isLax || fits, "the document does not fit the path '%s'", text);
    }

    private Function<JsonNode, Stream<JsonNode>> stepOf(Matcher step) {
        if (step.group(1) != null) {
            return step.group(1).equals("size") ? this::size : JsonPath::type;
        }
        if (step.group(2) != null) {
            String name = step.group(3) == null ? step.group(4).replace("\"\"", "\"") : step.group(3);
            return step.group(2).equals(".") ? item -> member(item, name) : item -> descendants(item, name);
        }
        if (step.group(5) != null) {
            return item -> objectsIn(item).flatMap(Streams::stream);
        }
        if (step.group(6).strip().equals("*")) {
            return item -> asArray(item).stream();
        }
        List<List<String>> ranges = Splitter.on(',')
                .splitToStream(step.group(6))
                .map(range ->
                        Splitter.onPattern("\\bto\\b").trimResults().limit(2).splitToList(range))
                .toList();
        ranges.stream()
                .flatMap(List::stream)
                .forEach(end -> require(POSITION.matcher(end).matches(), "[" + end + "]"));
        return item -> ranges.stream().flatMap(range -> slice(asArray(item), range));
    }

    private Stream<JsonNode> size(JsonNode item) {
        return Stream.of(IntNode.valueOf(asArray(item).size()));
    }

    private static Stream<JsonNode> type(JsonNode item) {
        return Stream.of(TextNode.valueOf(item.getNodeType().name().toLowerCase(Locale.ROOT)));
    }

    private Stream<JsonNode> member(JsonNode item, String name) {
        return objectsIn(item).flatMap(object -> {
            expect(object.has(name));
            return Stream.ofNullable(object.get(name));
        });
    }

    private static Stream<JsonNode> descendants(JsonNode item, String name) {
        List<JsonNode> found = new ArrayList<>();
        collect(item, name, found);
        return found.stream();
    }

    private static void collect(JsonNode item, String name, List<JsonNode> found) {
        if (item.has(name)) {
            found.add(item.get(name));
        }
        item.forEach(part -> collect(part, name, found));
    }

    private Stream<JsonNode> objectsIn(JsonNode item) {
        expect(item.isObject());
        return (item.isArray() ? Streams.stream(item) : Stream.of(item)).filter(JsonNode::isObject);
    }

    private List<JsonNode> asArray(JsonNode item) {
        expect(item.isArray());
        return item.isArray() ? Streams.stream(item).toList() : List.of(item);
    }

    private Stream<JsonNode> slice(List<JsonNode> array, List<String> range) {
        int last = array.size() - 1;
        int from = position(range.get(0), last);
        int to = position(range.get(range.size() - 1), last);
        expect(0 <= from && from <= to && to <= last);
        return IntStream.rangeClosed(Math.max(from, 0), Math.min(to, last)).mapToObj(array::get);
    }

    private static int position(String written, int last) {
        String digits = StringUtils.getDigits(written);
        int number = digits.isEmpty() ? 0 : Integer.parseInt(digits);
        return written.startsWith("last") ? last - number : number;
    }
}
