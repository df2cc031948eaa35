package io.carbide.governance.ranger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Table;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.ranger.plugin.model.RangerPolicy;
import org.apache.ranger.plugin.model.RangerServiceDef;

/** Reads Ranger's JSON. Ranger's classes pass over a field that they do not know, which may be the one that denies. */
final class KnownFields {
    /** What becomes of a field; {@code fields.txt} explains each. */
    enum Treatment {
        FOLLOWED,
        CHECKED,
        REFUSED,
        HARMLESS
    }

    /** By the simple name of the class that declares the field, and the field's. */
    static final Table<String, String, Treatment> ALL = load();

    static final ObjectMapper JSON = new ObjectMapper()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private static final String USERS = "users";

    private KnownFields() {}

    static ObjectNode parse(String json) throws IOException {
        if (JSON.readTree(json) instanceof ObjectNode document) {
            document.findParents(USERS).forEach(KnownFields::lowerUsers);
            return document;
        }
        throw new IOException("they are not a JSON object");
    }

    /**
     * Carbide knows a user in lower case, and Ranger as the directory spells the name, so a denial would miss. Names in braces
     * are Ranger's own words.
     */
    private static void lowerUsers(JsonNode parent) {
        if (parent.get(USERS) instanceof ArrayNode users) {
            for (int i = 0; i < users.size(); i++) {
                JsonNode user = users.get(i);
                if (user instanceof ObjectNode member && member.path("name").isTextual()) {
                    member.put("name", member.get("name").asText().toLowerCase(Locale.ROOT));
                } else if (user.isTextual() && !user.asText().startsWith("{")) {
                    users.set(i, user.asText().toLowerCase(Locale.ROOT));
                }
            }
        }
    }

    /** @param what names the document in a refusal */
    static <T> T read(ObjectNode document, Class<T> type, String what) throws IOException {
        check(document, JSON.constructType(type), what);
        return JSON.treeToValue(document, type);
    }

    /** A service's definition only says what policies can be written, and those are checked against it. */
    static boolean hasListedFields(Class<?> type) {
        return type.getName().startsWith("org.apache.ranger.") && type != RangerServiceDef.class;
    }

    private static void check(JsonNode node, JavaType type, String within) throws IOException {
        if (type.isContainerType()) {
            for (JsonNode element : node) {
                check(element, type.getContentType(), within);
            }
        } else if (type.hasRawClass(RangerPolicy.class)) {
            if (node.path("isEnabled").asBoolean(true)) {
                checkFields(
                        node,
                        type.getRawClass(),
                        PolicyChecks.describe(node.path("name").asText()));
            }
        } else if (hasListedFields(type.getRawClass())) {
            checkFields(node, type.getRawClass(), within);
        }
    }

    private static void checkFields(JsonNode node, Class<?> type, String within) throws IOException {
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            String name = field.getKey();
            JsonNode value = field.getValue();
            if (value.isNull() || (value.isContainerNode() && value.isEmpty())) {
                continue;
            }
            Treatment treatment = treatmentOf(type, name)
                    .orElseThrow(() ->
                            new IOException("%s has a field that Carbide does not know (%s)".formatted(within, name)));
            if (treatment == Treatment.REFUSED && value.asBoolean(true)) {
                throw new IOException(
                        "%s holds only the changes since an earlier version (%s)".formatted(within, name));
            }
            if (treatment != Treatment.HARMLESS) {
                check(
                        value,
                        JSON.constructType(FieldUtils.getField(type, name, true).getGenericType()),
                        within);
            }
        }
    }

    static Optional<Treatment> treatmentOf(Class<?> type, String field) {
        return Optional.ofNullable(ALL.get(type.getSimpleName(), field))
                .or(() -> Optional.ofNullable(type.getSuperclass()).flatMap(parent -> treatmentOf(parent, field)));
    }

    private static Table<String, String, Treatment> load() {
        ImmutableTable.Builder<String, String, Treatment> all = ImmutableTable.builder();
        try {
            for (String line : Resources.readLines(Resources.getResource(KnownFields.class, "fields.txt"), UTF_8)) {
                if (!line.isBlank() && !line.startsWith("#")) {
                    List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(line);
                    Treatment treatment = Treatment.valueOf(words.get(1).toUpperCase(Locale.ROOT));
                    words.stream().skip(2).forEach(field -> all.put(words.get(0), field, treatment));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return all.build();
    }
}
