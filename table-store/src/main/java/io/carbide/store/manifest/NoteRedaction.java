package io.carbide.store.manifest;

import io.carbide.state.database.StateDatabase;
import java.util.List;
import java.util.function.UnaryOperator;

/** Takes values out of committed notes. Their keys, versions and times stay. */
public record NoteRedaction(StateDatabase state) {
    private record Row(String key, long added, String payload) {}

    /** The change is on disk when this returns. The table must be in the manifest, or erased. */
    public void apply(String table, String kind, UnaryOperator<String> redaction) {
        state.write(handle -> {
            List<Row> rows = handle.select(
                            "SELECT note_key, added, payload FROM manifest_note WHERE table_id = ? AND kind = ?",
                            table,
                            kind)
                    .map((row, context) -> new Row(row.getString(1), row.getLong(2), row.getString(3)))
                    .list();
            for (Row row : rows) {
                String redacted = redaction.apply(row.payload());
                if (!redacted.equals(row.payload())) {
                    handle.execute(
                            "UPDATE manifest_note SET payload = ? WHERE table_id = ? AND kind = ? AND note_key = ? AND added = ?",
                            redacted,
                            table,
                            kind,
                            row.key(),
                            row.added());
                }
            }
            // Format 61's copies are still there if the last step of the table's upgrade failed.
            handle.execute("DELETE FROM commit_note WHERE table_id = ? AND kind = ?", table, kind);
        });
    }
}
