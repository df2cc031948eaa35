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
public final class Ticket implements StatementControl.Scheduling {
    private final Admission admission;
    private final Cancellation cancellation = new Cancellation();
    private final StatementControl control = new StatementControl(cancellation, this);
    private final String queryId;
    private final QueryObserver observer;
    private final SparkJobs.Progress progress = new SparkJobs.Progress();
    private final String poolWithoutPlace;
    private final Supplier<Duration> askedLimit;
    private Optional<String> pool = Optional.empty();
    private Optional<Lines.Turn> turn = Optional.empty();
    private boolean hasPlace;
    private boolean hasStoodAside;
    private volatile boolean hasReachedSpark;
    private long start;
    private Duration queued = Duration.ZERO;
    private boolean isWatched;
    private volatile boolean isAdmitted;
    private volatile boolean isWaiting;

    Ticket(
            Admission admission,
            String queryId,
            QueryObserver observer,
            String poolWithoutPlace,
            Supplier<Duration> askedLimit) {
        this.queryId = queryId;
        this.observer = observer;
        this.admission = admission;
        this.poolWithoutPlace = poolWithoutPlace;
        this.askedLimit = askedLimit;
    }

    /**
     * Runs the statement, and frees its place and its table afterwards.
     *
     * @param attempt gives up if {@link #tryTurn} or {@link #tryAdmit} refuses, and is then made again once the table and
     *     a place are free. So a waiting statement holds no session and no snapshot, and sees the tables as they are when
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
            turn.ifPresent(admission.lines::leave);
            leavePlace();
            pool.ifPresent(admission.places::giveBackPool);
            if (isWatched) {
                admission.forget(this);
            }
        }
    }

    private void awaitAdmission() {
        if (turn.isPresent() && !turn.get().hasCome()) {
            control.awaitWithoutSlot(turn.get().table(), turn.get().come()::await);
        }
        if (!tryAdmit()) {
            whileQueued(hasStoodAside ? admission.places::takeAgain : admission.places::take);
            occupyPlace();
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

    private void occupyPlace() {
        hasPlace = true;
        isAdmitted = true;
        pool = pool.or(() -> Optional.of(admission.places.takePool()));
    }

    private void leavePlace() {
        if (hasPlace) {
            hasPlace = false;
            admission.places.giveBack();
        }
    }

    @Override
    public void yieldSlot(Runnable wait) {
        leavePlace();
        hasStoodAside = true;
        admission.standingAside.addAndGet(isUpkeep() ? 0 : 1);
        try {
            whileQueued(any -> wait.run());
        } finally {
            admission.standingAside.addAndGet(isUpkeep() ? 0 : -1);
        }
    }

    @Override
    public void reacquireSlot() {
        if (pool.isPresent() && !hasPlace) {
            whileQueued(admission.places::takeAgain);
            occupyPlace();
        }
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

    /** Whether the statement may change the table now. If not, it has its position in the table's line. */
    public boolean tryTurn(TableName table) {
        // Its session may have moved to another database since an earlier attempt.
        if (turn.filter(own -> own.table().equals(table)).isEmpty()) {
            turn.ifPresent(admission.lines::leave);
            turn = Optional.of(admission.lines.join(table));
        }
        return turn.orElseThrow().hasCome();
    }

    /** Whether the statement may run now. */
    public boolean tryAdmit() {
        isAdmitted = isUpkeep() || hasPlace || (isAdmitted && pool.isEmpty());
        if (!isAdmitted && admission.places.tryTake()) {
            occupyPlace();
        }
        return isAdmitted;
    }

    /** Lets in a statement that asks next to nothing of Spark, however busy that is. */
    public void admitWithoutPlace() {
        isAdmitted = true;
    }

    /** For a statement that was let in to run on another engine, and needs Spark after all. */
    public void needPlace() {
        isAdmitted = hasPlace;
    }

    /** Does work that may start Spark jobs. None of them outlives the work, or the statement's cancellation. */
    public <T> T onSpark(StatementContext context, Supplier<T> work) {
        observer.beforeSpark();
        hasReachedSpark = true;
        return admission.jobs.run(pool.orElse(poolWithoutPlace), progress, queryId, context, work);
    }

    private boolean isUpkeep() {
        return poolWithoutPlace.equals(Places.UPKEEP);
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

    /** Whether it is waiting just now: for a place, or for what another statement holds. */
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
