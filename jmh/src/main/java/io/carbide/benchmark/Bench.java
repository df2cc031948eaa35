package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every suite works with.
 *
 * @param builds Carbide, and then the earlier release if the run has one. Suites do all that is Carbide's on each
 * @param releaseTarget how many times faster than the release Carbide is meant to be
 */
record Bench(
        SampleData data,
        List<CallTables> builds,
        Set<Rival> leftOut,
        Stopwatch stopwatch,
        Report report,
        double releaseTarget) {
    static final long FEWEST_ROWS = 1000;
    /** No benchmark may be more than a tenth slower than stock, or than an earlier release. */
    static final double NOT_SLOWER = 1 / 1.1;

    /**
     * What one of Carbide's figures is set against.
     *
     * @param target how many times faster Carbide is meant to be
     */
    record Against(String name, Figure figure, @Nullable Double target) {}

    Bench(SampleData data, List<CallTables> builds, Set<Rival> leftOut, Stopwatch stopwatch, Report report) {
        this(data, builds, leftOut, stopwatch, report, NOT_SLOWER);
    }

    Bench demandingOfRelease(double speedUp) {
        return new Bench(data, builds, leftOut, stopwatch, report, speedUp);
    }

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

    boolean has(Rival rival) {
        return !leftOut.contains(rival) && !(rival == Rival.FLAT && leftOut.contains(Rival.STOCK));
    }

    /** One result, or none if the run leaves that peer out. */
    <T> List<T> on(Rival rival, Supplier<T> work) {
        return has(rival) ? List.of(work.get()) : List.of();
    }

    /** Each build's copy, then stock's unless it is left out. */
    List<Copy> copies(Function<CallTables, Copy> ours, Supplier<Copy> stock) {
        return Stream.concat(each(ours).stream(), on(Rival.STOCK, stock).stream())
                .toList();
    }

    /** The main table of each build, then stock's in Carbide's layout and in others. */
    List<Copy> withStock(Layout... others) {
        List<Copy> copies = new ArrayList<>(copies(CallTables::carbide, () -> tables().stock(Layout.BY_MONTH)));
        Stream.of(others).forEach(layout -> copies.addAll(on(Rival.FLAT, () -> tables().stock(layout))));
        return copies;
    }

    /** The main table on Spark and on Trino, in Carbide's layout and in one that suits the work. */
    List<Copy> onParquet(Layout suited) {
        List<Layout> layouts = List.of(Layout.BY_MONTH, suited);
        List<Copy> copies = new ArrayList<>();
        layouts.forEach(layout -> copies.addAll(on(Rival.PARQUET, () -> tables().spark(layout))));
        layouts.forEach(layout -> copies.addAll(on(Rival.TRINO, () -> tables().trino(layout))));
        return copies;
    }

    /**
     * Checks the answers, times the copies in turns and reports each ratio.
     *
     * @param copies those of the builds come first
     * @param targets by peer, how many times faster Carbide is meant to be
     */
    List<Timing> compare(
            String benchmark, List<Copy> copies, Workload workload, Stopwatch.Pace pace, Map<String, Double> targets) {
        workload.requireSameAnswers(copies);
        // Another copy may be on the same server, and would leave its route.
        workload.on(copies.get(0)).get();
        String title = copies.get(0).peer() instanceof ServerPeer carbide
                ? benchmark + " (" + carbide.lastRoute() + ")"
                : benchmark;
        List<Timing> timings =
                stopwatch.inTurns(pace, copies.stream().map(workload::on).toList());
        report(title, Copy.namesOf(copies), Timing.medians(timings), targets);
        return timings;
    }

    /** The start of a list in which the builds come first. */
    <T> List<T> ofBuilds(List<T> all) {
        return all.subList(0, builds.size());
    }

    /**
     * Sets Carbide's figure against the release's and the others, or gives it alone if there are none. Of a peer's several
     * figures, only the best is a headline and has a target.
     *
     * @param figures one for each build
     */
    void report(String title, List<Figure> figures, List<Against> others) {
        Figure ours = figures.get(0);
        for (int i = 1; i < builds.size(); i++) {
            report.add(new Result(title, ours, builds.get(i).peers().name(), figures.get(i), true), releaseTarget);
        }
        for (Against other : others) {
            List<Against> layouts = others.stream()
                    .filter(any -> Copy.peerOf(any.name()).equals(Copy.peerOf(other.name())))
                    .toList();
            boolean best = layouts.stream()
                    .allMatch(any -> any.figure().millis() >= other.figure().millis());
            String name = best && layouts.size() > 1 ? other.name() + ": its best" : other.name();
            report.add(new Result(title, ours, name, other.figure(), best), best ? other.target() : null);
        }
        if (builds.size() == 1 && others.isEmpty()) {
            report.single(title, ours);
        }
    }

    void report(String title, List<Figure> figures, Against... others) {
        report(title, figures, List.of(others));
    }

    /**
     * @param figures one for each name, of which those of the builds come first
     * @param targets by peer
     */
    void report(String title, List<String> names, List<Figure> figures, Map<String, Double> targets) {
        report(
                title,
                ofBuilds(figures),
                IntStream.range(builds.size(), names.size())
                        .mapToObj(
                                i -> new Against(names.get(i), figures.get(i), targets.get(Copy.peerOf(names.get(i)))))
                        .toList());
    }

    /** The same for one query of a set, which is no headline. */
    void reportPart(String title, List<String> names, List<Figure> figures, Map<String, Double> targets) {
        if (names.size() == 1) {
            report.single(title, figures.get(0));
        }
        for (int i = 1; i < names.size(); i++) {
            Double target = i < builds.size() ? Double.valueOf(releaseTarget) : targets.get(names.get(i));
            report.compare(title, figures.get(0), names.get(i), figures.get(i), target);
        }
    }
}
