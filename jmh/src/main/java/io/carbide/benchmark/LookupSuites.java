package io.carbide.benchmark;

import io.carbide.benchmark.Stopwatch.Pace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Lookups on the main table, each with a fresh random key. */
final class LookupSuites {
    private static final int CLIENTS = 8;

    private LookupSuites() {}

    static void byCaller(Bench bench) {
        List<Copy> copies = bench.tables().all();
        Copy carbide = copies.get(0);
        Workload lookup = Workload.lookup("msisdn", bench.data());
        Stopwatch stopwatch = bench.stopwatch();

        List<Timing> idle =
                bench.compare("Lookup", copies, lookup, Pace.COLD_LOOKUP, Map.of(Copy.STOCK, 50.0, Copy.DUCKDB, 5.0));
        bench.report().single("Lookup, p99", idle.get(0).p99());

        Figure ours = stopwatch.throughput(CLIENTS, Pace.LOOKUP, lookup.on(carbide));
        Figure theirs = stopwatch.throughput(CLIENTS, Pace.LOOKUP, lookup.on(copies.get(1)));
        bench.report().compare("Lookups from " + CLIENTS + " clients", ours, Copy.STOCK, theirs, 100.0);

        Timing busy = whileRepeating(
                () -> carbide.query(ReportSuites.FULL), () -> stopwatch.time(Pace.LOOKUP, lookup.on(carbide)));
        bench.report()
                .compare(
                        "Lookup while full reports run, p99",
                        busy.p99(),
                        "stock's idle median",
                        idle.get(1).median(),
                        1.0);
    }

    static void bySecondKey(Bench bench) {
        List<Copy> copies = List.of(bench.tables().carbide(), bench.tables().stock());
        Copy carbide = copies.get(0);
        // The other suites time the table without the index.
        carbide.query("DROP INDEX IF EXISTS peer_index ON $calls");
        bench.report()
                .single(
                        "CREATE INDEX",
                        Stopwatch.once(() -> carbide.query("CREATE INDEX peer_index ON $calls (peer)")));
        try {
            Workload lookup = Workload.lookup("peer", bench.data());
            bench.compare("Lookup by a second key", copies, lookup, Pace.LOOKUP, Map.of(Copy.STOCK, 10.0));
        } finally {
            carbide.query("DROP INDEX peer_index ON $calls");
        }
    }

    private static Timing whileRepeating(Runnable disturbance, Supplier<Timing> measurement) {
        AtomicBoolean measuring = new AtomicBoolean(true);
        CompletableFuture<Void> background = CompletableFuture.runAsync(() -> {
            while (measuring.get()) {
                disturbance.run();
            }
        });
        try {
            return measurement.get();
        } finally {
            measuring.set(false);
            // A report that failed has disturbed nothing, so its failure voids the measurement.
            background.join();
        }
    }
}
