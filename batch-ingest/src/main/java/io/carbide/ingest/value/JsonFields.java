package io.carbide.ingest.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.base.Strings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.BiConsumer;

/** Takes JSON values apart into fields. Numbers keep the digits that were written. */
public final class JsonFields {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonFields() {}

    /**
     * Passes on each member of an object with its name, or each element of an array with an empty name. A nested
     * value comes as its JSON text. The field is valid only during the call.
     *
     * @param opening {@code START_OBJECT} or {@code START_ARRAY}
     * @throws BadValue if the text is not exactly one such value
     */
    public static void forEach(String json, JsonToken opening, BiConsumer<String, Field> members) {
        Field field = new Field();
        try (JsonParser parser = JSON.createParser(json)) {
            if (parser.nextToken() != opening) {
                throw BadValue.foreign(
                        opening == JsonToken.START_ARRAY ? "is not a JSON array" : "is not a JSON object");
            }
            for (JsonToken token = parser.nextValue(); !token.isStructEnd(); token = parser.nextValue()) {
                String name = Strings.nullToEmpty(parser.currentName());
                if (token.isStructStart()) {
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    int end = (int) parser.skipChildren().currentTokenLocation().getCharOffset() + 1;
                    field.set(json.substring(start, end), Field.Kind.TYPED);
                } else if (token == JsonToken.VALUE_NULL) {
                    field.set("", Field.Kind.NULL);
                } else {
                    field.set(parser.getText(), token == JsonToken.VALUE_STRING ? Field.Kind.STRING : Field.Kind.TYPED);
                }
                members.accept(name, field);
            }
            if (parser.nextToken() != null) {
                throw BadValue.foreign("holds more than one JSON value");
            }
        } catch (JsonProcessingException e) {
            throw BadValue.foreign("is not valid JSON: " + reasonOf(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The parser's own words, without its way to name a place. */
    public static String reasonOf(JsonProcessingException failure) {
        return failure.getOriginalMessage().replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*", "");
    }
}
