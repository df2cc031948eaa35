package io.carbide.store;

import io.carbide.engine.Engine;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.storage.Location;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The tables' records in the state database. */
final class TableLog {
    record Entry(String id, TableFolder folder, boolean dropped) {}

    record Version(long number, TableDefinition definition, String statusChecksum, boolean finished) {}

    private final StateDatabase state;
    private final Location warehouse;

    TableLog(Engine engine) {
        state = engine.state();
        warehouse = engine.warehouse();
    }

    List<Entry> tables() {
        return state.read(handle -> handle.select("SELECT id, location, dropped FROM stored_table")
                .map((row, context) -> new Entry(
                        row.getString(1), new TableFolder(warehouse.resolve(row.getString(2))), row.getBoolean(3)))
                .list());
    }

    /** Oldest first. */
    List<Version> versions(String table) {
        return state.read(handle -> handle.select(
                        "SELECT version, definition, status_checksum, finished FROM table_version WHERE table_id = ? ORDER BY version",
                        table)
                .map((row, context) -> new Version(
                        row.getLong(1),
                        Json.read(row.getString(2), TableDefinition.class),
                        row.getString(3),
                        row.getBoolean(4)))
                .list());
    }

    void add(String table, TableFolder folder) {
        state.write(handle -> handle.execute(
                "INSERT INTO stored_table (id, location) VALUES (?, ?)",
                table,
                folder.root().relativeTo(warehouse)));
    }

    void recordIntent(Snapshot next, String statusChecksum, List<Note> notes) {
        String table = next.definition().id();
        state.write(handle -> {
            discardFrom(handle, table, next.version());
            handle.execute(
                    "INSERT INTO table_version (table_id, version, definition, status_checksum) VALUES (?, ?, ?, ?)",
                    table,
                    next.version(),
                    Json.write(next.definition()),
                    statusChecksum);
            notes.forEach(note -> handle.execute(
                    "INSERT INTO commit_note VALUES (?, ?, ?, ?, ?, ?)",
                    table,
                    note.kind(),
                    note.key(),
                    next.version(),
                    note.payload(),
                    note.committedAt().toEpochMilli()));
        });
    }

    void discardFrom(String table, long version) {
        state.write(handle -> discardFrom(handle, table, version));
    }

    private static void discardFrom(Handle handle, String table, long version) {
        handle.execute("DELETE FROM table_version WHERE table_id = ? AND version >= ?", table, version);
        handle.execute("DELETE FROM commit_note WHERE table_id = ? AND version >= ?", table, version);
    }

    void finish(String table, long version) {
        state.writeLazily(handle -> {
            handle.execute(
                    "UPDATE table_version SET finished = TRUE WHERE table_id = ? AND version = ?", table, version);
            handle.execute("DELETE FROM table_version WHERE table_id = ? AND version < ?", table, version);
        });
    }

    void markDropped(String table) {
        state.write(handle -> handle.execute("UPDATE stored_table SET dropped = TRUE WHERE id = ?", table));
    }

    void remove(String table) {
        state.writeLazily(handle -> handle.execute("DELETE FROM stored_table WHERE id = ?", table));
    }

    /** @param key null for every key */
    List<Note> notes(Snapshot table, String kind, @Nullable String key) {
        return state.read(handle -> handle.createQuery(
                        "SELECT note_key, payload, committed_at FROM commit_note WHERE table_id = :id AND kind = :kind AND version <= :version"
                                + (key == null ? " ORDER BY version" : " AND note_key = :key"))
                .bindMap(Map.of(
                        "id",
                        table.definition().id(),
                        "kind",
                        kind,
                        "version",
                        table.version(),
                        "key",
                        String.valueOf(key)))
                .map((row, context) -> new Note(
                        table.name(), kind, row.getString(1), row.getString(2), Instant.ofEpochMilli(row.getLong(3))))
                .list());
    }
}
