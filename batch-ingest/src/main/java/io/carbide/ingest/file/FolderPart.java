package io.carbide.ingest.file;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.ingest.value.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a part, with the values of its file's folders.
 *
 * @param keys by the position of the field that each fills where a row leaves it out
 */
record FolderPart(Header header, Part part, Map<Integer, FolderKey> keys) implements Part {
    @Override
    public long bytes() {
        return part.bytes();
    }

    @Override
    public Lines open() {
        return new Rows(part.open());
    }

    @Override
    public Lines open(Map<Integer, DataType> wanted) {
        return new Rows(part.open(wanted));
    }

    /** A key, ready to be put into many rows. */
    private record Value(int position, FolderKey key, String text, Field.Kind kind) {}

    private final class Rows implements Lines {
        private final Lines lines;
        private final List<Value> values = new ArrayList<>();
        private @Nullable Line last;

        Rows(Lines lines) {
            this.lines = lines;
            keys.forEach((position, key) -> {
                Field field = key.toField();
                values.add(new Value(position, key, field.toString(), field.kind()));
            });
        }

        @Override
        public @Nullable Line next() {
            if (last != null) {
                last.dropLast(header.folderFields());
            }
            last = lines.next();
            if (last != null) {
                fill(last);
            }
            return last;
        }

        private void fill(Line line) {
            int own = header.names().size() - header.folderFields();
            // A row of the wrong width gets the values too, to be mended among the rejects.
            int shift = line.size() - own;
            line.addLeftOut(header.folderFields());
            String json = line.json();
            ObjectNode members = json == null ? null : JsonNodeFactory.instance.objectNode();
            for (Value value : values) {
                boolean isOwn = value.position() < own;
                if (!isOwn || (shift == 0 && line.leavesOut(value.position()))) {
                    line.setLeftOut(value.position() + shift, false);
                    line.field(value.position() + shift).set(value.text(), value.kind());
                    if (members != null) {
                        members.put(value.key().name(), value.key().value());
                    }
                }
            }
            if (json != null && members != null && !members.isEmpty()) {
                line.setJson(joined(members.toString(), json.strip()));
            }
        }

        /** Among the rejects a row has left its folder, so its text must hold all of its values. */
        private static String joined(String members, String json) {
            if (!json.startsWith("{")) {
                return json;
            }
            String rest = json.substring(1).strip();
            return members.substring(0, members.length() - 1) + (rest.startsWith("}") ? "" : ",") + rest;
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
