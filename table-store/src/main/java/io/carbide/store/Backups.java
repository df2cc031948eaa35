package io.carbide.store;

import com.google.common.collect.Sets;
import io.carbide.engine.Engine;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.backup.BackupFolder;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.StoredTable.PinnedVersion;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code BACKUP TO 'folder'}: files, state and metastore at one moment. Commits wait only while each table's version is
 * pinned and a snapshot of the state database is begun. One that is under way is then in the copy as after a crash, and
 * the restore finishes or discards it.
 */
public record Backups(Engine engine, TableStore store) implements StatementParser {
    private static final Logger LOG = LoggerFactory.getLogger(Backups.class);

    /** Fills a warehouse and databases that have never been used. */
    public static void restore(Location backup, EngineConfig config) {
        new BackupFolder(backup).restoreInto(config, engine -> {
            for (StoredTable table : new TableStore(engine).storedTables()) {
                if (!table.folder.schema().exists()) {
                    throw ErrorCode.INVALID_FILE.error(
                            "Cannot restore the table %s; the log in %s has the reason",
                            table.current().name(), engine.folder().logs());
                }
            }
        });
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("BACKUP", "TO")) {
            return Optional.empty();
        }
        Location target = Location.of(tokens.string());
        tokens.expectEnd();
        return Optional.of(context -> backUp(target, context.control()));
    }

    Result backUp(Location target, StatementControl control) {
        List<PinnedVersion> tables = new ArrayList<>();
        try {
            claim(target);
            try {
                return write(new BackupFolder(target), tables, control);
            } catch (Exception e) {
                // The metastore throws checked exceptions that it does not declare.
                target.deleteQuietly();
                throw e;
            } finally {
                tables.forEach(pinned -> pinned.table().unpin(pinned.snapshot()));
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

    /** @param tables gets the versions that are pinned */
    private Result write(BackupFolder backup, List<PinnedVersion> tables, StatementControl control) throws IOException {
        store.storedTables().forEach(StoredTable::verify);
        engine.catalogLock().withExclusiveLock(control, () -> {
            backup.saveState(engine, fixState -> pinAll(fixState, tables));
            Set<TableName> names =
                    tables.stream().map(pinned -> pinned.snapshot().name()).collect(Collectors.toSet());
            backup.saveMetastore(
                    engine,
                    new BackupFolder.StoredTables(
                            (database, table) -> names.contains(new TableName(database, table)),
                            Metastore.ID_PROPERTY));
            backup.files().createFolders();
            for (Location entry : engine.warehouse().list()) {
                // Tables of other formats have no snapshots, so they are copied now.
                if (!BackupFolder.isLeftOut(entry) && !entry.name().endsWith(TableStore.FOLDER_SUFFIX)) {
                    control.checkCancelled();
                    entry.copyTo(backup.files().resolve(entry.name()));
                }
            }
        });
        for (PinnedVersion pinned : tables) {
            control.checkCancelled();
            TableFolder folder = pinned.table().folder;
            TableFolder copy =
                    new TableFolder(backup.files().resolve(folder.root().relativeTo(engine.warehouse())));
            pinned.status().writeTo(copy, pinned.snapshot().files());
            for (long partition : pinned.snapshot().partitions()) {
                copy(
                        pinned.snapshot().filesOf(partition),
                        folder.partition(partition),
                        copy.partition(partition),
                        control);
            }
        }
        backup.finish(engine);
        List<DataFile> files = tables.stream()
                .flatMap(pinned -> pinned.snapshot().files().stream())
                .toList();
        return Result.of(
                StructType.fromDDL("tables BIGINT, rows BIGINT, bytes BIGINT"),
                List.of(Expressions.row(
                                (long) tables.size(),
                                files.stream().mapToLong(DataFile::rows).sum(),
                                files.stream().mapToLong(DataFile::bytes).sum()))
                        .iterator());
    }

    private void pinAll(Runnable fixState, List<PinnedVersion> versions) {
        engine.state().requireLease();
        long start = System.nanoTime();
        store.withCommitsPaused(tables -> {
            fixState.run();
            tables.forEach(table -> versions.add(table.pinVersion()));
        });
        LOG.info(
                "A backup of {} tables held commits for {} ms",
                versions.size(),
                Duration.ofNanos(System.nanoTime() - start).toMillis());
    }

    private static void copy(List<DataFile> files, Location partition, Location target, StatementControl control)
            throws IOException {
        target.createFolders();
        Set<Location> required = files.stream()
                .flatMap(file -> Stream.of(file.path(), file.indexPath()))
                .collect(Collectors.toSet());
        Set<String> stems = TableFolder.stemsOf(files);
        for (Location file : Sets.union(required, Set.copyOf(partition.list()))) {
            control.checkCancelled();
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
