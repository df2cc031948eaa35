package io.carbide.benchmark;

import io.carbide.benchmark.Bench.Against;
import io.carbide.sample.SampleData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Loads. They are too long for JMH, so a CSV load is timed once, after a smaller one has warmed the JVM. */
final class LoadSuites {
    /** Sees every column, so that two tables agree on it only if they were loaded alike. */
    static final Workload TOTALS = Workload.of(
            """
            SELECT count(*), sum(call_id), min(msisdn), max(peer), sum(cell_id), max(region), min(call_type),
              max(start_time), sum(duration), sum(charge), min(call_day) FROM $calls""");

    private static final int TURNS = 3;
    private static final String SCRATCH = "cdr_scratch";

    private LoadSuites() {}

    /** Rebuilds the main tables from CSV, so that the suites after it find them ready. */
    static void csv(Bench bench) {
        SampleData tenth = SampleData.of(bench.data().calls() / 10);
        List<Figure> small = bench.each(build -> {
            Peer carbide = build.peers().carbide();
            timeBuild(carbide, SCRATCH, () -> build.loadCarbide(SCRATCH, tenth));
            Figure warm = timeBuild(carbide, SCRATCH, () -> build.loadCarbide(SCRATCH, tenth));
            carbide.drop(SCRATCH);
            return warm;
        });
        List<Figure> ours =
                bench.each(build -> timeBuild(build.peers().carbide(), CallTables.NAME, build::buildCarbide));
        List<Against> others = new ArrayList<>(bench.on(Rival.STOCK, () -> {
            CallTables tables = bench.tables();
            Peer stock = bench.peers().stock();
            timeBuild(stock, SCRATCH, () -> tables.loadStock(SCRATCH, tenth));
            stock.drop(SCRATCH);
            return new Against(
                    "stock LOAD DATA",
                    timeBuild(stock, CallTables.NAME, () -> tables.loadStock(CallTables.NAME, bench.data())),
                    1.5);
        }));
        others.add(new Against("a tenth of the rows", small.get(0), 1 / 12.0));

        TOTALS.requireSameAnswers(bench.copies(CallTables::carbide, bench.tables()::stock));
        bench.report("CSV load", ours, others);
    }

    /** Leaves the table {@link RegionTables#NAME} built. The mapped load goes first, on the colder JVM. */
    static void mappingCost(Bench bench) {
        Peer carbide = bench.peers().carbide();
        List<Supplier<Figure>> loads = new ArrayList<>(bench.<Supplier<Figure>>each(build ->
                () -> timeBuild(build.peers().carbide(), RegionTables.NAME, RegionTables.of(build)::buildCarbide)));
        loads.add(() -> timeBuild(
                carbide, SCRATCH, () -> RegionTables.of(bench.tables()).buildUnmapped(SCRATCH)));
        // In turns, since a JVM's first large load is slower by more than a mapping costs.
        List<Figure> times = Stopwatch.mediansInTurns(TURNS, loads);

        List<Copy> copies =
                new ArrayList<>(bench.each(build -> RegionTables.of(build).carbide()));
        copies.add(new Copy("no mapping", carbide, SCRATCH));
        TOTALS.requireSameAnswers(copies);
        carbide.drop(SCRATCH);
        bench.report(
                "Load that keeps a learned mapping",
                bench.ofBuilds(times),
                new Against("no mapping", times.get(times.size() - 1), 1 / 1.15));
    }

    private static Figure timeBuild(Peer peer, String table, Supplier<Figure> load) {
        List<Figure> figure = new ArrayList<>();
        peer.rebuild(table, () -> figure.add(load.get()));
        return figure.get(0);
    }
}
