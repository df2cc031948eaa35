package io.carbide.store.manifest;

import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Turns marks into rows of {@code manifest_marks}, and back. A commit writes only the marks that it adds. */
final class MarkRows {
    /** One row of {@code manifest_file}. */
    private record Owner(String table, String file, long added) {}

    private final Map<Owner, List<Marks>> found = new HashMap<>();

    private MarkRows(Handle handle, String condition, Object... values) {
        handle.select("SELECT table_id, file_name, added, row_numbers FROM manifest_marks WHERE " + condition, values)
                .setFetchSize(FileRows.ROWS_AT_ONCE)
                .map((row, context) -> Map.entry(
                        new Owner(row.getString(1), row.getString(2), row.getLong(3)), Marks.parse(row.getString(4))))
                .forEach(row -> found.computeIfAbsent(row.getKey(), same -> new ArrayList<>())
                        .add(row.getValue()));
    }

    /** Those of all tables' latest versions. */
    static MarkRows latest(Handle handle) {
        return new MarkRows(handle, "TRUE");
    }

    static MarkRows asOf(Handle handle, String table, long version) {
        return new MarkRows(handle, "table_id = ? AND version <= ?", table, version);
    }

    /** Those that the versions after one have added to the files with at least a revision. */
    static MarkRows since(Handle handle, String table, long version, long revision) {
        return new MarkRows(
                handle,
                "table_id = ? AND version > ? AND (file_name, added) IN"
                        + " (SELECT file_name, added FROM manifest_file WHERE table_id = ? AND revision >= ? AND removed IS NULL)",
                table,
                version,
                table,
                revision);
    }

    /** The file with these marks in place of its own. */
    DataFile applyTo(String table, DataFile file) {
        List<Marks> parts = found.get(new Owner(table, file.name(), file.segment()));
        return file.withMarks(parts == null ? Marks.NONE : Marks.unionOf(parts));
    }

    /** @param files each with the marks to add */
    static void insert(Handle handle, String table, long version, List<DataFile> files) {
        FileRows.inBatches(
                handle,
                "INSERT INTO manifest_marks VALUES (?, ?, ?, ?, ?)",
                files.stream().filter(file -> !file.marks().isEmpty()).toList(),
                (batch, file) -> batch.add(
                        table,
                        file.name(),
                        file.segment(),
                        version,
                        file.marks().toText()));
    }

    /** Deletes those of the files that no version from this one on holds. */
    static void forgetBefore(Handle handle, String table, long version) {
        handle.select(
                        "SELECT file_name, added FROM manifest_file f WHERE table_id = ? AND removed > 0 AND removed <= ? AND EXISTS"
                                + " (SELECT 1 FROM manifest_marks m WHERE m.table_id = f.table_id AND m.file_name = f.file_name)",
                        table,
                        version)
                .map((row, context) -> new Owner(table, row.getString(1), row.getLong(2)))
                .list()
                .forEach(owner -> delete(handle, owner, Long.MAX_VALUE));
    }

    /** Makes one row of each file's rows up to a version, before which none is read any more. */
    static void fold(Handle handle, String table, long version) {
        asOf(handle, table, version).found.forEach((owner, parts) -> {
            if (parts.size() > 1) {
                delete(handle, owner, version);
                handle.execute(
                        "INSERT INTO manifest_marks VALUES (?, ?, ?, ?, ?)",
                        table,
                        owner.file(),
                        owner.added(),
                        version,
                        Marks.unionOf(parts).toText());
            }
        });
    }

    private static void delete(Handle handle, Owner owner, long upTo) {
        handle.execute(
                "DELETE FROM manifest_marks WHERE table_id = ? AND file_name = ? AND added = ? AND version <= ?",
                owner.table(),
                owner.file(),
                owner.added(),
                upTo);
    }
}
