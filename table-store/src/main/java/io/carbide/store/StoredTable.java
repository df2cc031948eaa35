package io.carbide.store;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.statement.StatementControl;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import io.carbide.store.file.FileCache;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableDefinition;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table's moving parts: its current snapshot, who still reads older ones, and its write lock. */
final class StoredTable {
    private static final Logger LOG = LoggerFactory.getLogger(StoredTable.class);

    /** Something to delete once no statement reads a version before this one. */
    private record Garbage(long version, Deletion deletion) {}

    /** A version with its status file. Its data files stay until it is unpinned. */
    record PinnedVersion(StoredTable table, Snapshot snapshot, TableStatus status) {}

    @FunctionalInterface
    interface Deletion {
        void run() throws IOException;
    }

    final TableFolder folder;
    final Semaphore writeLock = new Semaphore(1, true);
    /** What the schema file and the metastore show. Guarded by the write lock. */
    TableDefinition exported;

    private final SortedMap<Long, Integer> readers = new TreeMap<>();
    private final Deque<Garbage> garbage = new ArrayDeque<>();
    private volatile Snapshot current;
    private String checksum;
    private @Nullable TableStatus status;
    /** Tells cheaply that the status file has not been touched. */
    private Location.@Nullable Status stamp;

    private boolean isDropped;
    /** One thread deletes at a time, in order, so that waiting for a deletion waits for those before it. */
    private boolean isCollecting;

    /** The files are not read until {@link #verify} has found the status file to have the checksum. */
    StoredTable(TableFolder folder, TableDefinition definition, long version, String checksum, FileCache cache) {
        this.folder = folder;
        this.exported = definition;
        this.current = new Snapshot(definition, version, List.of(), cache);
        this.checksum = checksum;
        this.status = version == 0 ? TableStatus.EMPTY : null;
    }

    Snapshot current() {
        return current;
    }

    synchronized Optional<Snapshot> pin() {
        if (isDropped) {
            return Optional.empty();
        }
        verify();
        readers.merge(current.version(), 1, Integer::sum);
        return Optional.of(current);
    }

    /** Pins what the last {@link #verify} and the commits since have left, and reads nothing. */
    synchronized PinnedVersion pinVersion() {
        readers.merge(current.version(), 1, Integer::sum);
        return new PinnedVersion(this, current, requireNonNull(status));
    }

    void unpin(Snapshot snapshot) {
        synchronized (this) {
            readers.computeIfPresent(snapshot.version(), (version, count) -> count == 1 ? null : count - 1);
        }
        collectGarbage();
    }

    /** Refuses to go on if anything but Carbide has committed to the table. */
    synchronized TableStatus verify() {
        try {
            if (status == null
                    || (current.version() > 0 && !folder.status().status().equals(stamp))) {
                Location.Status seen = folder.status().status();
                byte[] bytes = folder.status().read();
                if (!TableStatus.checksumOf(bytes).equals(checksum)) {
                    throw changedOutside();
                }
                if (status == null) {
                    TableStatus read = TableStatus.parse(bytes);
                    current = new Snapshot(
                            current.definition(), current.version(), read.readFiles(folder), current.cache());
                    folder.deleteOrphanFiles(read, current.files());
                    status = read;
                }
                stamp = seen;
            }
            return status;
        } catch (NoSuchFileException e) {
            throw changedOutside();
        } catch (IOException e) {
            throw new CarbideException(
                    ErrorCode.UNAVAILABLE,
                    "Cannot read the status of table " + current.name() + ": " + e.getMessage(),
                    null,
                    e);
        }
    }

    private CarbideException changedOutside() {
        return ErrorCode.TABLE_CHANGED_OUTSIDE.error(
                "Table %s was changed by something other than Carbide. Restore its folder %s, or drop the table",
                current.name(), folder.root());
    }

    /** The commit point: one rename of the status file. Statements pin the old snapshot before it and the new after. */
    synchronized void publish(Snapshot next, TableStatus nextStatus, String nextChecksum, Location preparedStatus)
            throws IOException {
        verify();
        preparedStatus.moveTo(folder.status());
        current = next;
        status = nextStatus;
        checksum = nextChecksum;
        stamp = null;
    }

    /** Publishes a commit that changes no file, whose commit point is its record in the state database. */
    synchronized void publish(Snapshot next) {
        current = next;
    }

    synchronized void markDropped() {
        isDropped = true;
    }

    /** Deletes as soon as no statement reads a version before the given one, which may be now. */
    void deleteWhenUnread(long version, Deletion deletion) {
        synchronized (this) {
            garbage.add(new Garbage(version, deletion));
        }
        collectGarbage();
    }

    /** Waits until every statement that reads a version before the given one has ended. */
    void awaitReadersBefore(long version, StatementControl control) {
        CountDownLatch unread = new CountDownLatch(1);
        deleteWhenUnread(version, unread::countDown);
        if (unread.getCount() > 0) {
            control.awaitWithoutSlot("the readers of " + current.name(), unread::await);
        }
    }

    private void collectGarbage() {
        for (Garbage next = takeGarbage(); next != null; next = takeGarbage()) {
            try {
                next.deletion().run();
            } catch (IOException | RuntimeException e) {
                LOG.warn("Cannot delete superseded files of {}; the next start will", current.name(), e);
            } finally {
                synchronized (this) {
                    isCollecting = false;
                }
            }
        }
    }

    private synchronized @Nullable Garbage takeGarbage() {
        Garbage first = garbage.peek();
        if (isCollecting || first == null || (!readers.isEmpty() && readers.firstKey() < first.version())) {
            return null;
        }
        isCollecting = true;
        return garbage.remove();
    }
}
