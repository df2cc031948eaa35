package io.carbide.benchmark;

import io.carbide.benchmark.Bench.Against;
import io.carbide.benchmark.Stopwatch.Pace;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Lookups on the main table, each with a fresh random key. */
final class LookupSuites {
    private static final int CLIENTS = 8;

    private LookupSuites() {}

    static void byCaller(Bench bench) {
        List<Copy> copies = bench.mainTables();
        Workload lookup = Workload.lookup("msisdn", bench.data());
        List<Supplier<?>> ours = bench.each(build -> lookup.on(build.carbide()));
        Stopwatch stopwatch = bench.stopwatch();

        List<Timing> idle =
                bench.compare("Lookup", copies, lookup, Pace.COLD_LOOKUP, Map.of(Copy.STOCK, 50.0, Copy.DUCKDB, 5.0));
        bench.report("Lookup, p99", Timing.p99s(bench.ofBuilds(idle)));

        bench.report(
                "Lookups from " + CLIENTS + " clients",
                stopwatch.throughputInTurns(CLIENTS, Pace.LOOKUP, ours),
                bench.on(Rival.STOCK, () -> {
                    List<Supplier<?>> theirs = List.of(lookup.on(bench.tables().stock()));
                    return new Against(
                            Copy.STOCK,
                            stopwatch
                                    .throughputInTurns(CLIENTS, Pace.LOOKUP, theirs)
                                    .get(0),
                            100.0);
                }));

        List<Runnable> reports = bench.each(build -> () -> build.carbide().query(ReportSuites.FULL));
        bench.report(
                "Lookup while full reports run, p99",
                Timing.p99s(stopwatch.disturbedInTurns(Pace.LOOKUP, ours, reports)),
                bench.on(
                        Rival.STOCK,
                        () -> new Against(
                                "stock's idle median", idle.get(ours.size()).median(), 1.0)));
    }

    static void bySecondKey(Bench bench) {
        List<Copy> copies = bench.copies(CallTables::carbide, bench.tables()::stock);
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
