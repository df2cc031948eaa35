package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every suite works with.
 *
 * @param builds Carbide, and then the earlier release if the run has one. Suites do all that is Carbide's on each
 */
record Bench(SampleData data, List<CallTables> builds, Set<Rival> leftOut, Stopwatch stopwatch, Report report) {
    static final long FEWEST_ROWS = 1000;
    /** No benchmark may be more than a tenth slower than stock. */
    static final double NOT_SLOWER = 1 / 1.1;
    /** Nor more than 15% slower than an earlier release. */
    static final double NOT_SLOWER_THAN_RELEASE = 1 / 1.15;

    /**
     * What one of Carbide's figures is set against.
     *
     * @param target how many times faster Carbide is meant to be
     */
    record Against(String name, Figure figure, @Nullable Double target) {}

    /** Carbide's tables, and those of the other peers. */
    CallTables tables() {
        return builds.get(0);
    }

    Peers peers() {
        return tables().peers();
    }

    /** A result for each build. */
    <T> List<T> each(Function<CallTables, T> work) {
        return builds.stream().map(work).toList();
    }

    /** One result, or none if the run leaves that peer out. */
    <T> List<T> on(Rival rival, Supplier<T> work) {
        boolean absent = leftOut.contains(rival) || (rival.needsStock() && leftOut.contains(Rival.STOCK));
        return absent ? List.of() : List.of(work.get());
    }

    /** Each build's copy, then stock's unless it is left out. */
    List<Copy> copies(Function<CallTables, Copy> ours, Supplier<Copy> stock) {
        return Stream.concat(each(ours).stream(), on(Rival.STOCK, stock).stream())
                .toList();
    }

    /** The main table of each build, then of stock and of the other peers. */
    List<Copy> mainTables() {
        List<Copy> copies = new ArrayList<>(copies(CallTables::carbide, tables()::stock));
        copies.addAll(on(Rival.FLAT, tables()::stockFlat));
        copies.addAll(on(Rival.PARQUET, tables()::parquet));
        copies.addAll(on(Rival.DUCKDB, tables()::duckDb));
        return copies;
    }

    /**
     * Checks the answers, times the copies and reports each ratio.
     *
     * @param copies those of the builds come first
     * @param targets by the copy's name, how many times faster Carbide is meant to be
     */
    List<Timing> compare(
            String benchmark, List<Copy> copies, Workload workload, Stopwatch.Pace pace, Map<String, Double> targets) {
        workload.requireSameAnswers(copies);
        String title = copies.get(0).peer() instanceof ServerPeer carbide
                ? benchmark + " (" + carbide.lastRoute() + ")"
                : benchmark;
        List<Timing> timings = time(pace, copies.stream().map(workload::on).toList());
        List<Against> others = new ArrayList<>();
        for (int i = builds.size(); i < copies.size(); i++) {
            String name = copies.get(i).name();
            others.add(new Against(name, timings.get(i).median(), targets.get(name)));
        }
        report(title, Timing.medians(ofBuilds(timings)), others);
        return timings;
    }

    /** Times the builds' calls, which come first, in turns, and then each of the others. */
    List<Timing> time(Stopwatch.Pace pace, List<? extends Supplier<?>> calls) {
        List<Timing> timings = new ArrayList<>(stopwatch.inTurns(pace, ofBuilds(calls)));
        calls.stream().skip(builds.size()).forEach(call -> timings.add(stopwatch.time(pace, call)));
        return timings;
    }

    /** The start of a list in which the builds come first. */
    <T> List<T> ofBuilds(List<T> all) {
        return all.subList(0, builds.size());
    }

    /**
     * Sets Carbide's figure against the release's and the others, or gives it alone if there are none.
     *
     * @param figures one for each build
     */
    void report(String title, List<Figure> figures, List<Against> others) {
        Figure ours = figures.get(0);
        for (int i = 1; i < builds.size(); i++) {
            report.compare(title, ours, builds.get(i).peers().name(), figures.get(i), NOT_SLOWER_THAN_RELEASE);
        }
        others.forEach(other -> report.compare(title, ours, other.name(), other.figure(), other.target()));
        if (builds.size() == 1 && others.isEmpty()) {
            report.single(title, ours);
        }
    }

    void report(String title, List<Figure> figures, Against... others) {
        report(title, figures, List.of(others));
    }
}
