package io.carbide.benchmark;

import io.carbide.benchmark.Bench.Against;
import io.carbide.engine.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** From the start of a server's process to its first answer. */
final class RestartSuite {
    private static final int STARTS = 3;

    private RestartSuite() {}

    static void firstAnswer(Bench bench) {
        String lookup = Workload.lookupText(
                "msisdn", SqlText.string(bench.data().call(0).msisdn()));
        for (Map.Entry<String, String> first :
                List.of(Map.entry("lookup", lookup), Map.entry("report", ReportSuites.FULL))) {
            Workload.of(first.getValue()).requireSameAnswers(bench.copies(CallTables::carbide, bench.tables()::stock));
            bench.peers().carbide().jvm().awaitClassArchive();
            List<Supplier<Figure>> starts =
                    new ArrayList<>(bench.each(build -> restart(bench, build::carbide, first.getValue())));
            starts.addAll(bench.on(Rival.STOCK, () -> restart(bench, bench.tables()::stock, first.getValue())));
            List<Figure> times = Stopwatch.mediansInTurns(STARTS, starts);
            bench.report(
                    "Restart to a first " + first.getKey(),
                    bench.ofBuilds(times),
                    bench.on(Rival.STOCK, () -> new Against(Copy.STOCK, times.get(times.size() - 1), 2.0)));
        }
    }

    private static Supplier<Figure> restart(Bench bench, Supplier<Copy> start, String query) {
        return () -> {
            bench.peers().stopAll();
            return Stopwatch.once(() -> start.get().query(query));
        };
    }
}
