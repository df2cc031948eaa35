package io.carbide.store.manifest;

import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.storage.Location;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads what the manifest holds beside the tables' latest versions, which the store keeps in memory. */
public record Records(StateDatabase state) {
    /** Data files that only earlier versions hold. */
    public record Held(long files, long bytes) {}

    /** Newest first. */
    public List<Version> versions(String table, long oldest) {
        return state.read(handle -> versionsIn(handle, table, oldest));
    }

    static List<Version> versionsIn(Handle handle, String table, long oldest) {
        return handle.select(
                        "SELECT version, committed_at, operation, user_name, rows_added, rows_removed FROM manifest_version"
                                + " WHERE table_id = ? AND version >= ? ORDER BY version DESC",
                        table,
                        oldest)
                .map((row, context) -> new Version(
                        row.getLong(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        Version.Kind.valueOf(row.getString(3)),
                        row.getString(4),
                        row.getLong(5),
                        row.getLong(6)))
                .list();
    }

    public TableDefinition definition(String table, long version) {
        return state.read(handle -> definitionIn(handle, table, version));
    }

    static TableDefinition definitionIn(Handle handle, String table, long version) {
        String json = handle.select(
                        "SELECT definition FROM manifest_definition WHERE table_id = ? AND version = ?",
                        table,
                        versionOfDefinition(handle, table, version))
                .mapTo(String.class)
                .one();
        return Json.read(json, TableDefinition.class);
    }

    static long versionOfDefinition(Handle handle, String table, long version) {
        return handle.select(
                        "SELECT coalesce(max(version), 0) FROM manifest_definition WHERE table_id = ? AND version <= ?",
                        table,
                        version)
                .mapTo(Long.class)
                .one();
    }

    /** The files that the versions after one, and up to another, have retired. */
    public List<DataFile> retiredBetween(String table, TableFolder folder, long after, long upTo) {
        return state.read(handle -> handle.select(
                        "SELECT " + FileRows.COLUMNS
                                + " FROM manifest_file WHERE table_id = ? AND removed > ? AND removed <= ? ORDER BY id",
                        table,
                        after,
                        upTo)
                .map((row, context) -> FileRows.lifeOf(row, folder).file())
                .list());
    }

    /** Files of a version, with the marks that they had in it. */
    public List<DataFile> markedAsOf(String table, long version, List<DataFile> files) {
        MarkRows marks = state.read(handle -> MarkRows.asOf(handle, table, version));
        return files.stream().map(file -> marks.applyTo(table, file)).toList();
    }

    /** The latest note of this kind and key that {@linkplain Note#stands stands}. */
    public Optional<Note> standingNote(String table, String kind, String key) {
        return state.read(handle -> handle.select(
                        "SELECT payload, committed_at FROM manifest_note WHERE table_id = ? AND kind = ? AND note_key = ? AND removed IS NULL",
                        table,
                        kind,
                        key)
                .map((row, context) ->
                        new Note(kind, key, row.getString(1), Instant.ofEpochMilli(row.getLong(2)), true))
                .findOne());
    }

    /** The files that no version from this one on holds. */
    public List<DataFile> unusedFrom(String table, TableFolder folder, long version) {
        return state.read(handle -> handle.select(
                        "SELECT " + FileRows.COLUMNS
                                + " FROM manifest_file f WHERE table_id = ? AND removed > 0 AND removed <= ?"
                                + FileRows.IS_LAST_LIFE,
                        table,
                        version)
                .map((row, context) -> FileRows.lifeOf(row, folder).file())
                .list());
    }

    public Held history(String table) {
        return state.read(handle -> handle.select(
                        "SELECT count(*), coalesce(sum(bytes), 0) FROM manifest_file f WHERE table_id = ? AND removed > 0"
                                + FileRows.IS_LAST_LIFE,
                        table)
                .map((row, context) -> new Held(row.getLong(1), row.getLong(2)))
                .one());
    }

    /**
     * The notes of one version, oldest first.
     *
     * @param key null for every key
     */
    public List<Note> notes(String table, long version, String kind, @Nullable String key, Instant since) {
        return state.read(handle -> handle.createQuery(
                        "SELECT note_key, payload, committed_at FROM manifest_note WHERE table_id = :id AND kind = :kind"
                                + (key == null ? "" : " AND note_key = :key")
                                + " AND added <= :version AND coalesce(removed, :version + 1) > :version AND committed_at > :since"
                                + " ORDER BY committed_at, added")
                .bindMap(Map.of(
                        "id",
                        table,
                        "kind",
                        kind,
                        "key",
                        String.valueOf(key),
                        "version",
                        version,
                        "since",
                        since.toEpochMilli()))
                .map((row, context) ->
                        new Note(kind, row.getString(1), row.getString(2), Instant.ofEpochMilli(row.getLong(3))))
                .list());
    }

    /** For each table that is not erased, the files that any of its versions holds, as a transaction sees them. */
    public static Map<String, Kept> keptIn(Handle handle, Location warehouse) {
        Map<String, TableFolder> folders = SqlManifest.foldersIn(handle, warehouse);
        Map<String, Kept> tables = new HashMap<>();
        handle.select("SELECT id, dropped_by IS NOT NULL FROM stored_table WHERE NOT dropped")
                .map((row, context) -> Map.entry(row.getString(1), row.getBoolean(2)))
                .list()
                .forEach(table -> {
                    List<Version> versions = versionsIn(handle, table.getKey(), 0);
                    if (!versions.isEmpty()) {
                        TableName name = definitionIn(
                                        handle, table.getKey(), versions.get(0).number())
                                .name();
                        long oldest = versions.get(versions.size() - 1).number();
                        tables.put(
                                table.getKey(),
                                new Kept(name, table.getValue(), oldest, new ArrayList<>(), new LinkedHashSet<>()));
                    }
                });
        FileRows.forEach(handle, folders, (id, life) -> {
            Kept table = tables.get(id);
            if (table != null && life.removed() > table.oldestVersion()) {
                table.all().add(life.file());
                if (life.isLive()) {
                    table.live().add(life.file());
                }
            }
        });
        return tables;
    }

    /** @param live those of the latest version */
    public record Kept(TableName name, boolean isDropped, long oldestVersion, List<DataFile> live, Set<DataFile> all) {}
}
