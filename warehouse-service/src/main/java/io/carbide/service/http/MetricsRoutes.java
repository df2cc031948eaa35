package io.carbide.service.http;

import io.carbide.insight.diagnosis.Finding;
import io.carbide.insight.history.History;
import io.carbide.insight.history.HistoryEntry;
import io.carbide.router.Warehouse;
import io.carbide.state.database.Follower;
import io.carbide.state.database.StateDatabase;
import io.carbide.store.SideFileUpkeep;
import io.carbide.store.TableHistory;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.stream.Streams;
import io.javalin.config.RoutesConfig;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.Closeable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/**
 * Metrics for Prometheus. Statements are counted as history takes them in, so counting costs a lookup nothing. No label
 * names a user or a table, so the scraper needs no grant.
 */
public final class MetricsRoutes implements Consumer<RoutesConfig>, Closeable {
    private static final Duration[] BUCKETS = LongStream.of(
                    1, 2, 5, 10, 25, 100, 250, 1000, 2500, 10_000, 60_000, 600_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics garbage = new JvmGcMetrics();
    private final Warehouse warehouse;
    private final History history;
    private final Map<String, Timer> timeByRoute = new ConcurrentHashMap<>();
    private final Counter queuedTime = counter("carbide.queue.wait.seconds", "Time that statements waited for a place");
    private final Counter rows = counter("carbide.rows", "Rows returned or written");
    private final Counter partitionsRead = counter("carbide.partitions.read", "Partitions that scans kept");
    private final Counter partitionsSkipped = counter("carbide.partitions.skipped", "Partitions that scans left out");

    public MetricsRoutes(Warehouse warehouse, History history, Streams streams) {
        this.history = history;
        this.warehouse = warehouse;
        List.of(
                        garbage,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        gauge("carbide.statements.running", "Statements on Spark", warehouse::runningStatements);
        gauge(
                "carbide.statements.queued",
                "Statements that wait for a place, a table or a backup",
                warehouse::queuedStatements);
        gauge(
                "carbide.tables",
                "Tables that Carbide stores",
                () -> warehouse.store().tables().size());
        gauge("carbide.stored.files", "Data files of all tables", () -> sumOverTables(FileSet::size));

        gauge("carbide.stored.bytes", "Bytes of all tables' data files", () -> sumOverTables(FileSet::bytes));
        gauge(
                "carbide.stored.history.bytes",
                "Bytes of the data files that only earlier versions and dropped tables hold",
                () -> warehouse.store().history().sizes().stream()
                        .mapToLong(TableHistory.Size::bytesBesideRows)
                        .sum());
        FunctionCounter.builder(
                        "carbide.side.files.damaged", warehouse.store().sideFiles(), SideFileUpkeep::damagedCount)
                .description("Side files that reads have found damaged")
                .register(registry);
        gauge(
                "carbide.upkeep.delay.seconds",
                "How long the oldest upkeep that has not run has been due",
                () -> warehouse.upkeepDelay().toSeconds());
        FunctionCounter.builder("carbide.upkeep.failures", warehouse, Warehouse::upkeepFailures)
                .description("Failures of upkeep in the background")
                .register(registry);
        watch(streams);
        watch(warehouse.engine().state());
        // A series that begins at 1 shows no increase.
        Arrays.stream(Finding.Kind.values()).forEach(this::findings);
        history.onEntry(this::count);
    }

    private void watch(StateDatabase state) {
        gauge("carbide.read.only", "1 on a read-only server, and 0 on the writer", () -> state.isReadOnly() ? 1 : 0);
        gauge("carbide.read.only.servers", "Read-only servers that hold a lease", state.readOnlyServers()::count);
        gauge(
                "carbide.read.only.lag.seconds",
                "How long ago this server last made sure that it had every commit",
                () -> state.follower().map(Follower::lag).orElse(Duration.ZERO).toMillis() / 1000.0);
    }

    private void watch(Streams streams) {
        for (Streams.State state : Streams.State.values()) {
            Gauge.builder("carbide.streams", () -> streams.countIn(state))
                    .description("Streams from Kafka")
                    .tag("state", state.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        gauge("carbide.stream.lag.records", "Records that streams have yet to commit", streams::lag);
        FunctionCounter.builder("carbide.stream.records", streams, Streams::recordCount)
                .description("Records that streams have loaded")
                .register(registry);
        FunctionCounter.builder("carbide.stream.bad.records", streams, Streams::badRecordCount)
                .description("Bad records that streams have left out")
                .register(registry);
    }

    private Counter counter(String name, String description, String... tags) {
        return Counter.builder(name).description(description).tags(tags).register(registry);
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(registry);
    }

    private Counter findings(Finding.Kind kind) {
        return counter("carbide.findings", "Findings of the diagnostics", "kind", kind.label());
    }

    private long sumOverTables(ToLongFunction<FileSet> figure) {
        return warehouse.store().tables().stream()
                .map(Snapshot::files)
                .mapToLong(figure)
                .sum();
    }

    private void count(HistoryEntry statement) {
        timeByRoute
                .computeIfAbsent(statement.route().isEmpty() ? "none" : statement.route(), route -> Timer.builder(
                                "carbide.statement")
                        .description("Time until a statement's result was ready")
                        .tag("route", route)
                        .serviceLevelObjectives(BUCKETS)
                        .register(registry))
                .record(Math.round(statement.elapsedMs() * 1000), TimeUnit.MICROSECONDS);
        queuedTime.increment(statement.queuedMs() / 1000);
        rows.increment(statement.rows());
        partitionsRead.increment(statement.partitionsRead());
        partitionsSkipped.increment(statement.partitionsTotal() - statement.partitionsRead());
        statement.findings().forEach(finding -> findings(finding.kind()).increment());
        if (statement.errorCode() != null) {
            counter("carbide.statement.failures", "Statements that failed", "code", statement.errorCode())
                    .increment();
        }
    }

    @Override
    public void accept(RoutesConfig routes) {
        routes.get(
                "/metrics",
                context -> {
                    history.flush();
                    context.contentType("text/plain; version=0.0.4; charset=utf-8")
                            .result(registry.scrape());
                },
                Audience.USERS);
    }

    @Override
    public void close() {
        garbage.close();
        registry.close();
    }
}
