package io.carbide.router.admission;

import io.carbide.engine.CarbideException;
import io.carbide.engine.Failures;
import io.carbide.engine.Setting;
import io.carbide.engine.sql.Cancellation;
import io.carbide.engine.sql.StatementContext;
import io.carbide.router.diagnosis.TaskLog;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** One statement's claim on Spark. Any thread may stop or watch it; the rest is for the statement's own. */
public final class Ticket {
    private final Admission admission;
    private final Cancellation cancellation = new Cancellation();
    private final SparkJobs.Progress progress = new SparkJobs.Progress();
    private final String poolWithoutPlace;
    private Optional<String> place = Optional.empty();
    private @Nullable TaskLog tasks;
    private long start;
    private Duration queued = Duration.ZERO;
    private boolean isWatched;
    private volatile boolean isAdmitted;

    Ticket(Admission admission, String poolWithoutPlace) {
        this.admission = admission;
        this.poolWithoutPlace = poolWithoutPlace;
    }

    /**
     * Runs the statement, and frees its place afterwards.
     *
     * @param attempt gives up if {@link #tryAdmit} refuses, and is then made again once there is a place. So a waiting
     *     statement holds no session and no snapshot, and sees the tables as they are when it starts.
     */
    public <T> T run(Supplier<Optional<T>> attempt) {
        start = System.nanoTime();
        try {
            return cancellation.govern(() -> {
                Cancellation.check();
                return attempt.get().orElseGet(() -> {
                    awaitPlace();
                    return attempt.get().orElseThrow();
                });
            });
        } finally {
            place.ifPresent(admission.places::giveBack);
            if (isWatched) {
                admission.forget(this);
            }
        }
    }

    private void awaitPlace() {
        Duration before = elapsed();
        try {
            place = Optional.of(admission.places.take());
            isAdmitted = true;
        } finally {
            queued = elapsed().minus(before);
        }
    }

    /** Applies the server's time-out and the session's, counted from the statement's start. */
    public void limitTime(SQLConf session) {
        Duration asked = Duration.ofSeconds(Long.parseLong(Setting.TIMEOUT_SECONDS.valueIn(session)));
        admission.watch(this, isUpkeep() ? Optional.empty() : admission.limitWith(asked));
        isWatched = true;
    }

    /** Whether the statement may run now. */
    public boolean tryAdmit() {
        if (!isAdmitted && !isUpkeep()) {
            place = admission.places.tryTake();
        }
        isAdmitted |= place.isPresent() || isUpkeep();
        return isAdmitted;
    }

    /** Lets in a statement that asks next to nothing of Spark, however busy that is. */
    public void admitWithoutPlace() {
        isAdmitted = true;
    }

    /** For a statement that was let in to run on another engine, and needs Spark after all. */
    public void needPlace() {
        isAdmitted = place.isPresent();
    }

    /** Does work that may start Spark jobs. None of them outlives the work, or the statement's cancellation. */
    public <T> T onSpark(StatementContext context, Supplier<T> work) {
        tasks = Objects.requireNonNullElseGet(tasks, admission.tasks::newLog);
        return admission.jobs.run(place.orElse(poolWithoutPlace), progress, tasks, cancellation, context, work);
    }

    /** Null until the statement has gone to Spark. */
    public @Nullable TaskLog tasks() {
        return tasks;
    }

    private boolean isUpkeep() {
        return poolWithoutPlace.equals(Places.UPKEEP);
    }

    public void stop(CarbideException reason) {
        cancellation.cancel(reason);
    }

    /** Why the statement failed: whatever follows from stopping it is reported as that. */
    public CarbideException explain(Throwable failure) {
        return cancellation.reason().orElseGet(() -> Failures.classify(failure));
    }

    public boolean isAdmitted() {
        return isAdmitted;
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
