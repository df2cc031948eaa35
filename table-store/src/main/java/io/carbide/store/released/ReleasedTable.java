package io.carbide.store.released;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.manifest.Change;
import io.carbide.store.manifest.Note;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table as format 61 left it. There the commit point was a rename of {@code tablestatus}, and the state database held an
 * intent with the checksum of the next one. Its records stay until the manifest and the export have taken over, so a crash
 * at any step of the move only repeats that step.
 *
 * @param intents oldest first; there is at least one
 */
public record ReleasedTable(String id, TableFolder folder, List<Intent> intents, StateDatabase state) {
    /** @param isFinished whether it is known to have been committed */
    public record Intent(long version, TableDefinition definition, String checksum, boolean isFinished) {}

    public static Optional<ReleasedTable> find(String id, TableFolder folder, StateDatabase state) {
        List<Intent> intents = state.read(handle -> handle.select(
                        "SELECT version, definition, status_checksum, finished FROM table_version WHERE table_id = ? ORDER BY version",
                        id)
                .map((row, context) -> new Intent(
                        row.getLong(1),
                        Json.read(row.getString(2), TableDefinition.class),
                        row.getString(3),
                        row.getBoolean(4)))
                .list());
        return intents.isEmpty() ? Optional.empty() : Optional.of(new ReleasedTable(id, folder, intents, state));
    }

    /** The metastore has one of these names, if any. */
    public List<TableName> names() {
        return intents.stream()
                .map(intent -> intent.definition().name())
                .distinct()
                .toList();
    }

    public Intent last() {
        return intents.get(intents.size() - 1);
    }

    public Set<String> checksums() {
        return intents.stream().map(Intent::checksum).collect(Collectors.toSet());
    }

    /** The table's first version in the manifest; empty if its creation was never committed. */
    public Optional<Change.NewVersion> read() {
        try {
            // After this, no commit that a frozen server of that release had prepared can take place.
            for (Location file : folder.metadata().list()) {
                if (file.isUnfinished()) {
                    file.delete();
                }
            }
            byte[] status;
            try {
                status = folder.status().read();
            } catch (NoSuchFileException missing) {
                if (intents.size() == 1 && last().version() == 1 && !last().isFinished()) {
                    return Optional.empty();
                }
                throw changedOutside();
            }
            return Optional.of(
                    versionOf(committed(status), new ReleasedFiles(folder).namedBy(new String(status, UTF_8))));
        } catch (IOException e) {
            throw new CarbideException(
                    ErrorCode.UNAVAILABLE,
                    "Cannot read the files of table " + last().definition().name() + ": " + e.getMessage(),
                    null,
                    e);
        }
    }

    /** A commit that changed no file has the checksum of the one before, and took place with its intent. */
    private Intent committed(byte[] status) {
        String checksum = Hashing.sha256().hashBytes(status).toString();
        if (last().checksum().equals(checksum)) {
            return last();
        }
        if (intents.size() > 1
                && !last().isFinished()
                && intents.get(intents.size() - 2).checksum().equals(checksum)) {
            return intents.get(intents.size() - 2);
        }
        throw changedOutside();
    }

    private CarbideException changedOutside() {
        return ErrorCode.TABLE_CHANGED_OUTSIDE.error(
                "Table %s was changed by something other than Carbide. Restore its folder %s, or drop the table",
                last().definition().name(), folder.root());
    }

    private Change.NewVersion versionOf(Intent intent, List<DataFile> files) {
        List<Note> notes = state.read(handle -> handle.select(
                        "SELECT kind, note_key, payload, committed_at FROM commit_note WHERE table_id = ? AND version <= ?",
                        id,
                        intent.version())
                .map((row, context) -> new Note(
                        row.getString(1), row.getString(2), row.getString(3), Instant.ofEpochMilli(row.getLong(4))))
                .list());
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        return new Change.NewVersion(
                id,
                new Version(intent.version(), now, Version.Kind.UPGRADE, "", FileSet.rowsOf(files), 0),
                Optional.of(intent.definition()),
                files,
                List.of(),
                List.of(),
                List.of(),
                notes,
                OptionalLong.empty());
    }

    /** Deletes what only format 61 needed. */
    public void forget() {
        folder.root().resolve("staging").deleteQuietly();
        state.writeLazily(handle -> {
            handle.execute("DELETE FROM table_version WHERE table_id = ?", id);
            handle.execute("DELETE FROM commit_note WHERE table_id = ?", id);
        });
    }
}
