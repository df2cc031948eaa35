package io.carbide.ingest.columnar;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import org.jspecify.annotations.Nullable;

/** Reads the notes that writers leave in a file as JSON. */
final class Notes {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private Notes() {}

    /** A missing node if there is no note, or if it is not JSON: the rows can be read without it. */
    static JsonNode json(@Nullable String note) {
        try {
            return note == null ? MissingNode.getInstance() : JSON.readTree(note);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }
}
