package io.carbide.ingest.file;

import com.fasterxml.jackson.core.JsonToken;
import io.carbide.ingest.value.BadValue;
import io.carbide.ingest.value.Field;
import io.carbide.ingest.value.JsonFields;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Records that are each a JSON object. The header is the columns themselves, so each record may spell them its own way. */
final class JsonRecordParser extends RecordParser {
    private final List<String> columns;
    private final ColumnFinder finder;
    private final Map<String, Integer> positions = new HashMap<>();
    private @Nullable String repeated;

    JsonRecordParser(Charset encoding, List<String> columns) {
        super(new Header(SOURCE, Format.JSONL, columns, List.of()), encoding);
        this.columns = List.copyOf(columns);
        this.finder = new ColumnFinder(columns);
    }

    @Override
    @Nullable
    String split(String text, Line into) {
        into.addLeftOut(columns.size());
        repeated = null;
        try {
            JsonFields.forEach(text, JsonToken.START_OBJECT, (key, value) -> take(key, value, into));
        } catch (BadValue e) {
            return Field.show(text) + " " + e.getMessage();
        }
        return repeated == null ? null : "the record names the column " + repeated + " twice";
    }

    private void take(String key, Field value, Line line) {
        int position = positions.computeIfAbsent(
                key, name -> finder.find(name).map(columns::indexOf).orElse(-1));
        if (position < 0) {
            addStray(key, value);
        } else if (line.leavesOut(position)) {
            line.setLeftOut(position, false);
            line.field(position).set(value.toString(), value.kind());
        } else {
            repeated = columns.get(position);
        }
    }
}
