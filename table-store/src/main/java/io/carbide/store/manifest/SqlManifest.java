package io.carbide.store.manifest;

import com.google.common.collect.Lists;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import io.carbide.state.storage.Location;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** The manifest as tables of the state database. */
public final class SqlManifest implements Manifest {
    private final StateDatabase state;
    private final Location warehouse;

    /** Only the holder of the lease adds rows. */
    private final AtomicLong lastFileId;

    public SqlManifest(StateDatabase state, Location warehouse) {
        this.state = state;
        this.warehouse = warehouse;
        this.lastFileId =
                new AtomicLong(state.read(handle -> handle.select("SELECT coalesce(max(id), 0) FROM manifest_file")
                        .mapTo(Long.class)
                        .one()));
    }

    @Override
    public List<Entry> tables() {
        return state.read(handle -> {
            Map<String, List<DataFile>> live = new HashMap<>();
            Map<String, Long> oldestHeld = new HashMap<>();
            FileRows.forEach(handle, foldersIn(handle, warehouse), (table, life) -> {
                if (life.isLive()) {
                    live.computeIfAbsent(table, same -> new ArrayList<>()).add(life.file());
                } else {
                    oldestHeld.merge(table, life.removed() - 1, Math::min);
                }
            });
            return handle.select("SELECT * FROM stored_table")
                    .map((row, context) -> {
                        String id = row.getString("id");
                        List<DataFile> files = live.getOrDefault(id, List.of());
                        return entryOf(
                                row, warehouse, headOf(handle, id, files, oldestHeld.getOrDefault(id, Long.MAX_VALUE)));
                    })
                    .list();
        });
    }

    static Map<String, TableFolder> foldersIn(Handle handle, Location warehouse) {
        return handle.select("SELECT id, location FROM stored_table")
                .map((row, context) ->
                        Map.entry(row.getString(1), new TableFolder(warehouse.resolve(row.getString(2)))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    static Entry entryOf(ResultSet row, Location warehouse, Optional<Head> head) throws SQLException {
        String id = row.getString("id");
        Instant droppedAt = Instant.ofEpochMilli(row.getLong("dropped_at"));
        return new Entry(
                id,
                new TableFolder(warehouse.resolve(row.getString("location"))),
                head,
                Optional.ofNullable(row.getString("dropped_by")).map(user -> new Change.Drop(id, droppedAt, user)),
                row.getBoolean("dropped"),
                Optional.ofNullable(row.getString("exported_name")).map(name -> Json.read(name, TableName.class)),
                row.getLong("exported_version"));
    }

    private static Optional<Head> headOf(Handle handle, String table, List<DataFile> files, long oldestHeld) {
        List<Version> versions = Lists.reverse(Records.versionsIn(handle, table, 0));
        if (versions.isEmpty()) {
            return Optional.empty();
        }
        long last = versions.get(versions.size() - 1).number();
        return Optional.of(new Head(
                last,
                Records.definitionIn(handle, table, last),
                files,
                versions.stream().map(Version::committedAt).toList(),
                Math.min(oldestHeld, versions.get(0).number())));
    }

    @Override
    public void commit(Change change, Runnable publish) {
        state.write(
                handle -> {
                    apply(change, handle);
                    if (change instanceof Change.Prepare) {
                        state.readOnlyServers().tell(handle, Subject.ENTRIES);
                    } else {
                        state.readOnlyServers().tell(handle, Subject.TABLE, change.table());
                    }
                },
                publish);
    }

    @Override
    public void settle() {
        state.settle();
    }

    private void apply(Change change, Handle handle) {
        String table = change.table();
        if (change instanceof Change.NewVersion next) {
            addVersion(next, handle);
        } else if (change instanceof Change.Amend amend) {
            FileRows.amend(handle, table, amend.files());
        } else if (change instanceof Change.Prepare prepare) {
            prepare(prepare, handle);
        } else if (change instanceof Change.Drop drop) {
            handle.execute(
                    "UPDATE stored_table SET dropped_at = ?, dropped_by = ? WHERE id = ?",
                    drop.at().toEpochMilli(),
                    drop.user(),
                    table);
        } else if (change instanceof Change.Undrop) {
            handle.execute("UPDATE stored_table SET dropped_at = NULL, dropped_by = NULL WHERE id = ?", table);
        } else if (change instanceof Change.Expire expire) {
            handle.execute(
                    "DELETE FROM manifest_version WHERE table_id = ? AND version < ?", table, expire.oldestKept());
        } else {
            Change.Erase erase = (Change.Erase) change;
            handle.execute("UPDATE stored_table SET dropped = TRUE WHERE id = ?", erase.table());
        }
    }

    private void prepare(Change.Prepare prepare, Handle handle) {
        String name = Json.write(prepare.name());
        String update = "UPDATE stored_table SET exported_name = ?, exported_version = 0 WHERE id = ?";
        if (handle.execute(update, name, prepare.table()) == 0) {
            handle.execute(
                    "INSERT INTO stored_table (id, location, exported_name) VALUES (?, ?, ?)",
                    prepare.table(),
                    prepare.folder().root().relativeTo(warehouse),
                    name);
        }
    }

    private void addVersion(Change.NewVersion next, Handle handle) {
        String table = next.table();
        Version version = next.version();
        long number = version.number();
        handle.execute(
                "INSERT INTO manifest_version VALUES (?, ?, ?, ?, ?, ?, ?)",
                table,
                number,
                version.committedAt().toEpochMilli(),
                version.kind().name(),
                version.user(),
                version.rowsAdded(),
                version.rowsRemoved());
        next.definition()
                .ifPresent(definition -> handle.execute(
                        "INSERT INTO manifest_definition VALUES (?, ?, ?)", table, number, Json.write(definition)));
        FileRows.retire(handle, table, next.retired(), number);
        FileRows.insert(handle, table, next.added(), lastFileId::incrementAndGet);
        FileRows.amend(handle, table, next.amended());
        MarkRows.insert(handle, table, number, next.added());
        MarkRows.insert(handle, table, number, next.marked());
        FileRows.revise(handle, table, next.marked());
        next.notesAsOf().ifPresent(earlier -> restoreNotes(handle, table, earlier, number));
        next.notes().forEach(note -> addNote(handle, table, note, number));
    }

    private static void addNote(Handle handle, String table, Note note, long version) {
        if (note.stands()) {
            handle.execute(
                    "UPDATE manifest_note SET removed = ? WHERE table_id = ? AND kind = ? AND note_key = ? AND removed IS NULL",
                    version,
                    table,
                    note.kind(),
                    note.key());
        }
        handle.execute(
                "INSERT INTO manifest_note VALUES (?, ?, ?, ?, NULL, ?, ?, ?)",
                table,
                note.kind(),
                note.key(),
                version,
                note.payload(),
                note.committedAt().toEpochMilli(),
                note.stands());
    }

    private static void restoreNotes(Handle handle, String table, long earlier, long version) {
        handle.execute(
                "UPDATE manifest_note SET removed = ? WHERE table_id = ? AND removed IS NULL AND added > ?",
                version,
                table,
                earlier);
        // A label that expired and was used again has two rows, of which the later one counts.
        handle.execute(
                """
                INSERT INTO manifest_note SELECT table_id, kind, note_key, CAST(? AS BIGINT), NULL, payload, committed_at, stands
                FROM manifest_note n WHERE table_id = ? AND added <= ? AND removed > ? AND NOT EXISTS (
                    SELECT 1 FROM manifest_note l
                    WHERE l.table_id = n.table_id AND l.kind = n.kind AND l.note_key = n.note_key AND l.added > n.added AND l.added <= ?)""",
                version,
                table,
                earlier,
                earlier,
                earlier);
    }
}
