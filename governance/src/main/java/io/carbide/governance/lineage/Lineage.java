package io.carbide.governance.lineage;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.engine.statement.Viewer;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.lineage.StatementLineage.Run;
import io.carbide.state.Json;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lineage of successful statements: the recent ones singly, and all of them added up. A statement only leaves its
 * notes in a queue, which another thread empties each second.
 */
public final class Lineage implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lineage.class);
    private static final int MAX_PENDING = 100_000;
    private static final Duration LONG_RUN = Duration.ofSeconds(1);
    private static final int FILE_SOURCES_PER_TABLE = 20;
    private static final int FOLDER_TARGETS_PER_TABLE = 20;

    /** Kept apart, so that a flood of lookups pushes out no write. */
    private enum Lane {
        WRITES,
        QUERIES,
        LOOKUPS
    }

    private record Pending(Lane lane, Run run, LineageNotes notes) {}

    /** Statements of one lineage, as lookups mostly are, are stored together. */
    record Repeated(StatementLineage statement, List<Run> runs) {}

    private final StateDatabase state;
    private final LineageConfig config;
    private final Totals<Link> links;
    private final Totals<ColumnUsage> usage;
    private final OpenLineageSender events;
    private final Set<OpenRun> running = ConcurrentHashMap.newKeySet();
    private final BlockingQueue<Pending> pending = new LinkedBlockingQueue<>(MAX_PENDING);
    private final ScheduledExecutorService keeper =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-lineage")
                    .build());

    public Lineage(StateDatabase state, LineageConfig config) {
        this.state = state;
        this.config = config;
        this.links =
                new Totals<>(state, "link", Link.class, link -> List.of(link.source(), link.target()), Link::lastAt);
        this.usage = new Totals<>(
                state, "usage", ColumnUsage.class, used -> List.of(used.column(), used.purpose()), ColumnUsage::lastAt);
        this.events = new OpenLineageSender(config);
        keeper.scheduleWithFixedDelay(this::flush, 1, 1, TimeUnit.SECONDS);
        keeper.scheduleWithFixedDelay(this::announceLongRuns, 1, 1, TimeUnit.SECONDS);
    }

    /** For OpenLineage's events. It must be ended by {@link #record} or {@link #fail}. */
    public OpenRun start(String queryId, String application) {
        OpenRun started = events.newRun(queryId, application);
        if (events.isOn()) {
            running.add(started);
        }
        return started;
    }

    /** A shorter one is announced when it ends, by which time it knows all that it writes. */
    private void announceLongRuns() {
        long latest = System.currentTimeMillis() - LONG_RUN.toMillis();
        running.stream().filter(run -> run.startedAt() <= latest).forEach(OpenRun::announce);
    }

    /** @param hasReachedEngine one that was refused before that is no run, unless it has been announced */
    public void fail(OpenRun started, ErrorCode cause, boolean hasReachedEngine) {
        if (running.remove(started)) {
            if (hasReachedEngine) {
                started.announce();
            }
            started.fail(cause);
        }
    }

    /** Never fails. It waits only if the queue is full, and then for its emptying. */
    public void record(OpenRun started, Run run, String route, LineageNotes notes) {
        if (running.remove(started)) {
            started.complete(run.endedAt());
        }
        if (config.maxStatements() > 0 && !notes.isEmpty()) {
            Pending entry = new Pending(
                    notes.writes() ? Lane.WRITES : route.equals("lookup") ? Lane.LOOKUPS : Lane.QUERIES, run, notes);
            while (!pending.offer(entry)) {
                flush();
            }
        }
    }

    private synchronized void flush() {
        List<Pending> due = new ArrayList<>();
        if (pending.drainTo(due) == 0 || keeper.isShutdown()) {
            return;
        }
        try {
            Map<Lane, Map<StatementLineage, List<Run>>> batches = new EnumMap<>(Lane.class);
            for (Pending entry : due) {
                for (StatementLineage statement : entry.notes().build()) {
                    batches.computeIfAbsent(entry.lane(), lane -> new LinkedHashMap<>())
                            .computeIfAbsent(statement, same -> new ArrayList<>())
                            .add(entry.run());
                    link(statement, entry.run());
                }
            }
            state.record("lineage", handle -> {
                batches.forEach((lane, batch) -> append(handle, lane, batch));
                links.save(handle);
                usage.save(handle);
            });
        } catch (RuntimeException e) {
            LOG.error("Cannot keep the lineage of {} statements", due.size(), e);
        }
    }

    private void link(StatementLineage statement, Run run) {
        DataName target = statement.target();
        if (target == null) {
            return;
        }
        if (statement.operation() == Operation.CREATE_TABLE || statement.operation() == Operation.CREATE_VIEW) {
            links.trim(link -> link.target().equals(target), 0);
        }
        statement.sources().forEach(source -> links.add(Link.of(source, target, statement, run), Link::plus));
        if (statement.sources().stream().anyMatch(DataName::isFiles)) {
            links.trim(link -> link.target().equals(target) && link.source().isFiles(), FILE_SOURCES_PER_TABLE);
        }
        if (statement.operation() == Operation.EXPORT) {
            statement
                    .sources()
                    .forEach(source -> links.trim(
                            link -> link.source().equals(source)
                                    && link.target().isFiles(),
                            FOLDER_TARGETS_PER_TABLE));
        }
    }

    private void append(Handle handle, Lane lane, Map<StatementLineage, List<Run>> batch) {
        long number = handle.select(
                        "SELECT COALESCE(MAX(last_number), 0) FROM lineage_batch WHERE lane = ?", lane.name())
                .mapTo(Long.class)
                .one();
        List<Repeated> content = new ArrayList<>();
        batch.forEach((statement, runs) -> {
            content.add(new Repeated(statement, runs));
            long last = runs.get(runs.size() - 1).endedAt();
            statement.uses().stream()
                    .filter(use -> !use.column().isFiles())
                    .forEach(use -> usage.addToStored(
                            handle,
                            new ColumnUsage(use.column(), use.purpose(), runs.size(), last),
                            ColumnUsage::plus));
        });
        number += batch.values().stream().mapToInt(List::size).sum();
        handle.execute("INSERT INTO lineage_batch VALUES (?, ?, ?)", lane.name(), number, Json.write(content));
        handle.execute(
                "DELETE FROM lineage_batch WHERE lane = ? AND last_number <= ?",
                lane.name(),
                number - config.maxStatements());
    }

    /** Includes every statement that has ended, as the methods below do. */
    List<Repeated> recent() {
        flush();
        return state
                .read(handle -> handle.select("SELECT content FROM lineage_batch ORDER BY lane, last_number")
                        .mapTo(String.class)
                        .list())
                .stream()
                .flatMap(json -> Arrays.stream(Json.read(json, Repeated[].class)))
                .toList();
    }

    /** The links between tables, as far as the viewer knows of their ends and columns. */
    public List<Link> links(Viewer viewer) {
        return current(links).stream()
                .flatMap(link -> link.seenBy(viewer).stream())
                .sorted(Comparator.comparing((Link link) -> link.target().toString())
                        .thenComparing(link -> link.source().toString()))
                .toList();
    }

    /** What columns have been used for, by queries and writes. */
    public List<ColumnUsage> usage(Viewer viewer) {
        return current(usage).stream()
                .filter(used -> Link.sees(viewer, used.column()))
                .sorted(Comparator.comparing((ColumnUsage used) -> used.column().toString())
                        .thenComparing(ColumnUsage::purpose))
                .toList();
    }

    private synchronized <T> List<T> current(Totals<T> totals) {
        flush();
        return totals.all();
    }

    @Override
    public synchronized void close() {
        flush();
        keeper.shutdown();
        running.forEach(run -> run.fail(ErrorCode.CANCELLED));
        events.close();
    }
}
