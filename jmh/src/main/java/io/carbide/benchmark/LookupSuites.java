package io.carbide.benchmark;

import io.carbide.benchmark.Bench.Against;
import io.carbide.benchmark.Stopwatch.Pace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Lookups on the main table, each with a fresh random key. */
final class LookupSuites {
    private static final int CLIENTS = 8;

    private LookupSuites() {}

    static void byCaller(Bench bench) {
        List<Copy> stock = bench.withStock(Layout.BY_CALLER);
        List<Copy> copies = new ArrayList<>(stock);
        copies.addAll(bench.onParquet(Layout.BY_CALLER));
        copies.addAll(bench.on(Rival.DUCKDB, bench.tables()::duckDbByCaller));
        copies.addAll(bench.on(Rival.DUCKDB, bench.tables()::duckDbIndexed));
        Workload lookup = Workload.lookup("msisdn", bench.data());
        Stopwatch stopwatch = bench.stopwatch();

        List<Timing> idle =
                bench.compare("Lookup", copies, lookup, Pace.COLD_LOOKUP, Map.of(Copy.STOCK, 75.0, Copy.DUCKDB, 8.0));
        bench.report("Lookup, p99", Timing.p99s(bench.ofBuilds(idle)));

        List<Supplier<?>> calls = stock.stream().<Supplier<?>>map(lookup::on).toList();
        bench.demandingOfRelease(3)
                .report(
                        "Lookups from " + CLIENTS + " clients",
                        Copy.namesOf(stock),
                        stopwatch.throughputInTurns(CLIENTS, Pace.LOOKUP, calls),
                        Map.of());

        List<Runnable> reports = bench.each(build -> () -> build.carbide().query(ReportSuites.FULL));
        List<Against> stockIdle = idle.subList(bench.builds().size(), stock.size()).stream()
                .map(Timing::median)
                .min(Comparator.comparingDouble(Figure::millis))
                .map(best -> new Against("stock's idle median", best, 1.0))
                .stream()
                .toList();
        bench.report(
                "Lookup while full reports run, p99",
                Timing.p99s(stopwatch.disturbedInTurns(Pace.LOOKUP, bench.ofBuilds(calls), reports)),
                stockIdle);
    }

    static void bySecondKey(Bench bench) {
        List<Copy> copies = bench.withStock();
        List<Copy> ours = bench.ofBuilds(copies);
        // The other suites time the table without the index.
        Runnable dropIndex = () -> ours.forEach(copy -> copy.query("DROP INDEX IF EXISTS peer_index ON $calls"));
        dropIndex.run();
        try {
            bench.report(
                    "CREATE INDEX",
                    ours.stream()
                            .map(copy -> Stopwatch.once(() -> copy.query("CREATE INDEX peer_index ON $calls (peer)")))
                            .toList());
            Workload lookup = Workload.lookup("peer", bench.data());
            bench.compare("Lookup by a second key", copies, lookup, Pace.LOOKUP, Map.of(Copy.STOCK, 10.0));
        } finally {
            dropIndex.run();
        }
    }
}
