package io.carbide.router.admission;

import io.carbide.engine.failure.Failures;
import io.carbide.engine.statement.Cancellation;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.router.event.QueryObserver;
import io.carbide.state.error.CarbideException;
import io.carbide.store.table.TableName;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.internal.SQLConf;

/** One statement's claim on Spark. Any thread may stop or watch it; the rest is for the statement's own. */
public final class AdmissionPermit implements StatementControl.Scheduling {
    private final Admission admission;
    private final Cancellation cancellation = new Cancellation();
    private final StatementControl control = new StatementControl(cancellation, this);
    private final String queryId;
    private final QueryObserver observer;
    private final SparkJobs.Progress progress = new SparkJobs.Progress();
    private final String poolWithoutSlot;
    private final Supplier<Duration> askedLimit;
    private Optional<String> pool = Optional.empty();
    private Optional<WriterQueues.Position> position = Optional.empty();
    private boolean hasSlot;
    private boolean hasYielded;
    private volatile boolean hasReachedSpark;
    private long start;
    private Duration queued = Duration.ZERO;
    private boolean isWatched;
    private volatile boolean isAdmitted;
    private volatile boolean isWaiting;

    AdmissionPermit(
            Admission admission,
            String queryId,
            QueryObserver observer,
            String poolWithoutSlot,
            Supplier<Duration> askedLimit) {
        this.queryId = queryId;
        this.observer = observer;
        this.admission = admission;
        this.poolWithoutSlot = poolWithoutSlot;
        this.askedLimit = askedLimit;
    }

    /**
     * Runs the statement, and frees its slot and its table afterwards.
     *
     * @param attempt gives up if {@link #tryLockTable} or {@link #tryAdmit} refuses, and is then made again once the table and
     *     a slot are free. So a waiting statement holds no session and no snapshot, and sees the tables as they are when
     *     it starts.
     */
    public <T> T run(Function<StatementControl, Optional<T>> attempt) {
        start = System.nanoTime();
        try {
            return CurrentStatement.bind(control, () -> {
                cancellation.check();
                Optional<T> outcome = attempt.apply(control);
                while (outcome.isEmpty()) {
                    awaitAdmission();
                    outcome = attempt.apply(control);
                }
                return outcome.get();
            });
        } finally {
            position.ifPresent(admission.writerQueues::remove);
            releaseSlot();
            pool.ifPresent(admission.slots::releasePool);
            if (isWatched) {
                admission.forget(this);
            }
        }
    }

    private void awaitAdmission() {
        if (position.isPresent() && !position.get().isAtHead()) {
            control.awaitWithoutSlot(position.get().table(), position.get().atHead()::await);
        }
        awaitSlot();
    }

    private void awaitSlot() {
        if (!tryAdmit()) {
            whileQueued(hasYielded ? admission.slots::reacquire : admission.slots::acquire);
            occupySlot();
        }
    }

    private void whileQueued(Consumer<StatementControl> wait) {
        Duration before = elapsed();
        isWaiting = true;
        try {
            wait.accept(control);
        } finally {
            isWaiting = false;
            queued = queued.plus(elapsed().minus(before));
        }
    }

    private void occupySlot() {
        hasSlot = true;
        isAdmitted = true;
        pool = pool.or(() -> Optional.of(admission.slots.acquirePool()));
    }

    private void releaseSlot() {
        if (hasSlot) {
            hasSlot = false;
            admission.slots.release();
        }
    }

    @Override
    public void yieldSlot(Runnable wait) {
        releaseSlot();
        hasYielded = true;
        admission.yielding.addAndGet(isUpkeep() ? 0 : 1);
        try {
            whileQueued(any -> wait.run());
        } finally {
            admission.yielding.addAndGet(isUpkeep() ? 0 : -1);
        }
    }

    @Override
    public void reacquireSlot() {
        if (pool.isPresent() && !hasSlot) {
            whileQueued(admission.slots::reacquire);
            occupySlot();
        }
    }

    @Override
    public <T> T admitEarly(StatementContext context, Supplier<T> jobs) {
        limitTime(context.session().sessionState().conf());
        awaitSlot();
        return onSpark(context, jobs);
    }

    /** A statement may wait before it has a session, or while it may still turn out to be a lookup. */
    @Override
    public void beforeWait() {
        if (!isWatched && !admission.isDraining()) {
            limitTime(askedLimit.get());
        }
    }

    /** Applies the server's time-out and the session's, counted from the statement's start. */
    public void limitTime(SQLConf session) {
        limitTime(limitOf(session));
    }

    /** The same for what may be a lookup, which pays nothing unless it has a limit, and is answered during a drain. */
    public void limitLookup(SQLConf session) {
        if (admission.limitWith(limitOf(session)).isPresent() && !admission.isDraining()) {
            limitTime(session);
        }
    }

    private static Duration limitOf(SQLConf session) {
        return Duration.ofSeconds(Long.parseLong(Setting.TIMEOUT_SECONDS.valueIn(session)));
    }

    private void limitTime(Duration asked) {
        admission.watch(this, isUpkeep() ? Optional.empty() : admission.limitWith(asked));
        isWatched = true;
    }

    /** Whether the statement may change the table now. If not, it has its position in the table's queue. */
    public boolean tryLockTable(TableName table, boolean shares) {
        // Its session may have moved to another database since an earlier attempt.
        if (position.filter(own -> own.table().equals(table)).isEmpty()) {
            position.ifPresent(admission.writerQueues::remove);
            position = Optional.of(admission.writerQueues.enqueue(table, shares));
        }
        return position.orElseThrow().isAtHead();
    }

    /** Whether the statement may run now. */
    public boolean tryAdmit() {
        isAdmitted = isUpkeep() || hasSlot || (isAdmitted && pool.isEmpty());
        if (!isAdmitted && admission.slots.tryAcquire()) {
            occupySlot();
        }
        return isAdmitted;
    }

    /** Lets in a statement that asks next to nothing of Spark, however busy that is. */
    public void admitWithoutSlot() {
        isAdmitted = true;
    }

    /** For a statement that was let in to run on another engine, and needs Spark after all. */
    public void requireSlot() {
        isAdmitted = hasSlot;
    }

    /** Does work that may start Spark jobs. None of them outlives the work, or the statement's cancellation. */
    public <T> T onSpark(StatementContext context, Supplier<T> work) {
        observer.beforeSpark();
        hasReachedSpark = true;
        return admission.jobs.run(pool.orElse(poolWithoutSlot), progress, queryId, context, work);
    }

    private boolean isUpkeep() {
        return poolWithoutSlot.equals(ExecutionSlots.UPKEEP);
    }

    public void stop(CarbideException reason) {
        cancellation.cancel(reason);
    }

    /** Whether it has been stopped, and still holds a core. */
    public boolean isCancelling() {
        return cancellation.reason().isPresent()
                && (cancellation.isComputing() || (hasReachedSpark && admission.jobs.hasTasks(queryId)));
    }

    /** Why the statement failed: whatever follows from stopping it is reported as that. */
    public CarbideException explain(Throwable failure) {
        return cancellation.reason().orElseGet(() -> Failures.classify(failure));
    }

    public boolean isAdmitted() {
        return isAdmitted;
    }

    /** Whether it is waiting just now: for a slot, or for what another statement holds. */
    public boolean isWaiting() {
        return isWaiting;
    }

    public double progress() {
        return progress.share();
    }

    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    public Duration queued() {
        return queued;
    }
}
