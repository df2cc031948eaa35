package io.carbide.store;

import com.google.common.collect.Sets;
import io.carbide.engine.BackupFolder;
import io.carbide.engine.CarbideException;
import io.carbide.engine.Engine;
import io.carbide.engine.ErrorCode;
import io.carbide.engine.Expressions;
import io.carbide.engine.sql.Cancellation;
import io.carbide.engine.sql.Command;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.Statements;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.storage.Location;
import io.carbide.store.table.DataFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** {@code BACKUP TO 'folder'}: files, state and metastore at one point. Writes wait only while that point is recorded. */
public record Backups(Engine engine, TableStore store) implements Statements {
    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("BACKUP", "TO")) {
            return Optional.empty();
        }
        Location target = Location.of(tokens.string());
        tokens.expectEnd();
        return Optional.of(context -> backUp(target, Pins.of(context)));
    }

    private Result backUp(Location target, Pins pins) {
        try {
            claim(target);
            try {
                return write(new BackupFolder(target), pins);
            } catch (IOException | RuntimeException e) {
                target.deleteQuietly();
                throw e;
            }
        } catch (IOException e) {
            throw new CarbideException(
                    ErrorCode.INVALID_FILE, "Cannot write a backup to " + target + ": " + e, null, e);
        }
    }

    /** One at a time, or a backup that fails could delete another's folder. */
    private synchronized void claim(Location target) throws IOException {
        if (target.isInside(engine.warehouse())
                || target.isInside(Location.of(engine.folder().root()))) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "A backup must lie outside the data folder and the warehouse, and %s does not", target);
        }
        if (target.exists()) {
            throw ErrorCode.ALREADY_EXISTS.error("%s already exists; a backup makes a new folder", target);
        }
        target.createFolders();
    }

    private Result write(BackupFolder backup, Pins pins) throws IOException {
        Map<Snapshot, TableFolder> tables = new LinkedHashMap<>();
        engine.changes().whileShut(() -> {
            backup.saveRecords(engine);
            backup.files().createFolders();
            for (Location entry : engine.warehouse().list()) {
                // Tables of other formats have no snapshots, so they are copied now.
                if (!BackupFolder.isLeftOut(entry) && !entry.name().endsWith(TableStore.FOLDER_SUFFIX)) {
                    entry.copyTo(backup.files().resolve(entry.name()));
                }
            }
            for (Snapshot table : store.tables()) {
                TableFolder folder = store.find(table.name()).orElseThrow().folder;
                tables.put(pins.get(table.name()), folder);
                folder.metadata().copyTo(copyOf(folder.metadata(), backup));
            }
        });
        for (Map.Entry<Snapshot, TableFolder> table : tables.entrySet()) {
            for (long partition : table.getKey().partitions()) {
                Location folder = table.getValue().partition(partition);
                copy(table.getKey().filesOf(partition), folder, copyOf(folder, backup));
            }
        }
        backup.finish(engine);
        List<DataFile> files = tables.keySet().stream()
                .flatMap(table -> table.files().stream())
                .toList();
        return Result.of(
                StructType.fromDDL("tables BIGINT, rows BIGINT, bytes BIGINT"),
                List.of(Expressions.row(
                                (long) tables.size(),
                                files.stream().mapToLong(DataFile::rows).sum(),
                                files.stream().mapToLong(DataFile::bytes).sum()))
                        .iterator());
    }

    private Location copyOf(Location original, BackupFolder backup) {
        return backup.files().resolve(original.relativeTo(engine.warehouse()));
    }

    private static void copy(List<DataFile> files, Location partition, Location target) throws IOException {
        target.createFolders();
        Set<Location> required = files.stream()
                .flatMap(file -> Stream.of(file.path(), file.indexPath()))
                .collect(Collectors.toSet());
        Set<String> stems = TableFolder.stemsOf(files);
        for (Location file : Sets.union(required, Set.copyOf(partition.list()))) {
            Cancellation.check();
            try {
                if (stems.contains(DataFile.stemOf(file)) && !file.isUnfinished()) {
                    file.copyTo(target.resolve(file.name()));
                }
            } catch (NoSuchFileException e) {
                // An index dropped meanwhile takes its side files, and readers do without them.
                if (required.contains(file)) {
                    throw e;
                }
            }
        }
        target.sync();
    }
}
