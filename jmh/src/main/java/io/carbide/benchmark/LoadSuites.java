package io.carbide.benchmark;

import com.google.common.collect.Lists;
import io.carbide.benchmark.Bench.Against;
import io.carbide.sample.SampleData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Loads. They are too long for JMH, so each is timed whole, after a smaller one has warmed the JVM. */
final class LoadSuites {
    private static final String TOTALS_TEXT =
            """
            SELECT count(*), sum(call_id), min(msisdn), max(peer), sum(cell_id), max(region), min(call_type),
              max(start_time), sum(duration), sum(charge), min(call_day) FROM $calls""";

    /** Sees every column, so that two tables agree on it only if they were loaded alike. */
    static final Workload TOTALS = Workload.of(TOTALS_TEXT);

    private static final String TENTH = "a tenth of the rows";
    private static final String SCRATCH = "cdr_scratch";

    private LoadSuites() {}

    /**
     * How one peer loads the calls from CSV.
     *
     * @param main the table that the other suites read
     * @param load creates a table and gives the time of the load
     * @param settle waits for the background work on the main table
     */
    private record Loader(Copy main, BiFunction<String, SampleData, Figure> load, Runnable settle) {
        Loader(Copy main, BiFunction<String, SampleData, Figure> load) {
            this(main, load, () -> {});
        }

        /** Checks the rows and drops them, so that no background work on them runs in another's turn. */
        Figure intoScratch(SampleData rows, BiConsumer<SampleData, Copy> check) {
            Figure time = timeBuild(main.peer(), SCRATCH, () -> load.apply(SCRATCH, rows));
            check.accept(rows, new Copy(main.name(), main.peer(), SCRATCH));
            main.peer().drop(SCRATCH);
            return time;
        }

        /** Keeps the table if the other suites would have to build it. */
        Figure takeTurn(SampleData rows, BiConsumer<SampleData, Copy> check) {
            if (Peer.hasBuilt(main.peer().folder(), main.table())) {
                return intoScratch(rows, check);
            }
            return timeBuild(main.peer(), main.table(), () -> {
                Figure time = load.apply(main.table(), rows);
                check.accept(rows, main);
                settle.run();
                return time;
            });
        }
    }

    static void csv(Bench bench) {
        CallTables tables = bench.tables();
        List<Loader> loaders = new ArrayList<>(bench.each(build -> new Loader(
                build.peers().copy(CallTables.NAME),
                build::loadCarbide,
                () -> BackgroundCompaction.awaitSettled(build.peers().carbide(), CallTables.NAME))));
        loaders.addAll(bench.on(
                Rival.STOCK,
                () -> new Loader(new Copy(Copy.STOCK, bench.peers().stock(), CallTables.NAME), tables::loadStock)));
        loaders.addAll(bench.on(
                Rival.DUCKDB,
                () -> new Loader(
                        new Copy(Copy.DUCKDB, bench.peers().duckDb(), Layout.BY_CALLER.table()),
                        tables::loadDuckDbByCaller)));
        Map<SampleData, List<List<String>>> totals = new HashMap<>();
        BiConsumer<SampleData, Copy> check = (rows, copy) -> {
            List<List<String>> found = copy.query(TOTALS_TEXT);
            Answers.requireSame("the first load", totals.computeIfAbsent(rows, first -> found), copy.name(), found);
        };

        SampleData tenth = SampleData.of(bench.data().calls() / 10);
        loaders.forEach(loader -> loader.intoScratch(tenth, check));
        List<Supplier<Figure>> loads = new ArrayList<>();
        loaders.forEach(loader -> loads.add(() -> loader.takeTurn(bench.data(), check)));
        loads.add(() -> loaders.get(0).intoScratch(tenth, check));
        List<String> names =
                new ArrayList<>(Lists.transform(loaders, loader -> loader.main().name()));
        names.add(TENTH);
        bench.report(
                "CSV load",
                names,
                bench.stopwatch().mediansInTurns(loads),
                Map.of(Copy.STOCK, 3.0, Copy.DUCKDB, 1.0, TENTH, 1 / 12.0));
    }

    /** Leaves the table {@link RegionTables#NAME} built. The mapped load goes first, on the colder JVM. */
    static void mappingCost(Bench bench) {
        Peer carbide = bench.peers().carbide();
        List<Supplier<Figure>> loads = new ArrayList<>(bench.<Supplier<Figure>>each(build ->
                () -> timeBuild(build.peers().carbide(), RegionTables.NAME, RegionTables.of(build)::buildCarbide)));
        loads.add(() -> timeBuild(
                carbide, SCRATCH, () -> RegionTables.of(bench.tables()).buildUnmapped(SCRATCH)));
        // In turns, since a JVM's first large load is slower by more than a mapping costs.
        List<Figure> times = bench.stopwatch().mediansInTurns(loads);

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
