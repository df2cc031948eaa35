package io.carbide.insight.history;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.Logs;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.statement.Viewer;
import io.carbide.insight.diagnosis.Trace;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.event.Outcome;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code system.query_history} and {@code system.query_profiles}. A statement only leaves its outcome in a queue;
 * masking, fingerprinting, diagnosis and writing are done by another thread, each second.
 */
public final class History implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final int BATCH = 200;
    private static final int MAX_PENDING = 100_000;

    /** A longer statement is masked at once, like one that failed: either would keep much memory while it waits. */
    private static final int MAX_PENDING_LENGTH = 2000;

    private record Pending(Supplier<HistoryEntry> entry, Trace trace) {}

    private final StateDatabase state;
    private final HistoryConfig config;
    private final BlockingQueue<Pending> pending = new LinkedBlockingQueue<>(MAX_PENDING);
    private final List<Consumer<HistoryEntry>> listeners = new CopyOnWriteArrayList<>();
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
            // Carbide's own messages hold no values. Spark's may, as when it reports the row that failed a task.
            Logs.maskWith(text -> MaskedMessages.mask(text, Set.of()));
        }
        writer.scheduleWithFixedDelay(this::flush, 1, 1, TimeUnit.SECONDS);
    }

    /** Never blocks and never fails. */
    public void record(Outcome outcome, Trace trace) {
        Supplier<HistoryEntry> entry = () -> HistoryEntry.of(outcome, config);
        if (!pending.offer(new Pending(isBulky(outcome) ? Suppliers.ofInstance(entry.get()) : entry, trace))) {
            lost.incrementAndGet();
        }
    }

    /** The listener is told of each statement within about a second of its end, and never on that statement's thread. */
    public void onEntry(Consumer<HistoryEntry> listener) {
        listeners.add(listener);
    }

    private static boolean isBulky(Outcome outcome) {
        return outcome.failure().isPresent()
                || (outcome.source().text().sql().length() > MAX_PENDING_LENGTH
                        && !outcome.engines().equals(List.of("lookup")));
    }

    /** Writes down every statement that has ended. */
    public synchronized void flush() {
        if (isClosed) {
            return;
        }
        List<Pending> due = new ArrayList<>();
        pending.drainTo(due);
        try {
            write(due);
        } catch (RuntimeException e) {
            if (!due.isEmpty()) {
                LOG.error("Cannot write {} statements to history", due.size(), e);
            }
        }
        if (lost.get() > 0) {
            LOG.warn("History could not keep up, and lacks {} statements", lost.getAndSet(0));
        }
    }

    private void write(List<Pending> due) {
        List<HistoryEntry> entries = new ArrayList<>();
        List<Profiles.Stored> profiles = new ArrayList<>();
        // Spark has one queue of reports, so a wait that was in vain is not repeated.
        boolean waits = true;
        for (Pending statement : due) {
            waits = waits && statement.trace().settle();
            HistoryEntry entry = statement.entry().get();
            Trace.Report report = statement.trace().report(Math.round(entry.elapsedMs() - entry.queuedMs()));
            entries.add(entry.with(report));
            report.profile()
                    .ifPresent(profile ->
                            profiles.add(new Profiles.Stored(entry.id(), entry.startedAt(), entry.user(), profile)));
        }
        listeners.forEach(entries::forEach);
        state.record("history", handle -> {
            entries.stream()
                    .collect(Collectors.partitioningBy(HistoryEntry::isLookup))
                    .forEach((ofLookups, some) -> append(handle, ofLookups, some));
            Profiles.append(handle, profiles, config);
            handle.execute("DELETE FROM history_batch WHERE newest_start < ?", oldestKept());
            Profiles.expire(handle, oldestKept());
        });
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

    public List<SystemTable> systemTables() {
        return List.of(
                SystemTable.forEveryUser("query_history", this::contents),
                SystemTable.forEveryUser("query_profiles", this::profiles));
    }

    /** Every statement that has ended and is still kept, the newest first. */
    public List<HistoryEntry> entries() {
        flush();
        long oldest = oldestKept();
        return Stream.of(false, true)
                .flatMap(ofLookups -> newestFirst(ofLookups).limit(config.maxStatements()))
                .filter(entry -> entry.startedAt() >= oldest)
                .sorted(Comparator.comparingLong(HistoryEntry::startedAt).reversed())
                .toList();
    }

    public Result contents(Viewer viewer) {
        Result.Builder table = Result.table(HistoryEntry.COLUMNS);
        entries().stream()
                .filter(entry -> viewer.seesWorkOf(entry.user()))
                .forEach(entry -> entry.addTo(table, viewer));
        return table.build();
    }

    private Result profiles(Viewer viewer) {
        flush();
        return Profiles.tableOf(Profiles.newestFirst(state).filter(stored -> stored.isShownTo(viewer)));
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
