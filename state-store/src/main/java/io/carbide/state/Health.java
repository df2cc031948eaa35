package io.carbide.state;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether statements can run. A trouble may pass; after a failure the process has to end. */
public final class Health implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Health.class);
    /** Clients of a service that has gone may retry for minutes before they fail. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Throws if something that the server needs is not there. */
    @FunctionalInterface
    public interface Probe {
        void check() throws Exception;
    }

    /** What a part of the server finds wrong with itself. Anyone may ask, so it names no table, user or address. */
    public record Problem(String name, String description, boolean stopsStatements) {
        /** Statements still run, so the server must not be restarted or taken out of service for it. */
        public static Problem degrading(String name, String description) {
            return new Problem(name, description, false);
        }

        /** No statement can run on Spark while it lasts. */
        public static Problem stopping(String name, String description) {
            return new Problem(name, description, true);
        }
    }

    private final List<Supplier<Optional<Problem>>> parts = new CopyOnWriteArrayList<>();
    private final List<Watch> watches = new CopyOnWriteArrayList<>();
    private final CompletableFuture<String> failure = new CompletableFuture<>();
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
            0,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-health-%d")
                    .build());

    private final class Watch {
        private final String subject;
        private final Probe probe;
        private volatile long lastAnswer = System.nanoTime();
        private volatile Optional<String> error = Optional.empty();

        Watch(String subject, Probe probe) {
            this.subject = subject;
            this.probe = probe;
        }

        void check() {
            try {
                probe.check();
                error.ifPresent(past -> LOG.info("{} is available again", subject));
                error = Optional.empty();
            } catch (Exception e) {
                if (error.isEmpty() && !threads.isShutdown()) {
                    LOG.warn("{} is unavailable", subject, e);
                }
                error = Optional.of(subject + " is unavailable");
            }
            lastAnswer = System.nanoTime();
        }

        Optional<String> trouble() {
            return System.nanoTime() - lastAnswer > PATIENCE.toNanos()
                    ? Optional.of(subject + " does not answer")
                    : error;
        }
    }

    /** Probes each second, on a thread that no other probe can hold up. */
    public void watch(String subject, Probe probe) {
        Watch watch = new Watch(subject, probe);
        watches.add(watch);
        threads.setCorePoolSize(watches.size());
        threads.scheduleWithFixedDelay(watch::check, 0, 1, TimeUnit.SECONDS);
    }

    /** Asks a part for its problem whenever someone asks for the server's health, so it must answer without waiting. */
    public void watch(Supplier<Optional<Problem>> part) {
        parts.add(part);
    }

    public List<Problem> problems() {
        return parts.stream().flatMap(part -> part.get().stream()).toList();
    }

    /** Why statements cannot run just now. It names no address, since anyone may ask; the log has the details. */
    public Optional<String> trouble() {
        String fatal = failure.getNow(null);
        if (fatal != null) {
            return Optional.of(fatal);
        }
        for (Watch watch : watches) {
            Optional<String> trouble = watch.trouble();
            if (trouble.isPresent()) {
                return trouble;
            }
        }
        return problems().stream()
                .filter(Problem::stopsStatements)
                .map(Problem::description)
                .findFirst();
    }

    /** Reports what only a restart can mend. */
    public void fail(String reason) {
        if (!threads.isShutdown() && failure.complete(reason)) {
            LOG.error("The server cannot go on: {}", reason);
        }
    }

    public boolean hasFailed() {
        return failure.isDone();
    }

    /** Waits for a failure, and gives its reason. */
    public String awaitFailure() {
        return failure.join();
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
