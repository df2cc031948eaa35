package io.carbide.router.admission;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.router.event.QueryObserver;
import io.carbide.state.Health;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;

/** Decides when statements may use Spark, and for how long. Lookups never come here. */
public final class Admission implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(30);

    final ExecutionSlots slots;
    final WriterQueues writerQueues;
    final AtomicInteger yielding = new AtomicInteger();
    final SparkJobs jobs;

    private final Duration timeout;
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-timeouts")
                    .build());
    private final Map<AdmissionPermit, Optional<Future<?>>> watched = new HashMap<>();
    private volatile boolean isDraining;

    public Admission(SparkContext spark, AdmissionConfig config) {
        this.slots = new ExecutionSlots(spark, config);
        this.writerQueues = new WriterQueues(config);
        this.jobs = new SparkJobs(spark);
        this.timeout = config.timeout();
        timer.setRemoveOnCancelPolicy(true);
        spark.addSparkListener(jobs);
    }

    /** @param askedLimit the client's time-out, for a statement that has to wait before it has a session to tell it */
    public AdmissionPermit newPermit(String queryId, QueryObserver observer, Supplier<Duration> askedLimit) {
        return new AdmissionPermit(this, queryId, observer, ExecutionSlots.SHARED, askedLimit);
    }

    /** A permit of low priority, to which neither the limits nor the time-out apply. */
    public AdmissionPermit newUpkeepPermit(String queryId) {
        return new AdmissionPermit(this, queryId, QueryObserver.NONE, ExecutionSlots.UPKEEP, () -> Duration.ZERO);
    }

    /** How many statements are waiting for a slot, or for what another statement holds. */
    public int queued() {
        return slots.queued() + yielding.get();
    }

    /** Present while tasks go on long after their statement was stopped. */
    public Optional<Health.Problem> lostCores() {
        return jobs.lostCores();
    }

    /** The shorter of the server's time-out and a client's, where either is set. */
    Optional<Duration> limitWith(Duration asked) {
        return Stream.of(timeout, asked).filter(limit -> !limit.isZero()).min(Comparator.naturalOrder());
    }

    /** Stops the statement when its time is up or the server closes. */
    synchronized void watch(AdmissionPermit permit, Optional<Duration> limit) {
        if (timer.isShutdown() || (isDraining && !watched.containsKey(permit))) {
            throw stopping();
        }
        watched.computeIfAbsent(
                permit,
                key -> limit.map(time -> timer.schedule(
                        () -> permit.stop(ErrorCode.TIMED_OUT.error(
                                "The statement was stopped at its time limit of %d s", time.toSeconds())),
                        time.minus(permit.elapsed()).toMillis(),
                        TimeUnit.MILLISECONDS)));
    }

    synchronized void forget(AdmissionPermit permit) {
        watched.getOrDefault(permit, Optional.empty()).ifPresent(alarm -> alarm.cancel(false));
        watched.remove(permit);
        notifyAll();
    }

    private static CarbideException stopping() {
        return ErrorCode.UNAVAILABLE.error("The server is stopping");
    }

    /** Refuses new statements, and waits for a time for those that are running or queued. */
    public synchronized void drain(Duration limit) {
        isDraining = true;
        awaitNone(limit);
    }

    public boolean isDraining() {
        return isDraining;
    }

    /** Stops every statement, and gives them a while to finish a commit or undo their work. */
    @Override
    public synchronized void close() {
        timer.shutdownNow();
        watched.keySet().forEach(permit -> permit.stop(stopping()));
        awaitNone(GRACE);
    }

    private synchronized void awaitNone(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (!watched.isEmpty() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
