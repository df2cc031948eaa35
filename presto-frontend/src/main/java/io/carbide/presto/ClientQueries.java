package io.carbide.presto;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.statement.Identity;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** The statements that clients are following. It stops those that run out of time or that their client has left. */
final class ClientQueries implements AutoCloseable {
    private static final int MAX_FINISHED = 5000;
    /** Translated operators are nested calls, which Spark's parser reads by deep recursion. */
    private static final long STACK_BYTES = 16 << 20;

    private static final Duration SWEEP_INTERVAL = Duration.ofMillis(200);

    private final Duration patience;
    private final int capacity;
    private final Map<String, ClientQuery> unfinished = new ConcurrentHashMap<>();
    /** Kept for a client whose last page was lost on the way. */
    private final Cache<String, ClientQuery> finished = Caffeine.newBuilder()
            .maximumSize(MAX_FINISHED)
            .expireAfterWrite(Duration.ofMinutes(5))
            .build();

    private final ThreadFactory threads = new ThreadFactoryBuilder()
            .setThreadFactory(task -> new Thread(null, task, "", STACK_BYTES))
            .setDaemon(true)
            .setNameFormat("presto-statement-%d")
            .build();
    private final ExecutorService workers = Executors.newCachedThreadPool(threads);
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(threads);

    /** @param patience how long a client may leave a statement alone before it counts as abandoned */
    ClientQueries(Duration patience, int capacity) {
        this.patience = patience;
        this.capacity = capacity;
        sweeper.scheduleWithFixedDelay(this::sweep, 0, SWEEP_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    Executor workers() {
        return workers;
    }

    int unfinished() {
        return unfinished.size();
    }

    void checkRoom() {
        if (unfinished.size() >= capacity) {
            throw ErrorCode.TOO_MANY_REQUESTS.error("%d statements are waiting or running; try again later", capacity);
        }
    }

    void add(ClientQuery query) {
        unfinished.put(query.id(), query);
    }

    /** Another user's statement is as good as unknown. */
    Optional<ClientQuery> find(String id, Identity caller) {
        return Optional.ofNullable(unfinished.get(id))
                .or(() -> Optional.ofNullable(finished.getIfPresent(id)))
                .filter(query -> caller.oversees(query.sender()));
    }

    ClientQuery get(String id, Identity caller) {
        return find(id, caller).orElseThrow(() -> ErrorCode.QUERY_NOT_FOUND.error("There is no statement %s", id));
    }

    void cancel(ClientQuery query) {
        stop(query, "The statement was cancelled");
    }

    void retireIfOver(ClientQuery query) {
        if (query.isOver()) {
            retire(query);
        }
    }

    private void stop(ClientQuery query, String reason) {
        query.stop(ErrorCode.CANCELLED.error("%s", reason));
        retire(query);
    }

    private void retire(ClientQuery query) {
        finished.put(query.id(), query);
        unfinished.remove(query.id());
    }

    private void sweep() {
        for (ClientQuery query : unfinished.values()) {
            query.stopIfOutOfTime();
            if (query.idleTime().compareTo(patience) > 0) {
                stop(query, "The statement was abandoned: its client stopped asking for pages");
            }
        }
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
        unfinished.values().forEach(query -> stop(query, "The server is stopping"));
        workers.shutdown();
    }
}
