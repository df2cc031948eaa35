package io.carbide.benchmark;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import io.carbide.sample.SampleTables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A dashboard's panels, served by three summaries, beside DuckDB. DuckDB keeps the calls in order of time here, which is its
 * best layout for ranges of dates. An earlier release has no summaries, and takes no part.
 */
final class DashboardSuite {
    private static final String TABLE = "cdr_summarized";
    private static final String LARGE_TABLE = "cdr_summarized_5x";
    private static final String SCRATCH = "cdr_scratch";
    private static final String BY_TIME = "DuckDB, by time";
    private static final String HAND_MADE = "DuckDB, hand-made";

    private static final Pace PANEL = new Pace(1, 1000, 4, 300);
    private static final Pace ALL_PANELS = new Pace(1, 20_000, 1, 1);
    private static final int ROWS_PER_LOAD = 1000;

    private final Bench bench;
    private final ServerPeer carbide;

    private DashboardSuite(Bench bench) {
        this.bench = bench;
        this.carbide = bench.peers().carbide();
    }

    static void all(Bench bench) {
        panels(bench);
        moreRows(bench);
        loadCost(bench);
    }

    static void panels(Bench bench) {
        DashboardSuite suite = new DashboardSuite(bench);
        Copy ours = suite.summarized(TABLE, bench.data());
        suite.comparePanels("Panels", ours, suite.byTime(TABLE, bench.data()), 5.0);
        suite.reportsWithoutSummaries(ours);
        suite.whileLoading(ours);
    }

    private static void moreRows(Bench bench) {
        DashboardSuite suite = new DashboardSuite(bench);
        SampleData data = SampleData.of(5 * bench.data().calls());
        suite.comparePanels(
                "Panels on 5 times the rows",
                suite.summarized(LARGE_TABLE, data),
                suite.byTime(LARGE_TABLE, data),
                20.0);
    }

    /** In turns, after a smaller load has warmed the JVM. */
    private static void loadCost(Bench bench) {
        DashboardSuite suite = new DashboardSuite(bench);
        suite.load(SampleData.of(bench.data().calls() / 10), Panel.SUMMARIES.keySet());
        List<Figure> times = bench.stopwatch()
                .mediansInTurns(List.of(
                        () -> suite.load(bench.data(), Panel.SUMMARIES.keySet()),
                        () -> suite.load(bench.data(), Set.of())));
        bench.report()
                .compare("CSV load that keeps three summaries", times.get(0), "no summary", times.get(1), 1 / 1.25);
    }

    private Figure load(SampleData data, Set<String> summaries) {
        carbide.drop(SCRATCH);
        create(SCRATCH, summaries);
        Path file = bench.tables().files().calls(data);
        Figure time = Stopwatch.once(() -> carbide.load(SCRATCH, file));
        carbide.query("DROP TABLE " + SCRATCH + " PURGE");
        return time;
    }

    private void create(String table, Set<String> summaries) {
        bench.tables().createOnCarbide(table);
        summaries.forEach(name ->
                carbide.query("CREATE MATERIALIZED VIEW " + table + "_" + name + " AS " + Panel.summary(name, table)));
    }

    private Copy summarized(String table, SampleData data) {
        RegionTables.of(bench.tables()).ensureCells(carbide);
        carbide.ensure(table, () -> {
            create(table, Panel.SUMMARIES.keySet());
            carbide.query("INSERT INTO " + table + " " + new SampleSelects(data).calls());
            BackgroundCompaction.awaitSettled(carbide, table);
        });
        return bench.peers().copy(table);
    }

    /** Empty if the run leaves DuckDB out. */
    private List<Copy> byTime(String table, SampleData data) {
        return bench.on(Rival.DUCKDB, () -> {
            Peer duckDb = bench.peers().duckDb();
            duckDb.ensure("cells", () -> {
                duckDb.query("CREATE TABLE cells (" + SampleTables.CELL_COLUMNS + ")");
                duckDb.query(IntStream.range(0, data.cells())
                        .mapToObj(data::cell)
                        .map(cell -> "(%d, '%s', '%s')".formatted(cell.cellId(), cell.site(), cell.region()))
                        .collect(Collectors.joining(", ", "INSERT INTO cells VALUES ", "")));
            });
            duckDb.ensure(table, () -> {
                bench.tables().loadDuckDb(table, data, "");
                Panel.SUMMARIES
                        .keySet()
                        .forEach(name -> duckDb.query("CREATE OR REPLACE TABLE " + table + "_" + name + " AS "
                                + Panel.summary(name, table) + " ORDER BY 1"));
                duckDb.query("CHECKPOINT");
            });
            return new Copy(BY_TIME, duckDb, table);
        });
    }

    private void comparePanels(String title, Copy ours, List<Copy> duckDb, double target) {
        Copy unsummarized = new Copy("no summaries", carbide.with("carbide.use_summaries", "false"), ours.table());
        warmUp(ours);
        List<String> names = new ArrayList<>(List.of(ours.name(), unsummarized.name()));
        duckDb.forEach(copy -> names.addAll(List.of(BY_TIME, HAND_MADE)));
        List<List<Figure>> medians = new ArrayList<>();
        for (Panel panel : Panel.ALL) {
            Workload workload = panel.onCalls();
            List<Supplier<?>> calls = new ArrayList<>(List.of(workload.on(ours), workload.on(unsummarized)));
            workload.requireSameAnswers(List.of(ours, unsummarized));
            for (Copy copy : duckDb) {
                Copy handMade = new Copy(HAND_MADE, copy.peer(), copy.table());
                Workload either =
                        (which, random) -> (which == handMade ? panel.onHandMade() : workload).run(which, random);
                either.requireSameAnswers(List.of(ours, copy, handMade));
                calls.addAll(List.of(either.on(copy), either.on(handMade)));
            }
            List<Figure> figures = Timing.medians(bench.stopwatch().inTurns(PANEL, calls));
            medians.add(figures);
            int peer = duckDb.isEmpty() ? 1 : 2;
            bench.report()
                    .compare(
                            panel.name() + " (" + carbide.lastRoute() + ")",
                            figures.get(0),
                            names.get(peer),
                            figures.get(peer),
                            null);
        }
        for (int peer = 1; peer < names.size(); peer++) {
            bench.report()
                    .compare(
                            title + ", geometric mean",
                            meanOf(medians, 0),
                            names.get(peer),
                            meanOf(medians, peer),
                            names.get(peer).equals(BY_TIME) ? target : null);
        }
    }

    /** A server that shows a dashboard has been running for a while. */
    private void warmUp(Copy ours) {
        bench.stopwatch().time(ALL_PANELS, allPanels(ours));
    }

    private static Supplier<?> allPanels(Copy ours) {
        List<Supplier<?>> panels = Panel.ALL.stream()
                .<Supplier<?>>map(panel -> panel.onCalls().on(ours))
                .toList();
        return () -> panels.stream().map(Supplier::get).toList();
    }

    private static Figure meanOf(List<List<Figure>> panels, int peer) {
        return Figure.geometricMeanOf(Lists.transform(panels, figures -> figures.get(peer)));
    }

    /** The table is put back afterwards, for the next run. */
    private void whileLoading(Copy ours) {
        String version =
                carbide.query("SHOW VERSIONS FOR TABLE " + ours.table()).get(0).get(0);
        long calls = bench.data().calls();
        String insert = "INSERT INTO " + ours.table() + " "
                + new SampleSelects(bench.data()).calls(calls - ROWS_PER_LOAD, calls);
        RateLimiter eachSecond = RateLimiter.create(1);
        Supplier<?> dashboard = allPanels(ours);
        try {
            List<Timing> times = bench.stopwatch()
                    .disturbedInTurns(
                            new Pace(1, 10_000, 2, 10_000),
                            List.of(dashboard, dashboard),
                            List.of(
                                    () -> {
                                        eachSecond.acquire();
                                        carbide.query(insert);
                                    },
                                    () -> Uninterruptibles.sleepUninterruptibly(100, TimeUnit.MILLISECONDS)));
            bench.report()
                    .compare(
                            "All 12 panels while a load commits every second",
                            times.get(0).median(),
                            "idle",
                            times.get(1).median(),
                            0.5);
        } finally {
            carbide.query("RESTORE TABLE " + ours.table() + " TO VERSION AS OF " + version);
        }
    }

    private void reportsWithoutSummaries(Copy summarized) {
        List<Copy> copies = new ArrayList<>();
        copies.add(new Copy(summarized.name(), carbide.with("carbide.use_summaries", "false"), summarized.table()));
        copies.addAll(bench.on(Rival.DUCKDB, bench.tables()::duckDbByCaller));
        copies.addAll(byTime(TABLE, bench.data()));
        compareReport("A day's report, no summary", ReportSuites.DAY, copies, 1);
        compareReport("A month's report, no summary", ReportSuites.MONTH, copies, 1);
        compareReport("The full report, no summary", ReportSuites.FULL, copies, 1 / 3.0);
    }

    private void compareReport(String title, String sql, List<Copy> copies, double target) {
        Workload workload = Workload.of(sql);
        workload.requireSameAnswers(copies);
        List<Figure> figures = Timing.medians(bench.stopwatch()
                .inTurns(Pace.REPORT, copies.stream().map(workload::on).toList()));
        String routed = title + " (" + ((ServerPeer) copies.get(0).peer()).lastRoute() + ")";
        if (copies.size() == 1) {
            bench.report().single(routed, figures.get(0));
        }
        for (int peer = 1; peer < copies.size(); peer++) {
            bench.report().compare(routed, figures.get(0), copies.get(peer).name(), figures.get(peer), target);
        }
    }
}
