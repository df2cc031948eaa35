package io.carbide.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.export.Export;
import io.carbide.store.export.Metastore;
import io.carbide.store.file.FileCache;
import io.carbide.store.manifest.Bookkeeping;
import io.carbide.store.manifest.Change;
import io.carbide.store.manifest.Manifest;
import io.carbide.store.released.ReleasedTable;
import io.carbide.store.snapshot.AsOf;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Age;
import io.carbide.store.table.StorageProperties;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** One table's moving parts: its current snapshot, its kept versions, and who reads and writes it. It does no I/O. */
final class StoredTable implements Export.Subject {
    /** Where a table is in its life. */
    enum Stage {
        /** Its first commit is still to come. */
        NEW,
        LIVE,
        /** It can be brought back. */
        DROPPED,
        /** Its folder is to be deleted. */
        ERASED;

        /** Of a table that has a version. */
        static Stage of(Manifest.Entry entry) {
            if (entry.isErased()) {
                return ERASED;
            }
            return entry.drop().isPresent() ? DROPPED : LIVE;
        }
    }

    final String id;
    final TableFolder folder;
    final Export export;
    final Writers writers = new Writers();
    final SharedCommits sharedCommits = new SharedCommits();
    final Readers readers = new Readers();
    final OpenWrites writes;

    /** Held while a change is built on the current snapshot and committed. */
    final Lock commitLock = new ReentrantLock();

    /** Held while files are deleted. */
    final Semaphore cleanUpTurn = new Semaphore(1, true);

    /** Earlier versions that statements have asked for lately. */
    final Cache<Long, Snapshot> past = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(4)
            .softValues()
            .build();

    /** Present until a table of format 61 has its first version in the manifest. */
    volatile Optional<ReleasedTable> released = Optional.empty();

    /** Whether a commit has ended with an unknown outcome that may not have been settled. */
    volatile boolean isInDoubt;

    /** No files are left of the versions before this one. */
    volatile long oldestHeld;

    private volatile Snapshot current;
    private volatile Stage stage;
    private volatile Optional<Change.Drop> drop;
    private Timeline timeline;

    StoredTable(
            Manifest.Entry entry,
            Manifest.Head head,
            Stage stage,
            FileCache cache,
            Metastore metastore,
            Bookkeeping bookkeeping) {
        this.id = entry.id();
        this.folder = entry.folder();
        this.writes = new OpenWrites(folder);
        this.current = new Snapshot(head.definition(), head.version(), head.files(), cache);
        this.timeline = new Timeline(head.version(), head.commitTimes());
        this.oldestHeld = head.oldestHeld();
        this.stage = stage;
        this.drop = entry.drop();
        this.export = new Export(folder, this, entry.exportedName(), entry.exportedVersion(), metastore, bookkeeping);
    }

    @Override
    public Snapshot current() {
        return current;
    }

    @Override
    public boolean isLive() {
        return stage == Stage.LIVE;
    }

    Stage stage() {
        return stage;
    }

    /** Otherwise no read-only server knows of it. */
    boolean hasHadVersion() {
        return current.version() > 0 && released.isEmpty();
    }

    TableName name() {
        return current.name();
    }

    /** Present while it can be brought back. */
    Optional<Change.Drop> drop() {
        return stage == Stage.DROPPED ? drop : Optional.empty();
    }

    /** When a dropped table goes for good. */
    Optional<Instant> keptUntil() {
        return drop().map(dropped -> retention().after(dropped.at()));
    }

    Age retention() {
        return StorageProperties.versionRetention(current.definition());
    }

    /** Empty once the table has been dropped. */
    synchronized Optional<Snapshot> pin() {
        if (!isLive()) {
            return Optional.empty();
        }
        readers.add(current.version());
        return Optional.of(current);
    }

    /** Pins the version that a statement names, which is at most the one that it has pinned as current. */
    synchronized long pin(AsOf asOf, Snapshot latest) {
        long oldest = Math.min(oldestKept(), latest.version());
        long version = asOf instanceof AsOf.Time time
                ? Math.min(timeline.at(time.instant()), latest.version())
                : ((AsOf.Version) asOf).number();
        if (version < oldest || version > latest.version()) {
            String missing = asOf instanceof AsOf.Time time ? "of " + time.instant() : String.valueOf(version);
            throw ErrorCode.VERSION_NOT_FOUND.error(
                    "Table %s has no version %s. It keeps the versions from %d to %d, since %s; see SHOW VERSIONS",
                    latest.name(), missing, oldest, latest.version(), timeline.timeOf(oldestKept()));
        }
        readers.add(version);
        return version;
    }

    /** The oldest version that can be read: each is kept for the retention after the next has replaced it. */
    synchronized long oldestKept() {
        return retention().isZero()
                ? current.version()
                : timeline.oldestSince(retention().before(Instant.now()));
    }

    /** The oldest version that the manifest lists. */
    synchronized long oldestListed() {
        return timeline.oldest();
    }

    /** The oldest version whose files must stay. */
    synchronized long oldestNeeded() {
        return Math.min(timeline.oldest(), readers.oldest());
    }

    synchronized Instant nextCommitTime() {
        return timeline.next(Instant.now());
    }

    synchronized void publish(Snapshot next, Instant committedAt) {
        if (next.version() == current.version() + 1) {
            timeline.add(committedAt);
        } else {
            timeline = new Timeline(next.version(), List.of(committedAt));
        }
        current = next;
    }

    /** @param commitTimes of the versions up to the next one, as far back as they are new and listed */
    synchronized void follow(Snapshot next, List<Instant> commitTimes, long oldestListed) {
        if (next.version() == current.version() + commitTimes.size()) {
            commitTimes.forEach(timeline::add);
            timeline.forgetBefore(oldestListed);
        } else {
            timeline = new Timeline(next.version(), commitTimes);
        }
        current = next;
    }

    synchronized void publishAmended(Snapshot same) {
        current = same;
        past.invalidateAll();
    }

    synchronized void expireBefore(long version) {
        timeline.forgetBefore(version);
        past.invalidateAll();
    }

    synchronized void enter(Stage next, Optional<Change.Drop> dropped) {
        drop = dropped;
        stage = next;
    }
}
