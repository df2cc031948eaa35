package io.carbide.state.database;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.state.DataFormat;
import io.carbide.state.Health;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a read-only server up with the writer. One thread asks the state database for the count of changes, on behalf of all who
 * wait, and gives any new ones to the parts that follow them.
 */
public final class Follower {
    /** Applies a change. It may be given one again, or one that it saw when it first read its subject. */
    @FunctionalInterface
    public interface Listener {
        /** @param moment sees the database as it was at one instant, the same for all changes that come together */
        void apply(Handle moment, ChangeLog.Entry change);
    }

    private record Mark(long count, int format) {}

    /** One look at the database. */
    private static final class Round {
        private final CountDownLatch end = new CountDownLatch(1);
        private volatile @Nullable Throwable failure;
    }

    private final Jdbi jdbi;
    private final Duration term;
    private final Health health;
    private final ReaderLease lease;
    private final Map<Subject, List<Listener>> listeners = new ConcurrentHashMap<>();
    private final List<Runnable> reports = new CopyOnWriteArrayList<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("carbide-follower")
            .build());

    /** It has not begun, so it will see all that has been acknowledged by now. */
    private @Nullable Round next;

    private volatile long seen;

    /** All that was committed before this is in effect here. */
    private volatile long freshAsOf = System.nanoTime();

    private volatile boolean isFailing;
    private volatile String writer;

    Follower(Jdbi jdbi, Duration term, Health health) {
        this.jdbi = jdbi;
        this.term = term;
        this.health = health;
        this.lease = new ReaderLease(jdbi, term, health);
        this.seen = jdbi.withHandle(Follower::markIn).count();
        this.writer = jdbi.withHandle(handle -> ChangeLog.latest(handle, Subject.WRITER, ""))
                .map(ChangeLog.Entry::detail)
                .orElse("");
        follow(Subject.WRITER, (moment, change) -> writer = change.detail());
    }

    /** Comes before {@link #start}. */
    public void follow(Subject subject, Listener listener) {
        listeners.computeIfAbsent(subject, same -> new CopyOnWriteArrayList<>()).add(listener);
    }

    /** The report runs each second, and says what is still read through {@link #hold}. */
    public void reportWith(Runnable report) {
        reports.add(report);
    }

    /** Once every part has read its subject and follows it. From then on it also catches up each second by itself. */
    public void start() {
        report();
        health.watch("The state database's list of changes", this::report);
    }

    private void report() {
        catchUp();
        long inEffect = seen;
        reports.forEach(Runnable::run);
        lease.confirm(inEffect);
    }

    /** Promises to read no earlier version of these tables again; {@link Long#MAX_VALUE} for none at all. */
    public void hold(Map<String, Long> oldestByTable) {
        lease.hold(oldestByTable);
    }

    /** Waits until every change that has been acknowledged is in effect here. */
    public void catchUp() {
        catchUp(Duration.ZERO, Failable::run);
    }

    /**
     * Waits until every change that was acknowledged longer ago than the lag is in effect here.
     *
     * @param waiting runs the wait, if there is one
     */
    public void catchUp(Duration maxLag, Consumer<FailableRunnable<InterruptedException>> waiting) {
        if (lag().compareTo(maxLag) < 0) {
            return;
        }
        Round round = nextRound();
        waiting.accept(() -> {
            if (!round.end.await(term.toMillis(), TimeUnit.MILLISECONDS)) {
                throw behind(null);
            }
        });
        if (round.failure != null) {
            throw behind(round.failure);
        }
    }

    private static CarbideException behind(@Nullable Throwable cause) {
        return new CarbideException(
                ErrorCode.UNAVAILABLE,
                cause instanceof CarbideException known
                        ? String.valueOf(known.getMessage())
                        : "This read-only server cannot learn the latest commits from the state database",
                null,
                cause);
    }

    private synchronized Round nextRound() {
        if (next == null) {
            Round round = new Round();
            thread.execute(() -> run(round));
            next = round;
        }
        return next;
    }

    private void run(Round round) {
        synchronized (this) {
            next = null;
        }
        long askedAt = System.nanoTime();
        try {
            jdbi.useHandle(this::applyChanges);
            freshAsOf = askedAt;
        } catch (RuntimeException | Error e) {
            round.failure = e;
        } finally {
            isFailing = round.failure != null;
            round.end.countDown();
        }
    }

    private void applyChanges(Handle connection) {
        if (checkedCount(connection) > seen) {
            seen = atOneMoment(connection, moment -> {
                long count = checkedCount(moment);
                for (ChangeLog.Entry change : ChangeLog.after(moment, seen)) {
                    listeners
                            .getOrDefault(change.subject(), List.of())
                            .forEach(listener -> listener.apply(moment, change));
                }
                return count;
            });
        }
    }

    /** For a part's first reading of its subject. */
    public <T> T atOneMoment(Function<Handle, T> reading) {
        return jdbi.withHandle(connection -> atOneMoment(connection, reading));
    }

    private static <T> T atOneMoment(Handle connection, Function<Handle, T> reading) {
        return connection.inTransaction(moment -> {
            moment.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            return reading.apply(moment);
        });
    }

    private long checkedCount(Handle handle) {
        Mark mark = markIn(handle);
        if (mark.format() != DataFormat.CURRENT) {
            throw giveUp(
                    "The state database now has format %d, and this read-only server reads format %d. Start it from the writer's release"
                            .formatted(mark.format(), DataFormat.CURRENT));
        }
        if (mark.count() < seen) {
            throw giveUp("The state database has lost commits that this read-only server has seen");
        }
        return mark.count();
    }

    private static Mark markIn(Handle handle) {
        return handle.select(
                        "SELECT number, (SELECT version FROM flyway_schema_history ORDER BY installed_rank DESC LIMIT 1) FROM change_count")
                .map((row, context) -> new Mark(row.getLong(1), row.getInt(2)))
                .one();
    }

    private CarbideException giveUp(String reason) {
        health.fail(reason);
        return ErrorCode.UNAVAILABLE.error("%s", reason);
    }

    /** How long ago this server last made sure that it had every change. */
    public Duration lag() {
        return Duration.ofNanos(System.nanoTime() - freshAsOf);
    }

    /** The answer to a write. */
    public CarbideException refusal() {
        return ErrorCode.READ_ONLY.error(
                "This server is read-only. Send writes to %s",
                writer.isEmpty() ? "the server that runs without --read-only" : writer);
    }

    /** One that cannot follow lets its lease lapse, or it would keep the writer from deleting for ever. */
    void renewLease() {
        if (isFailing) {
            catchUp();
        }
        lease.renew();
    }

    void requireLease() {
        if (health.hasFailed()) {
            throw ErrorCode.UNAVAILABLE.error("%s", health.awaitFailure());
        }
        lease.requireValid();
    }

    void close() {
        lease.release();
        thread.shutdown();
    }
}
