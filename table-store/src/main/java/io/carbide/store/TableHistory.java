package io.carbide.store;

import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.manifest.Change;
import io.carbide.store.manifest.Records;
import io.carbide.store.manifest.Version;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What tables keep beside their current rows, and the ways to get it back or be rid of it. */
public final class TableHistory {
    /** A table that can be brought back. */
    public record Dropped(String id, TableName name, String user) {}

    /**
     * What one table holds.
     *
     * @param droppedAt present, as is {@code keptUntil}, for one that can be brought back
     */
    public record Size(
            Snapshot current,
            long versions,
            Records.Held history,
            Optional<Instant> droppedAt,
            Optional<Instant> keptUntil) {
        /** What purging the table would free. */
        public long bytesBesideRows() {
            return history.bytes() + (droppedAt.isPresent() ? current.files().bytes() : 0);
        }
    }

    private final TableStore store;

    TableHistory(TableStore store) {
        this.store = store;
    }

    /** The versions up to a pinned one that can be read, newest first. */
    public List<Version> versions(Snapshot latest) {
        StoredTable table = tableOf(latest);
        return store.records.versions(table.id, Math.min(table.oldestKept(), latest.version())).stream()
                .filter(version -> version.number() <= latest.version())
                .toList();
    }

    private StoredTable tableOf(Snapshot pinned) {
        return store.names.withId(pinned.definition().id()).orElseThrow();
    }

    public Size sizeOf(Snapshot pinned) {
        return sizeOf(tableOf(pinned));
    }

    /** Of all tables, the dropped ones too. */
    public List<Size> sizes() {
        return store.names.all().stream()
                .filter(table -> table.isLive() || table.drop().isPresent())
                .sorted(Comparator.comparing(table -> table.name().toString()))
                .map(this::sizeOf)
                .toList();
    }

    private Size sizeOf(StoredTable table) {
        long oldest = table.oldestKept();
        Snapshot current = table.current();
        return new Size(
                current,
                current.version() - oldest + 1,
                store.records.history(table.id),
                table.drop().map(Change.Drop::at),
                table.keptUntil());
    }

    /** The dropped tables of a name that can still be brought back, the last one first. */
    public List<Dropped> dropped(TableName name) {
        store.commits.settle();
        return store.names.dropped(name).stream()
                .flatMap(table -> droppedOf(table).stream())
                .toList();
    }

    private static Optional<Dropped> droppedOf(StoredTable table) {
        return table.drop().map(drop -> new Dropped(table.id, table.name(), drop.user()));
    }

    /** Whether the table with this id is live, or could be brought back. */
    public boolean isKept(String id) {
        return store.names
                .withId(id)
                .filter(table -> table.stage() != StoredTable.Stage.ERASED)
                .isPresent();
    }

    /** The last version of the table with this id, even if it is dropped. It is not pinned. */
    public Optional<Snapshot> lastOf(String id) {
        return store.names
                .withId(id)
                .filter(table -> table.stage() != StoredTable.Stage.ERASED)
                .map(StoredTable::current);
    }

    /** Whether the table with this id is dropped, and has not been erased yet. */
    public boolean isDropped(String id) {
        return store.names.withId(id).flatMap(StoredTable::drop).isPresent();
    }

    public void undrop(Dropped dropped, Author author) {
        TableName name = dropped.name();
        StatementControl control = author.control();
        StoredTable table = store.names.withId(dropped.id()).orElseThrow(() -> noneDropped(name));
        table.writers.enter(Writers.Mode.ALONE, name, control);
        try {
            List<Runnable> releases = new ArrayList<>();
            try {
                releases.add(store.names.reserve(name, control));
                Summary.of(table.current().definition())
                        .forEach(summary -> releases.add(reserveFor(summary, name, control)));
                if (table.drop().isEmpty()) {
                    throw noneDropped(name);
                }
                store.commits.run(
                        table, last -> new Commits.Step(new Change.Prepare(table.id, table.folder, name), () -> {}));
                table.export.claim(table.current().definition(), control);
                control.beginChange();
                store.commits.run(
                        table,
                        last -> new Commits.Step(new Change.Undrop(table.id), () -> store.names.register(table, name)));
                control.markCommitted();
                store.followUp(table, author);
            } finally {
                releases.forEach(Runnable::run);
            }
        } finally {
            table.writers.leave(Writers.Mode.ALONE);
        }
    }

    private Runnable reserveFor(Summary summary, TableName table, StatementControl control) {
        if (store.isTaken(summary.fullName())
                || store.summarizedBy(summary.fullName()).isPresent()) {
            throw ErrorCode.ALREADY_EXISTS.error(
                    "%s would bring back its materialized view %s, whose name is taken. Rename or drop what has that name",
                    table, summary.fullName());
        }
        return store.names.reserve(summary.fullName(), control);
    }

    public static CarbideException noneDropped(TableName name) {
        return ErrorCode.TABLE_NOT_FOUND.error(
                "There is no dropped table %s to bring back. One is kept for its VERSION_RETENTION, unless it was purged",
                name);
    }

    /**
     * Erases a table's earlier versions, and waits until their files are gone. The caller must hold no pin on the table.
     */
    public void eraseVersions(TableName name, StatementControl control) {
        StoredTable table = store.names.findSettled(name).orElseThrow(() -> store.names.notFound(name));
        long current = table.current().version();
        store.cleanUp.expireBefore(table, current);
        table.readers.awaitNoneBefore(current, "the readers of " + name, control);
        while (table.isLive() && table.oldestHeld < current) {
            awaitOthers(table, current, control);
            store.cleanUp.run(table, control);
        }
        store.cleanUp.sweep(table, Duration.ZERO, control);
    }

    /**
     * Takes dropped tables of a name away for good, with the results that were read from them.
     *
     * @param waits whether to wait for their last readers, so that their files are gone afterwards. Otherwise upkeep deletes them
     */
    public void eraseDropped(TableName name, Predicate<Dropped> isMeant, boolean waits, StatementControl control) {
        store.commits.settle();
        List<StoredTable> tables = store.names.all().stream()
                .filter(table -> table.name().equals(name))
                .filter(table ->
                        droppedOf(table).filter(isMeant).isPresent() || table.stage() == StoredTable.Stage.ERASED)
                .toList();
        for (StoredTable table : tables) {
            store.cleanUp.eraseIfDropped(table, control);
            if (table.stage() != StoredTable.Stage.ERASED) {
                continue;
            }
            store.purgeResults(RetainedResults.Source.after(table.current()), control);
            while (waits && store.names.withId(table.id).isPresent()) {
                table.readers.awaitNoneBefore(Long.MAX_VALUE, "the readers of " + name, control);
                awaitOthers(table, Long.MAX_VALUE, control);
                store.cleanUp.run(table, control);
            }
        }
    }

    /** Waits for those that read earlier versions without a pin. */
    private void awaitOthers(StoredTable table, long version, StatementControl control) {
        control.checkCancelled();
        if (table.hasHadVersion()) {
            store.state().readOnlyServers().awaitNoneBefore(table.id, version, TableStore.waitingThrough(control));
        }
        store.cleanUp.backups.awaitNoneBefore(Long.MAX_VALUE, "a backup", control);
    }
}
