package io.carbide.ingest.file;

import com.fasterxml.jackson.core.JsonToken;
import io.carbide.ingest.value.BadValue;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.JsonFields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are JSON objects. The header has every key that the file uses.
 *
 * @param positions the field of each key. Keys that fill one column, such as userId and userID, share one
 */
record JsonPart(Header header, JsonText text, Map<String, Integer> positions) implements Part {
    /** @param keys of all of the file's texts */
    static List<Part> of(List<JsonText> texts, Collection<String> keys, ColumnFinder columns) {
        List<String> names = new ArrayList<>();
        Map<String, Integer> byColumn = new HashMap<>();
        Map<String, Integer> positions = new HashMap<>();
        for (String key : keys) {
            int position = byColumn.computeIfAbsent(columns.identify(key), column -> names.size());
            if (position == names.size()) {
                names.add(key);
            }
            positions.put(key, position);
        }
        Header header = new Header(texts.get(0).range().file().name(), Format.JSONL, names, List.of());
        return texts.stream()
                .<Part>map(text -> new JsonPart(header, text, positions))
                .toList();
    }

    /** The keys of a text's objects, in the order in which they first appear. */
    static List<String> keys(JsonText text) {
        Set<String> keys = new LinkedHashSet<>();
        try (Lines lines = text.open()) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                keys.addAll(keysOf(line.field(0).toString()));
                if (keys.size() > Limits.COLUMNS) {
                    throw Header.tooWide(text.range().file().name());
                }
            }
        }
        return keys.stream().filter(key -> !RejectsFile.isNote(key)).toList();
    }

    private static List<String> keysOf(String json) {
        List<String> keys = new ArrayList<>();
        try {
            JsonFields.forEach(json, JsonToken.START_OBJECT, (key, value) -> keys.add(key));
            return keys;
        } catch (BadValue reportedWhenTheRowIsRead) {
            return List.of();
        }
    }

    @Override
    public long bytes() {
        return text.range().bytes();
    }

    @Override
    public Lines open() {
        return new Rows(text.open());
    }

    private final class Rows implements Lines {
        private final Lines lines;
        private final Line row = new Line();
        private int values;
        private int notes;

        Rows(Lines lines) {
            this.lines = lines;
        }

        @Override
        public @Nullable Line next() {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                parse(line.field(0).toString(), line.number());
                row.setElement(line.element());
                if (notes == 0 || values > 0 || row.flaw() != null) {
                    return row;
                }
            }
            return null;
        }

        private void parse(String json, long number) {
            row.begin(number);
            row.setJson(json);
            values = 0;
            notes = 0;
            row.addLeftOut(header.names().size());
            try {
                JsonFields.forEach(json, JsonToken.START_OBJECT, this::take);
            } catch (BadValue e) {
                row.begin(number);
                row.add().set(json, Field.Kind.STRING);
                row.setFlaw(Field.show(json) + " " + e.getMessage());
            }
        }

        private void take(String key, Field value) {
            Integer position = positions.get(key);
            if (position == null) {
                notes++;
            } else if (!row.leavesOut(position)) {
                row.setRepeated(position);
            } else {
                values++;
                row.setLeftOut(position, false);
                row.field(position).set(value.toString(), value.kind());
            }
        }

        @Override
        public double shareRead() {
            return lines.shareRead();
        }

        @Override
        public void close() {
            lines.close();
        }
    }
}
