package io.carbide.benchmark;

import io.carbide.engine.sql.SqlText;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.util.ListStatistics;

/** From the start of a server's process to its first answer. */
final class RestartSuite {
    private static final int STARTS = 3;

    private RestartSuite() {}

    static void firstAnswer(Bench bench) {
        CallTables tables = bench.tables();
        String lookup = Workload.lookupText(
                "msisdn", SqlText.string(bench.data().call(0).msisdn()));
        for (Map.Entry<String, String> first :
                List.of(Map.entry("lookup", lookup), Map.entry("report", ReportSuites.FULL))) {
            Workload query = Workload.of(first.getValue());
            query.requireSameAnswers(List.of(tables.carbide(), tables.stock()));
            Figure ours = time(bench.peers(), () -> tables.carbide().query(first.getValue()));
            Figure theirs = time(bench.peers(), () -> tables.stock().query(first.getValue()));
            bench.report().compare("Restart to a first " + first.getKey(), ours, Copy.STOCK, theirs, 2.0);
        }
    }

    private static Figure time(Peers peers, Runnable startAndAsk) {
        ListStatistics millis = new ListStatistics();
        for (int start = 0; start < STARTS; start++) {
            peers.stopAll();
            millis.addValue(Stopwatch.once(startAndAsk).millis());
        }
        return Figure.medianOf(millis);
    }
}
