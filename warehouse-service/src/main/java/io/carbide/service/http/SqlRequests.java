package io.carbide.service.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import io.carbide.router.Request;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the body that carries a statement: {@code {"sql": ..., "params": [...], "settings": {...}}}. */
public final class SqlRequests {
    private static final int MAX_MEGABYTES = 8;
    private static final int MAX_BYTES = MAX_MEGABYTES << 20;
    private static final List<String> MEMBERS = List.of("sql", "params", "settings", "session", "database");
    private static final String EXAMPLE = "{\"sql\": \"SELECT 1\"}";
    private static final ObjectReader JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build()
            .readerFor(JsonNode.class);

    private SqlRequests() {}

    /** The name that the caller gives its job. */
    public static String application(Context context) {
        return Objects.requireNonNullElse(context.header("X-Carbide-Application"), "http");
    }

    static Request read(Context context) throws IOException {
        JsonNode body = parse(bytes(context));
        Request request = Request.of(text(body, "sql")
                        .orElseThrow(() -> invalid("The request has no \"sql\". Send an object such as " + EXAMPLE)))
                .withIdentity(Audience.caller(context))
                .withApplication(application(context))
                .withParameters(parameters(body))
                .withSettings(settings(body));
        request = text(body, "session").map(request::withSession).orElse(request);
        return text(body, "database").map(request::withDatabase).orElse(request);
    }

    private static byte[] bytes(Context context) throws IOException {
        long length = context.req().getContentLengthLong();
        if (length <= MAX_BYTES) {
            byte[] bytes = context.req().getInputStream().readNBytes(length < 0 ? MAX_BYTES + 1 : (int) length);
            if (bytes.length <= MAX_BYTES) {
                return bytes;
            }
        }
        throw new ContentTooLargeResponse(
                "A request may hold at most " + MAX_MEGABYTES + " MB. Send rows with 'carbide load'");
    }

    private static JsonNode parse(byte[] bytes) throws IOException {
        JsonNode body;
        try {
            body = JSON.readTree(bytes);
        } catch (JsonProcessingException e) {
            throw invalid("The request is not JSON such as " + EXAMPLE + ": " + e.getOriginalMessage());
        }
        body.fieldNames().forEachRemaining(name -> {
            if (!MEMBERS.contains(name)) {
                throw invalid("Unknown member \"" + name + "\". A request may have " + String.join(", ", MEMBERS));
            }
        });
        return body;
    }

    private static Optional<String> text(JsonNode body, String name) {
        return member(body, name, JsonNodeType.STRING).map(JsonNode::asText);
    }

    private static List<@Nullable Object> parameters(JsonNode body) {
        List<@Nullable Object> values = new ArrayList<>();
        member(body, "params", JsonNodeType.ARRAY)
                .ifPresent(
                        params -> params.forEach(value -> values.add(JsonParameters.read(value, values.size() + 1))));
        return values;
    }

    private static Map<String, String> settings(JsonNode body) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> setting : member(body, "settings", JsonNodeType.OBJECT)
                .map(JsonNode::properties)
                .orElse(Set.of())) {
            if (setting.getValue().isContainerNode() || setting.getValue().isNull()) {
                throw invalid("The setting " + setting.getKey() + " must be a string, a number or a boolean");
            }
            settings.put(setting.getKey(), setting.getValue().asText());
        }
        return settings;
    }

    private static Optional<JsonNode> member(JsonNode body, String name, JsonNodeType type) {
        if (!body.hasNonNull(name)) {
            return Optional.empty();
        }
        if (body.get(name).getNodeType() != type) {
            throw invalid("\"" + name + "\" must be a JSON " + type.name().toLowerCase(Locale.ROOT));
        }
        return Optional.of(body.get(name));
    }

    private static CarbideException invalid(String message) {
        return ErrorCode.INVALID_REQUEST.error("%s", message);
    }
}
