package io.carbide.router;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.Engine;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Upkeep;
import io.carbide.engine.spi.UpkeepPlanner;
import io.carbide.state.Health;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the modules' upkeep at low priority, through the same pipeline as statements. Commands run one at a time, the
 * longest due first, but the next does not wait for one whose table is busy, nor for long for a slow one.
 */
final class UpkeepScheduler implements AutoCloseable {
    static final Duration SLOW = Duration.ofSeconds(10);
    static final Duration LATE = Duration.ofMinutes(5);
    static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(10);

    private static final Logger LOG = LoggerFactory.getLogger(UpkeepScheduler.class);
    private static final int METASTORE_DELAY_SECONDS = 5;
    private static final int MOST_AT_ONCE = 4;
    private static final int START_INTERVAL_MILLIS = 50;
    private static final ThreadFactory THREADS = new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("carbide-upkeep-%d")
            .build();

    /** Work that has been due since a time, and has not succeeded yet. */
    private record Backlog(Instant since, Instant pausedUntil, Optional<Command> command) {}

    private record Run(Query query, Instant start, CompletableFuture<Void> end) {}

    private final Function<Command, Query> queries;
    private final List<UpkeepPlanner> modules;
    private final InstantSource clock;
    private final ScheduledThreadPoolExecutor planner = new ScheduledThreadPoolExecutor(1, THREADS);
    private final ExecutorService workers = Executors.newCachedThreadPool(THREADS);
    private final AtomicLong failures = new AtomicLong();

    // Both by subject, and changed by the planner alone.
    private final Map<String, Backlog> backlog = new HashMap<>();
    private final Map<String, Run> runs = new ConcurrentHashMap<>();

    /** All that was due before this has been done. */
    private volatile Instant caughtUp;

    UpkeepScheduler(Function<Command, Query> queries, List<UpkeepPlanner> modules, InstantSource clock) {
        this.queries = queries;
        this.modules = List.copyOf(modules);
        this.clock = clock;
        this.caughtUp = clock.instant();
        planner.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    void start(Engine engine) {
        engine.health().watch(this::problem);
        // After the first queries, which do not need it, and most likely before the first write, which does.
        planner.schedule(() -> workers.execute(() -> openMetastore(engine)), METASTORE_DELAY_SECONDS, TimeUnit.SECONDS);
        planner.scheduleWithFixedDelay(() -> runLoggingFailure("planning", this::plan), 1, 1, TimeUnit.SECONDS);
        planner.scheduleWithFixedDelay(
                () -> runLoggingFailure("starting", this::advance), 0, START_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private static void openMetastore(Engine engine) {
        try {
            engine.openMetastore();
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            LOG.error("Cannot open the metastore", e);
            engine.health().fail("The metastore cannot be opened");
        }
    }

    /** Tells whether the work succeeded. */
    private boolean runLoggingFailure(String subject, Runnable work) {
        try {
            work.run();
            return true;
        } catch (Exception | Error e) {
            // Spark throws checked exceptions that it does not declare.
            failures.incrementAndGet();
            LOG.warn("Background upkeep failed, and will be tried again: {}", subject, e);
            return false;
        }
    }

    /** Finds what is due. */
    void plan() {
        Instant now = clock.instant();
        Set<String> subjects = new HashSet<>(runs.keySet());
        for (UpkeepPlanner module : modules) {
            String whole = module.getClass().getSimpleName();
            List<Upkeep> work = new ArrayList<>();
            consider(
                    new Upkeep(whole, () -> {
                        work.addAll(module.backgroundWork());
                        return Optional.empty();
                    }),
                    now);
            subjects.add(whole);
            for (Upkeep upkeep : work) {
                subjects.add(upkeep.subject());
                consider(upkeep, now);
            }
        }
        backlog.keySet().retainAll(subjects);
        caughtUp = backlog.values().stream()
                .map(Backlog::since)
                .min(Comparator.naturalOrder())
                .orElse(now);
    }

    private void consider(Upkeep upkeep, Instant now) {
        String subject = upkeep.subject();
        Backlog known = backlog.getOrDefault(subject, new Backlog(now, now, Optional.empty()));
        if (runs.containsKey(subject) || known.pausedUntil().isAfter(now)) {
            return;
        }
        boolean isPlanned = runLoggingFailure(subject, () -> upkeep.due()
                .get()
                .ifPresentOrElse(
                        command -> backlog.put(subject, new Backlog(known.since(), now, Optional.of(command))),
                        () -> backlog.remove(subject)));
        if (!isPlanned) {
            pause(subject, known.since());
        }
    }

    private void pause(String subject, Instant since) {
        backlog.put(subject, new Backlog(since, clock.instant().plus(PAUSE_AFTER_FAILURE), Optional.empty()));
    }

    /** Takes note of the commands that have ended, and starts the next if there is room. */
    void advance() {
        runs.forEach((subject, run) -> {
            if (run.end().isDone()) {
                runs.remove(subject);
                Backlog done = backlog.remove(subject);
                if (!runLoggingFailure(subject, run.end()::join) && done != null) {
                    pause(subject, done.since());
                }
            }
        });
        Instant now = clock.instant();
        List<Run> working =
                runs.values().stream().filter(run -> !run.query().isWaiting()).toList();
        if (working.size() < MOST_AT_ONCE
                && working.stream().allMatch(run -> run.start().plus(SLOW).isBefore(now))) {
            backlog.entrySet().stream()
                    .filter(entry -> entry.getValue().command().isPresent() && !runs.containsKey(entry.getKey()))
                    .min(Comparator.comparing(entry -> entry.getValue().since()))
                    .ifPresent(next -> {
                        Query query = queries.apply(next.getValue().command().orElseThrow());
                        runs.put(
                                next.getKey(),
                                new Run(
                                        query,
                                        now,
                                        CompletableFuture.runAsync(
                                                () -> query.run().close(), workers)));
                    });
        }
    }

    /** How long the oldest work has been due, or the planner silent. */
    Duration delay() {
        return Duration.between(caughtUp, clock.instant());
    }

    long failures() {
        return failures.get();
    }

    Optional<Health.Problem> problem() {
        Duration delay = delay();
        if (delay.compareTo(LATE) <= 0) {
            return Optional.empty();
        }
        return Optional.of(Health.Problem.degrading(
                "upkeep",
                "Compaction, expiry or ANALYZE has been due for %d minutes and has not run"
                        .formatted(delay.toMinutes())));
    }

    /** Cancels without interrupting, which would close the state database's file under it. */
    @Override
    public void close() {
        try {
            planner.shutdown();
            planner.awaitTermination(1, TimeUnit.MINUTES);
            workers.shutdown();
            runs.values().forEach(run -> run.query().cancel());
            workers.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
