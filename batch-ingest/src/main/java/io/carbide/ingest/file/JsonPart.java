package io.carbide.ingest.file;

import com.fasterxml.jackson.core.JsonToken;
import io.carbide.ingest.value.BadValue;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.JsonFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows of JSON Lines: an object on each line. Its header is every key that the file uses. */
record JsonPart(Header header, TextRange range) implements Part {
    /** The keys of a range's objects, in the order in which they first appear. */
    static List<String> keys(TextRange range) {
        Set<String> keys = new LinkedHashSet<>();
        try (Lines lines = new SeparatedLines(range, Dialect.WHOLE_LINES)) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                keys.addAll(keysOf(line.field(0).toString()));
                if (keys.size() > Limits.COLUMNS) {
                    throw Header.tooWide(range.file().name());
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
        return range.bytes();
    }

    @Override
    public Lines open() {
        return new Rows(new SeparatedLines(range, Dialect.WHOLE_LINES));
    }

    private final class Rows implements Lines {
        private final Lines lines;
        private final Map<String, Integer> positions = new HashMap<>();
        private final Line row = new Line();
        private int values;
        private int notes;

        Rows(Lines lines) {
            this.lines = lines;
            header.names().forEach(name -> positions.put(name, positions.size()));
        }

        @Override
        public @Nullable Line next() {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                parse(line.field(0).toString(), line.number());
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
            row.addLeftOut(positions.size());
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
