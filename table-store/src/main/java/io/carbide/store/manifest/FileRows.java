package io.carbide.store.manifest;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import io.carbide.state.database.ChangeLog;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Seal;
import io.carbide.store.table.SideFile;
import io.carbide.store.table.TableFolder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Turns data files into rows of {@code manifest_file}, and back. */
final class FileRows {
    static final String COLUMNS =
            "file_name, added, partition_id, bucket, row_count, bytes, checksum, index_bytes, index_checksum, side_files, removed";

    /** Either database holds all of a result or a batch in memory. */
    static final int ROWS_AT_ONCE = 5000;

    /** Ends a condition on {@code manifest_file f}: no restore has brought the row's file back. */
    static final String IS_LAST_LIFE =
            " AND NOT EXISTS (SELECT 1 FROM manifest_file l WHERE l.table_id = f.table_id AND l.file_name = f.file_name AND l.added > f.added)";

    /** Begins an update by which read-only servers find the row. */
    private static final String REVISE = "UPDATE manifest_file SET revision = " + ChangeLog.COUNT;

    /** @param removed {@link Long#MAX_VALUE} while the table has the file */
    record Life(DataFile file, long removed) {
        boolean isLive() {
            return removed == Long.MAX_VALUE;
        }
    }

    private record Row(long id, String table, Life life) {}

    private FileRows() {}

    /** @param row begins with the {@link #COLUMNS} */
    static Life lifeOf(ResultSet row, TableFolder folder) throws SQLException {
        DataFile file = new DataFile(
                folder,
                row.getString(1),
                row.getLong(2),
                row.getLong(3),
                row.getInt(4),
                row.getLong(5),
                new Seal(row.getLong(6), row.getLong(7)),
                new Seal(row.getLong(8), row.getLong(9)),
                parseSides(row.getString(10)));
        long removed = row.getLong(11);
        return new Life(file, row.wasNull() ? Long.MAX_VALUE : removed);
    }

    private static List<SideFile> parseSides(String text) {
        List<SideFile> sides = new ArrayList<>();
        for (String side : StringUtils.split(text, ',')) {
            String[] words = StringUtils.split(side, ' ');
            // A million files share a few kinds.
            sides.add(new SideFile(
                    words[0].intern(),
                    Long.parseLong(words[1]),
                    new Seal(Long.parseLong(words[2]), Long.parseLong(words[3]))));
        }
        return sides;
    }

    private static String sidesOf(DataFile file) {
        return file.sides().stream()
                .map(side -> side.kind() + " " + side.stamp() + " "
                        + side.seal().bytes() + " " + side.seal().checksum())
                .collect(Collectors.joining(","));
    }

    /** Goes through the files of all tables, in the order in which they were added. */
    static void forEach(Handle handle, Map<String, TableFolder> folders, BiConsumer<String, Life> action) {
        MarkRows marks = MarkRows.latest(handle);
        long last = 0;
        for (List<Row> rows = after(last, handle, folders); !rows.isEmpty(); rows = after(last, handle, folders)) {
            rows.forEach(row -> action.accept(
                    row.table(),
                    new Life(
                            marks.applyTo(row.table(), row.life().file()),
                            row.life().removed())));
            last = rows.get(rows.size() - 1).id();
        }
    }

    private static List<Row> after(long id, Handle handle, Map<String, TableFolder> folders) {
        return handle.select(
                        "SELECT " + COLUMNS + ", id, table_id FROM manifest_file WHERE id > ? ORDER BY id LIMIT "
                                + ROWS_AT_ONCE,
                        id)
                .map((row, context) -> {
                    String table = row.getString(13);
                    return new Row(row.getLong(12), table, lifeOf(row, Objects.requireNonNull(folders.get(table))));
                })
                .list();
    }

    static void insert(Handle handle, String table, List<DataFile> files, LongSupplier nextId) {
        inBatches(
                handle,
                "INSERT INTO manifest_file (" + COLUMNS
                        + ", id, table_id, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, "
                        + ChangeLog.COUNT + ")",
                files,
                (batch, file) -> batch.add(
                        file.name(),
                        file.segment(),
                        file.partition(),
                        file.bucket(),
                        file.rows(),
                        file.bytes(),
                        file.data().checksum(),
                        file.index().bytes(),
                        file.index().checksum(),
                        sidesOf(file),
                        nextId.getAsLong(),
                        table));
    }

    static void retire(Handle handle, String table, Collection<DataFile> files, long version) {
        long found = inBatches(
                handle,
                REVISE + ", removed = ? WHERE table_id = ? AND file_name = ? AND added = ?",
                files,
                (batch, file) -> batch.add(version, table, file.name(), file.segment()));
        checkState(
                found == files.size(),
                "The manifest has %s of the %s files that a commit retires",
                found,
                files.size());
    }

    /** For files that have been given marks. */
    static void revise(Handle handle, String table, List<DataFile> files) {
        inBatches(
                handle,
                REVISE + " WHERE table_id = ? AND file_name = ? AND added = ?",
                files,
                (batch, file) -> batch.add(table, file.name(), file.segment()));
    }

    static void amend(Handle handle, String table, List<DataFile> files) {
        inBatches(
                handle,
                REVISE + ", row_count = ?, bytes = ?, checksum = ?, index_bytes = ?, index_checksum = ?, side_files = ?"
                        + " WHERE table_id = ? AND file_name = ?",
                files,
                (batch, file) -> batch.add(
                        file.rows(),
                        file.bytes(),
                        file.data().checksum(),
                        file.index().bytes(),
                        file.index().checksum(),
                        sidesOf(file),
                        table,
                        file.name()));
    }

    /** Tells how many rows were changed. */
    static long inBatches(
            Handle handle, String sql, Collection<DataFile> files, BiConsumer<PreparedBatch, DataFile> add) {
        long changed = 0;
        for (List<DataFile> some : Iterables.partition(files, ROWS_AT_ONCE)) {
            try (PreparedBatch batch = handle.prepareBatch(sql)) {
                some.forEach(file -> add.accept(batch, file));
                changed += IntStream.of(batch.execute()).sum();
            }
        }
        return changed;
    }
}
