package io.carbide.router.history;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.Json;
import io.carbide.engine.StateDatabase;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.Statements;
import io.carbide.engine.sql.SystemTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code system.query_history}. A statement only leaves its outcome in a queue; masking, fingerprinting and writing are
 * done by another thread, each second.
 */
public final class History implements Statements, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final int BATCH = 200;
    private static final int MAX_PENDING = 100_000;

    /** A longer statement is masked at once, like one that failed: either would keep much memory while it waits. */
    private static final int MAX_PENDING_LENGTH = 2000;

    private final StateDatabase state;
    private final HistoryConfig config;
    private final BlockingQueue<Supplier<HistoryEntry>> pending = new LinkedBlockingQueue<>(MAX_PENDING);
    private final AtomicLong lost = new AtomicLong();
    private final ScheduledExecutorService writer =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-history")
                    .build());

    private boolean isClosed;

    public History(StateDatabase state, HistoryConfig config) {
        this.state = state;
        this.config = config;
        if (config.masksLiterals()) {
            MaskedLog.install();
        }
        writer.scheduleWithFixedDelay(this::flush, 1, 1, TimeUnit.SECONDS);
    }

    /** Never blocks and never fails. */
    public void record(Outcome outcome) {
        Supplier<HistoryEntry> entry = () -> HistoryEntry.of(outcome, config);
        if (!pending.offer(isBulky(outcome) ? com.google.common.base.Suppliers.ofInstance(entry.get()) : entry)) {
            lost.incrementAndGet();
        }
    }

    private static boolean isBulky(Outcome outcome) {
        return outcome.failure().isPresent()
                || (outcome.source().text().sql().length() > MAX_PENDING_LENGTH
                        && !outcome.engines().equals(List.of("lookup")));
    }

    private synchronized void flush() {
        if (isClosed) {
            return;
        }
        List<Supplier<HistoryEntry>> due = new ArrayList<>();
        pending.drainTo(due);
        try {
            Map<Boolean, List<HistoryEntry>> byKind =
                    due.stream().map(Supplier::get).collect(Collectors.partitioningBy(HistoryEntry::isLookup));
            state.writeLazily(handle -> {
                byKind.forEach((ofLookups, entries) -> append(handle, ofLookups, entries));
                handle.execute("DELETE FROM history_batch WHERE newest_start < ?", oldestKept());
            });
        } catch (RuntimeException e) {
            if (!due.isEmpty()) {
                LOG.error("Cannot write {} statements to history", due.size(), e);
            }
        }
        if (lost.get() > 0) {
            LOG.warn("History could not keep up, and lacks {} statements", lost.getAndSet(0));
        }
    }

    private void append(Handle handle, boolean ofLookups, List<HistoryEntry> entries) {
        if (entries.isEmpty()) {
            return;
        }
        long number = handle.select(
                        "SELECT last_number FROM history_batch WHERE of_lookups = ?"
                                + " ORDER BY of_lookups DESC, last_number DESC LIMIT 1",
                        ofLookups)
                .mapTo(Long.class)
                .findOne()
                .orElse(0L);
        for (List<HistoryEntry> batch : Lists.partition(entries, BATCH)) {
            number += batch.size();
            handle.execute(
                    "INSERT INTO history_batch VALUES (?, ?, ?, ?)",
                    ofLookups,
                    number,
                    batch.stream().mapToLong(HistoryEntry::startedAt).max().orElseThrow(),
                    Json.write(batch));
        }
        handle.execute(
                "DELETE FROM history_batch WHERE of_lookups = ? AND last_number <= ?",
                ofLookups,
                number - config.maxStatements());
    }

    private long oldestKept() {
        return Instant.now().minus(config.retention()).toEpochMilli();
    }

    @Override
    public List<SystemTable> systemTables() {
        return List.of(new SystemTable("query_history", this::contents));
    }

    /** Includes every statement that has ended. */
    private Result contents() {
        flush();
        long oldest = oldestKept();
        Result.Builder table = Result.table(HistoryEntry.COLUMNS);
        Stream.of(false, true)
                .flatMap(ofLookups -> newestFirst(ofLookups).limit(config.maxStatements()))
                .filter(entry -> entry.startedAt() >= oldest)
                .sorted(Comparator.comparingLong(HistoryEntry::startedAt).reversed())
                .forEach(entry -> entry.addTo(table));
        return table.build();
    }

    private Stream<HistoryEntry> newestFirst(boolean ofLookups) {
        return state
                .read(handle -> handle.select(
                                "SELECT entries FROM history_batch WHERE of_lookups = ? ORDER BY last_number DESC",
                                ofLookups)
                        .mapTo(String.class)
                        .list())
                .stream()
                .flatMap(batch -> Lists.reverse(List.of(Json.read(batch, HistoryEntry[].class))).stream());
    }

    /** Does not interrupt the writer, which would close the state database's file under it. */
    @Override
    public synchronized void close() {
        writer.shutdown();
        flush();
        isClosed = true;
    }
}
