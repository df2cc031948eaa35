package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What every suite works with. */
record Bench(SampleData data, Peers peers, CallTables tables, Stopwatch stopwatch, Report report) {
    static final long FEWEST_ROWS = 1000;
    /** No benchmark may be more than a tenth slower than stock. */
    static final double NOT_SLOWER = 1 / 1.1;

    /**
     * Times Carbide, which comes first, beside the other copies, and reports each ratio.
     *
     * @param targets by the copy's name, how many times faster Carbide is meant to be
     */
    List<Timing> compare(
            String benchmark, List<Copy> copies, Workload workload, Stopwatch.Pace pace, Map<String, Double> targets) {
        workload.requireSameAnswers(copies);
        String title = copies.get(0).peer() instanceof ServerPeer carbide
                ? benchmark + " (" + carbide.lastRoute() + ")"
                : benchmark;
        List<Timing> timings = new ArrayList<>();
        for (Copy copy : copies) {
            Timing timing = stopwatch.time(pace, workload.on(copy));
            timings.add(timing);
            if (timings.size() > 1) {
                report.compare(title, timings.get(0).median(), copy.name(), timing.median(), targets.get(copy.name()));
            }
        }
        return timings;
    }
}
