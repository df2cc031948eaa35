package io.carbide.store;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.Upkeep;
import io.carbide.engine.spi.UpkeepPlanner;
import io.carbide.engine.statement.StatementControl;
import io.carbide.state.storage.Location;
import io.carbide.store.manifest.Change;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.StorageProperties;
import io.carbide.store.table.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Gives up the versions and dropped tables whose time has passed, and deletes what only they held. The manifest says so
 * first, and a file then goes once no statement reads a version that holds it, here or on a read-only server, and no backup
 * is running.
 */
final class CleanUp implements UpkeepPlanner {
    /** For how long a file that no commit names, and no write is known to have made, is left alone. */
    static final Duration GRACE = Duration.ofDays(1);

    private static final Duration FIRST_SWEEP = Duration.ofMinutes(10);

    /** A sweep lists the whole table, so failing writes can keep it busy for only a small part of the time. */
    private static final int REST_PER_SWEEP = 50;

    private static final int SMALL_TABLE_FILES = 5000;

    private record LastSweep(Instant start, Duration length) {}

    /** They read every version of every table. */
    final Readers backups = new Readers();

    private final TableStore store;
    private final Instant started = Instant.now();

    /** By table id. */
    private final Map<String, LastSweep> sweeps = new ConcurrentHashMap<>();

    CleanUp(TableStore store) {
        this.store = store;
    }

    @Override
    public List<Upkeep> backgroundWork() {
        Instant now = Instant.now();
        return store.names.all().stream()
                .map(table -> new Upkeep("clean-up of " + table.current().identity(), () -> due(table, now)))
                .toList();
    }

    private Optional<Command> due(StoredTable table, Instant now) {
        boolean isUntidy =
                canBeSwept(table) && (isSweepDue(table, now) || (hasRested(table, now) && hasLeftovers(table)));
        if (!isUntidy && !hasExpired(table, now)) {
            return Optional.empty();
        }
        return Optional.of(context -> {
            run(table, context.control());
            if (isUntidy) {
                sweep(table, GRACE, context.control());
            }
            return Result.none();
        });
    }

    private static boolean canBeSwept(StoredTable table) {
        return (table.isLive() || table.drop().isPresent()) && table.released.isEmpty();
    }

    private boolean isSweepDue(StoredTable table, Instant now) {
        LastSweep last = sweeps.get(table.id);
        return now.isAfter(
                last == null ? started.plus(FIRST_SWEEP) : last.start().plus(GRACE));
    }

    private boolean hasRested(StoredTable table, Instant now) {
        LastSweep last = sweeps.get(table.id);
        return last == null || now.isAfter(last.start().plus(last.length().multipliedBy(REST_PER_SWEEP)));
    }

    /** Looks only after a start or a failed write. */
    private static boolean hasLeftovers(StoredTable table) {
        if (!table.writes.mayHaveLeftovers()) {
            return false;
        }
        table.writes.expectLeftovers(false);
        try {
            boolean hasAny = !table.writes.abandonedAt(table.writes.now()).isEmpty();
            if (hasAny) {
                table.writes.expectLeftovers(true);
            }
            return hasAny;
        } catch (IOException e) {
            table.writes.expectLeftovers(true);
            throw new UncheckedIOException(e);
        }
    }

    private boolean hasExpired(StoredTable table, Instant now) {
        return switch (table.stage()) {
            case NEW -> !store.names.isReserved(table.name());
            case LIVE ->
                table.oldestKept() > table.oldestListed()
                        || (table.oldestNeeded() > table.oldestHeld && !isBackingUp());
            case DROPPED -> table.keptUntil().filter(end -> !end.isAfter(now)).isPresent();
            case ERASED -> isUnread(table);
        };
    }

    private boolean isBackingUp() {
        return backups.oldest() < Long.MAX_VALUE;
    }

    private boolean isUnread(StoredTable table) {
        return table.readers.oldest() == Long.MAX_VALUE && !isBackingUp();
    }

    /** Does all that is due for a table and need not wait. A table that is still new must have no transaction. */
    void run(StoredTable table, StatementControl control) {
        store.commits.settle();
        if (table.stage() == StoredTable.Stage.NEW) {
            table.enter(StoredTable.Stage.ERASED, Optional.empty());
        } else if (table.stage() == StoredTable.Stage.DROPPED && hasExpired(table, Instant.now())) {
            eraseIfDropped(table, control);
        }
        inTurn(table, control, () -> {
            if (table.isLive()) {
                expireBefore(table, table.oldestKept());
                deleteUnused(table);
            } else if (table.stage() == StoredTable.Stage.ERASED) {
                table.export.catchUp(control);
                deleteIfUnread(table);
            }
        });
    }

    void erase(StoredTable table) {
        store.commits.run(
                table,
                last -> new Commits.Step(
                        new Change.Erase(table.id),
                        () -> store.names.withdraw(table, StoredTable.Stage.ERASED, Optional.empty())));
    }

    /** UNDROP holds the table alone, so it either has brought it back or will not. */
    void eraseIfDropped(StoredTable table, StatementControl control) {
        table.writers.enter(Writers.Mode.ALONE, table.name(), control);
        try {
            store.commits.settle();
            if (table.stage() == StoredTable.Stage.DROPPED) {
                erase(table);
            }
        } finally {
            table.writers.leave(Writers.Mode.ALONE);
        }
    }

    void expireBefore(StoredTable table, long version) {
        if (version > table.oldestListed()) {
            store.commits.run(
                    table,
                    current ->
                            new Commits.Step(new Change.Expire(table.id, version), () -> table.expireBefore(version)));
        }
    }

    private void deleteUnused(StoredTable table) {
        if (table.oldestNeeded() <= table.oldestHeld || isBackingUp()) {
            return;
        }
        long needed = oldestNeededAnywhere(table);
        if (needed <= table.oldestHeld) {
            return;
        }
        // A restore that the state database has lost may have brought them back.
        table.export.verify();
        List<DataFile> unused = store.records.unusedFrom(table.id, table.folder, needed);
        try {
            for (DataFile file : unused) {
                for (Location path : file.paths()) {
                    path.deleteFile();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete a file that " + table.name() + " no longer needs", e);
        }
        store.cache().forget(unused);
        table.past.invalidateAll();
        store.bookkeeping.forgetBefore(table.id, needed);
        table.oldestHeld = needed;
    }

    /** The others are asked last: one that starts after that finds the versions given up already. */
    private long oldestNeededAnywhere(StoredTable table) {
        long here = table.oldestNeeded();
        return Math.min(here, store.state().readOnlyServers().oldestHeld(table.id));
    }

    boolean isReadElsewhere(String table) {
        return store.state().readOnlyServers().oldestHeld(table) < Long.MAX_VALUE;
    }

    private void deleteIfUnread(StoredTable table) {
        if (isUnread(table)
                && store.names.withId(table.id).isPresent()
                && !(table.hasHadVersion() && isReadElsewhere(table.id))) {
            List<DataFile> history = store.records.retiredBetween(table.id, table.folder, 0, Long.MAX_VALUE);
            deleteTable(table.id, table.folder);
            store.cache()
                    .forget(Stream.concat(table.current().files().stream(), history.stream())
                            .toList());
            store.names.forget(table);
            sweeps.remove(table.id);
        }
    }

    void deleteTable(String id, TableFolder folder) {
        try {
            folder.root().delete();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete " + folder.root(), e);
        }
        store.bookkeeping.forgetTable(id);
    }

    /** Frees the space of a failed write before the failure is reported. A large table's is left to upkeep. */
    void sweepIfSmall(StoredTable table, Author author) {
        if (table.current().files().size() <= SMALL_TABLE_FILES) {
            Commits.followUp(
                    "Files of a failed write are still there", author, () -> sweep(table, GRACE, author.control()));
        }
    }

    /** Deletes the files that no commit names, and the notes that have expired. */
    void sweep(StoredTable table, Duration grace, StatementControl control) {
        inTurn(table, control, () -> {
            Instant now = Instant.now();
            if (canBeSwept(table)) {
                new Sweep(store, table).run(grace);
                store.bookkeeping.foldMarks(table.id, oldestNeededAnywhere(table));
                store.bookkeeping.forgetNotesUpTo(
                        table.id,
                        StorageProperties.labelRetention(table.current().definition())
                                .before(now));
            }
            sweeps.put(table.id, new LastSweep(now, Duration.between(now, Instant.now())));
        });
    }

    private static void inTurn(StoredTable table, StatementControl control, Runnable work) {
        if (!table.cleanUpTurn.tryAcquire()) {
            control.forNextStep().awaitWithoutSlot(table.name(), table.cleanUpTurn::acquire);
        }
        try {
            work.run();
        } finally {
            table.cleanUpTurn.release();
        }
    }
}
