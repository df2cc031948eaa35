package io.carbide.store.manifest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.carbide.state.Json;
import io.carbide.state.database.ChangeLog;
import io.carbide.state.database.Subject;
import io.carbide.state.storage.Location;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * What has become of a table since a read-only server last read it. The cost of reading this follows the change, not the table.
 *
 * @param entry has no head, and says nothing of the export
 * @param definition absent if it is as it was
 * @param commitTimes of the new versions that are still listed
 * @param added with all their marks
 * @param revised files that stay, each with the marks that it has been given since
 */
public record TableNews(
        Manifest.Entry entry,
        Position position,
        long oldestListed,
        Optional<TableDefinition> definition,
        List<Instant> commitTimes,
        List<DataFile> added,
        List<DataFile> retired,
        List<DataFile> revised) {

    /**
     * How far a table has been read.
     *
     * @param change the number of its latest in the {@link ChangeLog}
     */
    public record Position(long version, long change) {
        public static final Position START = new Position(0, 0);
    }

    /** @param known the files at the position from which this was read */
    public FileSet applyTo(FileSet known) {
        Map<DataFile, DataFile> before = known.find(revised);
        List<DataFile> staying = revised.stream()
                .map(file ->
                        file.withMarks(requireNonNull(before.get(file)).marks().plus(file.marks())))
                .toList();
        return known.amended(staying).with(added, retired);
    }

    /** The ids of all tables, with the names that the metastore may have for them. */
    public static Map<String, Optional<TableName>> entriesIn(Handle moment) {
        return moment.select("SELECT id, exported_name FROM stored_table")
                .map((row, context) -> Map.entry(
                        row.getString(1),
                        Optional.ofNullable(row.getString(2)).map(name -> Json.read(name, TableName.class))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /**
     * Empty for a table that has no version.
     *
     * @param moment must see one instant of the database
     * @param known of a version that has been held since, so that the manifest has forgotten nothing after it
     */
    public static Optional<TableNews> read(Handle moment, Location warehouse, String table, Position known) {
        return moment.select("SELECT min(version) FROM manifest_version WHERE table_id = ?", table)
                .mapTo(Long.class)
                .findOne()
                .map(oldest -> read(moment, entryOf(moment, warehouse, table), oldest, known));
    }

    private static Manifest.Entry entryOf(Handle moment, Location warehouse, String table) {
        return moment.select(
                        "SELECT id, location, dropped, dropped_at, dropped_by, NULL AS exported_name, 0 AS exported_version"
                                + " FROM stored_table WHERE id = ?",
                        table)
                .map((row, context) -> SqlManifest.entryOf(row, warehouse, Optional.empty()))
                .one();
    }

    private static TableNews read(Handle moment, Manifest.Entry entry, long oldestListed, Position known) {
        String table = entry.id();
        long before = known.version();
        List<Version> versions = Lists.reverse(Records.versionsIn(moment, table, before + 1));
        long version =
                versions.isEmpty() ? before : versions.get(versions.size() - 1).number();
        long change = ChangeLog.latest(moment, Subject.TABLE, table)
                .map(ChangeLog.Entry::number)
                .orElse(0L);
        MarkRows marks = before == 0
                ? MarkRows.asOf(moment, table, version)
                : MarkRows.since(moment, table, before, known.change());
        List<DataFile> added = new ArrayList<>();
        List<DataFile> retired = new ArrayList<>();
        List<DataFile> revised = new ArrayList<>();
        moment.select(
                        "SELECT " + FileRows.COLUMNS + " FROM manifest_file WHERE table_id = ? AND "
                                + (before == 0 ? "removed IS NULL" : "revision >= " + known.change()) + " ORDER BY id",
                        table)
                .setFetchSize(FileRows.ROWS_AT_ONCE)
                .map((row, context) -> FileRows.lifeOf(row, entry.folder()))
                .forEach(life -> {
                    boolean isNew = life.file().segment() > before;
                    if (life.isLive()) {
                        (isNew ? added : revised).add(marks.applyTo(table, life.file()));
                    } else if (!isNew && life.removed() > before) {
                        retired.add(life.file());
                    }
                });
        return new TableNews(
                entry,
                new Position(version, change),
                oldestListed,
                Records.versionOfDefinition(moment, table, version) > before
                        ? Optional.of(Records.definitionIn(moment, table, version))
                        : Optional.empty(),
                versions.stream().map(Version::committedAt).toList(),
                added,
                retired,
                revised);
    }
}
