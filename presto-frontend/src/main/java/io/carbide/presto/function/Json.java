package io.carbide.presto.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** A value of the type JSON. Two are equal if their texts are. */
record Json(String text) implements Comparable<Json> {
    static final ObjectMapper MAPPER = new ObjectMapper();

    @FunctionalInterface
    interface Content {
        void writeTo(JsonGenerator json) throws IOException;
    }

    /** As bytes, since the engines do that, and Jackson then escapes the characters beyond U+FFFF. */
    static Json write(Content content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = MAPPER.createGenerator(bytes)) {
            content.writeTo(json);
        }
        return new Json(bytes.toString(UTF_8));
    }

    /** The value at which a parser stands. */
    static Json copyOf(JsonParser parser) throws IOException {
        return write(json -> json.copyCurrentStructure(parser));
    }

    @Override
    public int compareTo(Json other) {
        return text.compareTo(other.text);
    }

    @Override
    public String toString() {
        return text;
    }
}
