package io.carbide.store;

import io.carbide.engine.Engine;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.backup.BackupFolder;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.database.WarehouseId;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.state.storage.ObjectStoreFailure;
import io.carbide.store.file.Flaw;
import io.carbide.store.manifest.Bookkeeping;
import io.carbide.store.manifest.Records;
import io.carbide.store.remote.SideBySide;
import io.carbide.store.scan.SessionTables;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code BACKUP TO 'folder'}: files, state and metastore at one moment, which is that of one transaction on the state
 * database. No commit waits for it, and no file is deleted until it ends. Each file is checked as it is copied.
 */
public record Backups(Engine engine, TableStore store) implements StatementParser {
    private static final Logger LOG = LoggerFactory.getLogger(Backups.class);
    private static final int COPIED_AT_ONCE = 8;

    /** Fills a warehouse and databases that have never been used. */
    public static void restore(Location backup, EngineConfig config) {
        new BackupFolder(backup).restoreInto(config, engine -> {
            // A backup holds no export, whatever its records say.
            new Bookkeeping(engine.state()).forgetExports();
            for (StoredTable table : new TableStore(engine, List.of()).names.live()) {
                if (table.released.isEmpty() && table.export.isBehind()) {
                    throw ErrorCode.INVALID_FILE.error(
                            "Cannot restore the table %s; the log in %s has the reason",
                            table.name(), engine.folder().logs());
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
        return Optional.of(context -> backUp(target, context.control(), context::warn));
    }

    Result backUp(Location target, StatementControl control, Consumer<String> warn) {
        try {
            claim(target);
            store.cleanUp.backups.add(0);
            try {
                return write(new BackupFolder(target), control, warn);
            } catch (Exception e) {
                // The metastore throws checked exceptions that it does not declare.
                target.deleteQuietly();
                throw e;
            } finally {
                store.cleanUp.backups.remove(0);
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

    private Result write(BackupFolder backup, StatementControl control, Consumer<String> warn) throws IOException {
        engine.state().requireLease();
        List<Records.Kept> tables = new ArrayList<>();
        List<StoredTable> unopened = store.names.all().stream()
                .filter(table -> table.released.isPresent())
                .toList();
        engine.catalogLock().withExclusiveLock(control, () -> {
            backup.saveState(
                    engine,
                    moment -> tables.addAll(
                            Records.keptIn(moment, engine.warehouse()).values()));
            saveOtherFormats(backup, tables, control);
        });
        for (StoredTable table : unopened) {
            warn.accept("The table " + table.name() + " cannot be opened, so its folder was copied unchecked");
            if (table.folder.root().exists()) {
                table.folder.root().copyTo(copyOf(table.folder.root(), backup));
            }
        }
        for (Records.Kept table : tables) {
            copy(table, backup, control, warn);
        }
        // Files that were missing because the storage had gone must not pass for damage.
        new WarehouseId(engine.warehouse(), engine.state()).probe();
        backup.finish(engine);

        List<Records.Kept> live =
                tables.stream().filter(table -> !table.isDropped()).toList();
        FileSet files =
                FileSet.of(live.stream().flatMap(table -> table.live().stream()).toList());
        return Result.table("tables BIGINT, rows BIGINT, bytes BIGINT")
                .row((long) live.size(), files.rows(), files.bytes())
                .build();
    }

    private void saveOtherFormats(BackupFolder backup, List<Records.Kept> tables, StatementControl control)
            throws IOException {
        Set<TableName> names = tables.stream()
                .filter(table -> !table.isDropped())
                .map(Records.Kept::name)
                .collect(Collectors.toSet());
        backup.saveMetastore(
                engine,
                new BackupFolder.StoredTables(
                        (database, table) -> names.contains(new TableName(database, table)),
                        SessionTables.ID_PROPERTY));
        backup.files().createFolders();
        for (Location entry : engine.warehouse().list()) {
            // Tables of other formats have no snapshots, so they are copied now.
            if (!BackupFolder.isLeftOut(entry) && !entry.name().endsWith(TableStore.FOLDER_SUFFIX)) {
                control.checkCancelled();
                entry.copyTo(copyOf(entry, backup));
            }
        }
    }

    private Location copyOf(Location original, BackupFolder backup) {
        return backup.files().resolve(original.relativeTo(engine.warehouse()));
    }

    /** A damaged file is copied as it is, so the restored table is refused as this one is, and can be repaired. */
    private void copy(Records.Kept table, BackupFolder backup, StatementControl control, Consumer<String> warn)
            throws IOException {
        List<Flaw> flaws = Collections.synchronizedList(new ArrayList<>());
        for (FileSet.Group partition : FileSet.of(table.all()).groups()) {
            DataFile first = partition.files().get(0);
            TableFolder folder = new TableFolder(copyOf(first.folder().root(), backup));
            Location target = folder.partition(first.partition());
            target.prepareFolder();
            boolean isFar = target.isObjectStore() || first.path().isObjectStore();
            SideBySide.run(partition.files(), isFar ? COPIED_AT_ONCE : 1, file -> {
                control.checkCancelled();
                for (Location path : file.paths()) {
                    copyIfReadable(path, target.resolve(path.name()), file);
                }
                flaws.addAll(flawsOfCopy(file, file.copiedTo(folder)));
            });
            target.sync();
        }
        flaws.forEach(flaw -> LOG.error("{}, and so it is in the backup", flaw.describe(table.name())));
        Set<DataFile> live = flaws.isEmpty() ? Set.of() : copiesOf(table.live(), backup);
        flaws.stream()
                .max(Comparator.comparing(flaw -> live.contains(flaw.file())))
                .ifPresent(flaw -> warn.accept("%s, and so it is in the backup. Damaged files of this table: %d. %s"
                        .formatted(
                                flaw.describe(table.name()),
                                flaws.size(),
                                live.contains(flaw.file())
                                        ? "Run CHECK TABLE " + table.name()
                                        : "Only earlier versions hold them")));
    }

    private Set<DataFile> copiesOf(List<DataFile> files, BackupFolder backup) {
        return files.stream()
                .map(file -> file.copiedTo(new TableFolder(copyOf(file.folder().root(), backup))))
                .collect(Collectors.toSet());
    }

    /** The check of the copy reports a file that could not be read. */
    private static void copyIfReadable(Location file, Location copy, DataFile original) throws IOException {
        try {
            file.copyTo(copy);
        } catch (IOException e) {
            if (e instanceof ObjectStoreFailure
                    || Flaw.findIn(original).stream()
                            .noneMatch(flaw -> flaw.path().equals(file))) {
                throw e;
            }
            copy.deleteQuietly();
        }
    }

    /** Reads the copy back. A side file that went meanwhile is no damage: a restored table builds it again. */
    private static List<Flaw> flawsOfCopy(DataFile original, DataFile copy) throws IOException {
        List<Flaw> flaws = Flaw.findIn(copy).stream()
                .filter(flaw -> flaw.part() != Flaw.Part.SIDE || flaw.path().exists())
                .toList();
        if (!flaws.isEmpty() && Flaw.findIn(original).isEmpty()) {
            throw new IOException("The copy of " + flaws.get(0).shortPath() + " "
                    + flaws.get(0).problem());
        }
        return flaws;
    }
}
