package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.openjdk.jmh.util.ListStatistics;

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
        CallTables tables = bench.tables();
        Peer carbide = bench.peers().carbide();
        Peer stock = bench.peers().stock();
        SampleData tenth = SampleData.of(bench.data().calls() / 10);

        timeBuild(carbide, SCRATCH, () -> tables.loadCarbide(SCRATCH, tenth));
        Figure small = timeBuild(carbide, SCRATCH, () -> tables.loadCarbide(SCRATCH, tenth));
        carbide.drop(SCRATCH);
        Figure ours = timeBuild(carbide, CallTables.NAME, tables::buildCarbide);
        timeBuild(stock, SCRATCH, () -> tables.loadStock(SCRATCH, tenth));
        stock.drop(SCRATCH);
        Figure theirs = timeBuild(stock, CallTables.NAME, () -> tables.loadStock(CallTables.NAME, bench.data()));

        TOTALS.requireSameAnswers(List.of(tables.carbide(), tables.stock()));
        bench.report().compare("CSV load", ours, "stock LOAD DATA", theirs, 1.5);
        bench.report().compare("CSV load", ours, "a tenth of the rows", small, 1 / 12.0);
    }

    /** Leaves the table {@link RegionTables#NAME} built. The mapped load goes first, on the colder JVM. */
    static void mappingCost(Bench bench) {
        Peer carbide = bench.peers().carbide();
        RegionTables tables = new RegionTables(bench.data(), bench.peers());
        ListStatistics mapped = new ListStatistics();
        ListStatistics plain = new ListStatistics();
        // In turns, since a JVM's first large load is slower by more than a mapping costs.
        for (int turn = 0; turn < TURNS; turn++) {
            mapped.addValue(
                    timeBuild(carbide, RegionTables.NAME, tables::buildCarbide).millis());
            plain.addValue(timeBuild(carbide, SCRATCH, () -> tables.buildUnmapped(SCRATCH))
                    .millis());
        }

        TOTALS.requireSameAnswers(List.of(tables.carbide(), new Copy("no mapping", carbide, SCRATCH)));
        carbide.drop(SCRATCH);
        bench.report()
                .compare(
                        "Load that keeps a learned mapping",
                        Figure.medianOf(mapped),
                        "no mapping",
                        Figure.medianOf(plain),
                        1 / 1.15);
    }

    private static Figure timeBuild(Peer peer, String table, Supplier<Figure> load) {
        List<Figure> figure = new ArrayList<>();
        peer.rebuild(table, () -> figure.add(load.get()));
        return figure.get(0);
    }
}
