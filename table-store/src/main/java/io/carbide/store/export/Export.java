package io.carbide.store.export;

import com.google.common.collect.Sets;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.file.CarbonSchema;
import io.carbide.store.manifest.Bookkeeping;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.StorageProperties;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.commons.lang3.function.FailableSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows one table to stock CarbonData: its entry and partitions in the metastore, its schema file and its status. All of it
 * follows from the manifest and is written after the commit, so it may be behind but never shows what was not committed.
 * Each step can be repeated.
 */
public final class Export {
    /** What there is to show. */
    public interface Subject {
        Snapshot current();

        /** False for a table that has not been created yet, or has been dropped. */
        boolean isLive();
    }

    private final String id;
    private final TableFolder folder;
    private final Subject table;
    private final Metastore metastore;
    private final Bookkeeping bookkeeping;
    private final StatusFile status;
    private final RecentCheck verified = new RecentCheck(this::verify);
    private final Semaphore turn = new Semaphore(1, true);

    /** The name that the metastore may have for the table. */
    private volatile Optional<TableName> entry;

    /** What the metastore and the files show; null if that is not known. */
    private volatile @Nullable Snapshot shown;

    /** Whether the metastore's entry may lack {@link MisreadColumns}. */
    private boolean mayLackColumns;

    /** The version that the latest restore makes. */
    private volatile long restored;

    /** Whether the status file has gone, or been put back to an earlier one. */
    private volatile boolean isStatusLost;

    /** @param version that the last export is known to have finished */
    public Export(
            TableFolder folder,
            Subject table,
            Optional<TableName> entry,
            long version,
            Metastore metastore,
            Bookkeeping bookkeeping) {
        Snapshot current = table.current();
        this.id = current.definition().id();
        this.folder = folder;
        this.table = table;
        this.entry = entry;
        this.metastore = metastore;
        this.bookkeeping = bookkeeping;
        this.status = new StatusFile(folder, id);
        this.shown = entry.equals(Optional.of(current.name())) && version == current.version() ? current : null;
        this.mayLackColumns =
                current.files().stream().anyMatch(file -> !file.marks().isEmpty());
    }

    /** Takes a status file of format 61 for Carbide's own, if its SHA-256 is one of these. */
    public void trust(Set<String> checksums) {
        status.trust(checksums);
    }

    /** Call it before a commit that brings files back. */
    public void expectRestoreAfter(long version) {
        restored = version + 1;
    }

    public Optional<TableName> entry() {
        return entry;
    }

    public boolean isBehind() {
        return table.isLive() ? isStatusLost || !table.current().equals(shown) : entry.isPresent();
    }

    /** Like {@link #verify} for a statement that only reads, which on an object store goes by a recent result. */
    public void verifyForReading() {
        if (folder.root().isObjectStore()) {
            verified.require();
        } else {
            verify();
        }
    }

    /** Refuses to go on if anything but Carbide has committed to the table. It takes no lock. */
    public void verify() {
        Snapshot current = table.current();
        if (!StorageProperties.isExported(current.definition())) {
            return;
        }
        StatusFile.Finding finding;
        try {
            finding = status.examine(() -> table.current().version());
        } catch (IOException e) {
            throw new CarbideException(
                    ErrorCode.UNAVAILABLE,
                    "Cannot read the status of table " + current.name() + ": " + e.getMessage(),
                    null,
                    e);
        }
        switch (finding) {
            case SOUND -> {}
            case BEHIND -> {
                // Otherwise the export of the latest commit is still to come.
                if (table.current().equals(shown)) {
                    isStatusLost = true;
                }
            }
            case MISSING -> isStatusLost = true;
            case FOREIGN ->
                throw ErrorCode.TABLE_CHANGED_OUTSIDE.error(
                        "Table %s was changed by something other than Carbide. Restore its folder %s, drop the table,"
                                + " or discard that change with CHECK TABLE %s REPAIR",
                        current.name(), folder.root(), current.name());
            case AHEAD ->
                throw ErrorCode.TABLE_CHANGED_OUTSIDE.error(
                        "The folder of table %s shows commits that the state database lacks, as after a failover to a replica that was"
                                + " behind. Bring back the newer database, or give those commits up with CHECK TABLE %s REPAIR",
                        current.name(), current.name());
        }
    }

    /** Takes the name in the metastore for a table that is about to be live. It has no schema file, so nothing can read it. */
    public void claim(TableDefinition definition, StatementControl control) {
        inTurn(control, () -> {
            entry = Optional.of(definition.name());
            folder.schema().deleteFile();
            status.forget();
            metastore.create(definition, folder);
            shown = new Snapshot(definition, 0, List.of(), table.current().cache());
            return definition;
        });
    }

    /** Shows the table as it is now. Commits that came together may share one run. */
    public void catchUp(StatementControl control) {
        inTurn(control, () -> {
            if (!isBehind()) {
                return table;
            }
            if (table.isLive()) {
                verify();
                show(table.current(), false);
            } else {
                entry.ifPresent(name -> metastore.drop(name, id));
                shown = null;
                bookkeeping.exported(id, Optional.empty(), 0);
                entry = Optional.empty();
            }
            return table;
        });
    }

    /**
     * Makes all of it anew, whatever is there.
     *
     * @param lost files that are about to leave the table. One with marks is left out, since its index may be unreadable
     */
    public void rewrite(List<DataFile> lost, StatementControl control) {
        inTurn(control, () -> {
            shown = null;
            Snapshot current = table.current();
            List<DataFile> leftOut =
                    lost.stream().filter(file -> !file.marks().isEmpty()).toList();
            show(
                    new Snapshot(
                            current.definition(),
                            current.version(),
                            current.files().with(List.of(), leftOut),
                            current.cache()),
                    true);
            if (!leftOut.isEmpty()) {
                shown = null;
            }
            return table;
        });
    }

    private void show(Snapshot next, boolean overwrites) throws IOException {
        Snapshot before = shown;
        shown = null;
        if (isStatusLost || before == null) {
            status.expectStrays();
        }
        if (isStatusLost) {
            isStatusLost = false;
            status.forget();
        }
        TableName name = next.name();
        entry.filter(old -> !old.equals(name)).ifPresent(old -> metastore.rename(old, name, id));
        entry = Optional.of(name);
        TableDefinition definition = MisreadColumns.leftOutOf(next);
        if (before == null || mayLackColumns || !Metastore.looksAlike(before.definition(), definition)) {
            metastore.ensure(definition, folder);
        }
        mayLackColumns =
                definition.columns().size() < next.definition().columns().size();
        Set<Long> had = before == null ? metastore.partitionsOf(name) : partitionsShownOf(before);
        Set<Long> has = partitionsShownOf(next);
        // First, or a stock reader would miss the rows of new partitions.
        metastore.addPartitions(name, folder, Sets.difference(has, had));
        if (StorageProperties.isExported(next.definition())) {
            writeFiles(next, definition, overwrites);
        } else if (before == null || StorageProperties.isExported(before.definition())) {
            // Without a schema a stock reader fails, where it would otherwise give stale rows.
            folder.metadata().delete();
            status.forget();
        }
        metastore.dropPartitions(name, Sets.difference(had, has));
        bookkeeping.exported(id, entry, next.version());
        shown = next;
    }

    private static Set<Long> partitionsShownOf(Snapshot snapshot) {
        return StorageProperties.isExported(snapshot.definition())
                ? snapshot.files().partitions()
                : Set.of();
    }

    private void writeFiles(Snapshot next, TableDefinition definition, boolean overwrites) throws IOException {
        if (!folder.root().isObjectStore()) {
            // Fails on storage that is not mounted, where nothing must be made.
            folder.root().parent().parent().status();
        }
        byte[] schema = CarbonSchema.toBytes(definition, folder.root());
        boolean isNewSchema = StatusFile.flawOf(folder.schema(), schema).isPresent();
        if (isNewSchema) {
            // No reader may pair one version's files with another's columns.
            folder.schema().deleteFile();
        }
        Set<Long> former = overwrites || status.mayBeBefore(restored) ? bookkeeping.formerSegments(id) : Set.of();
        if (overwrites) {
            status.overwrite(next, former);
        } else {
            status.write(next, former);
        }
        if (isNewSchema) {
            folder.schema().replace(schema);
        }
    }

    /** What is wrong with each of the export's files. */
    public Map<Location, String> flaws(StatementControl control) {
        return inTurn(control, () -> {
            // A commit that has yet to be exported is no damage.
            Snapshot expected = Objects.requireNonNullElseGet(shown, table::current);
            Map<Location, String> flaws = new LinkedHashMap<>();
            if (StorageProperties.isExported(expected.definition())) {
                flaws.putAll(status.flawsFor(expected));
                flawOfSchema(expected).ifPresent(problem -> flaws.put(folder.schema(), problem));
            }
            return flaws;
        });
    }

    private Optional<String> flawOfSchema(Snapshot expected) throws IOException {
        TableDefinition definition;
        try {
            definition = MisreadColumns.leftOutOf(expected);
        } catch (CarbideException damaged) {
            // The check of the data files reports it.
            return Optional.empty();
        }
        return StatusFile.flawOf(folder.schema(), CarbonSchema.toBytes(definition, folder.root()));
    }

    private <T> T inTurn(StatementControl control, FailableSupplier<T, IOException> work) {
        if (!turn.tryAcquire()) {
            control.forNextStep().awaitWithoutSlot(table.current().name(), turn::acquire);
        }
        try {
            return work.get();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot export table " + table.current().name(), e);
        } finally {
            turn.release();
        }
    }
}
