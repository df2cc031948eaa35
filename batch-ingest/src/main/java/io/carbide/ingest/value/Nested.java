package io.carbide.ingest.value;

import com.fasterxml.jackson.core.JsonToken;
import java.util.function.BiConsumer;

/**
 * The members of a nested value whose file has types. In its JSON a date or some bytes would look like any string, to which
 * the options for text apply.
 *
 * @param opening how its JSON starts
 */
public record Nested(JsonToken opening, Walk walk) {
    /** Fills a field with each member in turn, and passes it on with its name, which is empty in an array. */
    public interface Walk {
        void forEach(Field member, BiConsumer<String, Field> action);
    }
}
