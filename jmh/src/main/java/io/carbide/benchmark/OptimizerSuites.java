package io.carbide.benchmark;

import io.carbide.benchmark.Bench.Against;
import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.sample.SampleSelects;
import java.util.List;
import java.util.Map;

/** Statistics and bucket joins. */
final class OptimizerSuites {
    private static final double TARGET = 1.5;
    private static final int PARTITIONS = 12;

    private OptimizerSuites() {}

    /** The joins for which stock CarbonData shuffles although both tables have buckets. */
    static void bucketJoins(Bench bench) {
        SampleSelects rows = new SampleSelects(bench.data());
        List<Copy> copies = ReportSuites.withoutBroadcasts(bench, "calls_in_4", peer -> {
            ensureBucketed(
                    peer,
                    "calls_in_4",
                    "msisdn STRING, call_type STRING, duration INT",
                    4,
                    "SELECT msisdn, call_type, duration FROM (" + rows.calls() + ")");
            for (int buckets : List.of(4, 16)) {
                ensureBucketed(
                        peer,
                        "plans_in_" + buckets,
                        "msisdn STRING, call_type STRING, plan STRING",
                        buckets,
                        "SELECT msisdn, (SELECT max(call_type) FROM calls_in_4), plan FROM (" + rows.subscribers()
                                + ")");
            }
        });
        String join = "SELECT plan, count(*), sum(duration) FROM $calls JOIN plans_in_%d USING (%s) GROUP BY plan";
        bench.compare(
                "Join of 4 and 16 buckets",
                copies,
                Workload.of(join.formatted(16, "msisdn")),
                Pace.REPORT,
                Map.of(Copy.STOCK, TARGET));
        bench.compare(
                "Join on the bucket column and another",
                copies,
                Workload.of(join.formatted(4, "msisdn, call_type")),
                Pace.REPORT,
                Map.of(Copy.STOCK, TARGET));
    }

    private static void ensureBucketed(Peer peer, String table, String columns, int buckets, String rows) {
        peer.ensure(table, () -> {
            peer.query(
                    "CREATE TABLE %s (%s) STORED AS carbondata TBLPROPERTIES ('BUCKET_COLUMNS'='msisdn', 'BUCKET_NUMBER'='%d', 'SORT_COLUMNS'='msisdn')"
                            .formatted(table, columns, buckets));
            peer.query("INSERT INTO " + table + " " + rows);
        });
    }

    static void refresh(Bench bench) {
        List<Refresh> times = bench.each(OptimizerSuites::refreshOn);
        bench.report(
                "ANALYZE after loading 1 of " + PARTITIONS + " partitions",
                times.stream().map(Refresh::one).toList(),
                new Against("a full ANALYZE", times.get(0).full(), 5.0));
        bench.report("A full ANALYZE", times.stream().map(Refresh::full).toList());
    }

    private record Refresh(Figure full, Figure one) {}

    /** Statistics are taken once for each file, so each ANALYZE can be timed only once. */
    private static Refresh refreshOn(CallTables build) {
        Copy table = build.peers().copy("cdr_analyzed");
        Peer carbide = table.peer();
        String calls = "SELECT *, month(call_day) part FROM (" + new SampleSelects(build.data()).calls() + ")";
        Runnable analyze = () -> table.query("ANALYZE TABLE $calls COMPUTE STATISTICS FOR ALL COLUMNS");
        carbide.drop(table.table());
        table.query("CREATE TABLE $calls PARTITIONED BY (part) TBLPROPERTIES ('AUTO_ANALYZE'='false') AS " + calls
                + " WHERE month(call_day) = 1");
        // Warms the JVM, so that the full run is not the slower for being the first.
        analyze.run();
        table.query("INSERT OVERWRITE $calls " + calls);
        Figure full = Stopwatch.once(analyze);
        table.query("INSERT OVERWRITE $calls PARTITION (part) " + calls + " WHERE month(call_day) = 3");
        Figure one = Stopwatch.once(analyze);
        carbide.drop(table.table());
        return new Refresh(full, one);
    }
}
