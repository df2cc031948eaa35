package io.carbide.ingest.columnar;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.arrow.memory.BufferAllocator;

/** The dictionaries that are in force at some point of an Arrow file. Each is read when a column first needs it. */
final class ArrowDictionaries implements AutoCloseable {
    private final Source source;
    private final BufferAllocator allocator;
    private final Map<Long, Dictionary> byId = new HashMap<>();

    /** A first message and those that have added to it. */
    private static final class Dictionary {
        private final Deque<ArrowMessage> unread = new ArrayDeque<>();
        private final List<ArrowBody> bodies = new ArrayList<>();
        private final NavigableMap<Integer, ArrowDecoders.Values> byFirstIndex = new TreeMap<>();
        private int size;

        void close() {
            bodies.forEach(ArrowBody::close);
        }
    }

    ArrowDictionaries(Source source, BufferAllocator allocator) {
        this.source = source;
        this.allocator = allocator;
    }

    void add(ArrowMessage message) {
        long id = message.dictionary().id();
        if (!message.dictionary().isDelta()) {
            Optional.ofNullable(byId.remove(id)).ifPresent(Dictionary::close);
        }
        dictionary(id).unread.add(message);
    }

    /** A column of NULLs needs none, so a missing one is empty. */
    private Dictionary dictionary(long id) {
        return byId.computeIfAbsent(id, absent -> new Dictionary());
    }

    ArrowDecoders.Values valuesOf(long id, ArrowDecoders.Loader loader) throws IOException {
        Dictionary dictionary = dictionary(id);
        while (!dictionary.unread.isEmpty()) {
            ArrowBody body = new ArrowBody(dictionary.unread.remove(), source, allocator);
            dictionary.bodies.add(body);
            dictionary.byFirstIndex.put(dictionary.size, loader.load(body));
            dictionary.size = Math.addExact(dictionary.size, body.rows());
        }
        return index -> {
            if (index < 0 || index >= dictionary.size) {
                throw Unreadable.damaged("a value is not in its dictionary");
            }
            Map.Entry<Integer, ArrowDecoders.Values> part = requireNonNull(dictionary.byFirstIndex.floorEntry(index));
            return part.getValue().at(index - part.getKey());
        };
    }

    @Override
    public void close() {
        byId.values().forEach(Dictionary::close);
    }
}
