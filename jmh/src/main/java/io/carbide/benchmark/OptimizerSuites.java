package io.carbide.benchmark;

import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.sample.SampleSelects;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Statistics, bucket joins and TPC-H. */
final class OptimizerSuites {
    /** As many call records as make TPC-H's scale 1. */
    private static final double ROWS_PER_SCALE = 10_000_000;

    private static final double TPCH_TARGET = 2;
    private static final double TARGET = 1.5;
    private static final int PARTITIONS = 12;

    private OptimizerSuites() {}

    /** Checking a query's answer also warms it up. */
    static void tpch(Bench bench) {
        Peer duckDb = bench.peers().duckDb();
        TpchFiles files = new TpchFiles(
                bench.data().calls() / ROWS_PER_SCALE, duckDb.folder().resolve("tpch"), duckDb);
        TpchTables reference = TpchTables.onDuckDb(files);
        List<TpchTables> peers = new ArrayList<>(List.of(
                TpchTables.onCarbonData(Copy.CARBIDE, bench.peers().carbide(), files),
                TpchTables.onCarbonData(Copy.STOCK, bench.peers().stock(), files)));
        if (!bench.tables().leftOut().contains(CallTables.Extra.PARQUET)) {
            peers.add(TpchTables.onParquet(bench.peers().stock(), files));
        }
        peers.add(reference);
        int runs = (int) Math.max(1, Math.round(3 * bench.stopwatch().factor()));
        double[] logSums = new double[peers.size()];
        for (int number = 1; number <= TpchTables.QUERIES; number++) {
            int query = number;
            List<List<String>> expected = reference.run(query);
            List<Figure> times = new ArrayList<>();
            for (TpchTables peer : peers) {
                peer.requireAnswer(query, expected);
                Figure time = bench.stopwatch()
                        .time(new Pace(0, 100, runs, 100), () -> peer.run(query))
                        .median();
                logSums[times.size()] += Math.log(time.millis());
                times.add(time);
            }
            bench.report().compare("TPC-H Q" + query, times.get(0), Copy.STOCK, times.get(1), null);
        }
        List<Figure> means = Arrays.stream(logSums)
                .mapToObj(sum -> Figure.ofMillis(Math.exp(sum / TpchTables.QUERIES), TpchTables.QUERIES))
                .toList();
        for (int i = 1; i < peers.size(); i++) {
            bench.report()
                    .compare(
                            "TPC-H at scale " + Figure.rounded(files.scale()) + ", geometric mean",
                            means.get(0),
                            peers.get(i).name(),
                            means.get(i),
                            i == 1 ? TPCH_TARGET : null);
        }
    }

    /** The joins for which stock CarbonData shuffles although both tables have buckets. */
    static void bucketJoins(Bench bench) {
        Peer carbide = bench.peers().carbide().with("spark.sql.autoBroadcastJoinThreshold", "-1");
        Peer stock = bench.peers().stock().with("spark.sql.autoBroadcastJoinThreshold", "-1");
        SampleSelects rows = new SampleSelects(bench.data());
        for (Peer peer : List.of(carbide, stock)) {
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
        }
        List<Copy> copies =
                List.of(new Copy(Copy.CARBIDE, carbide, "calls_in_4"), new Copy(Copy.STOCK, stock, "calls_in_4"));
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

    /** Statistics are taken once for each file, so each ANALYZE can be timed only once. */
    static void refresh(Bench bench) {
        Peer carbide = bench.peers().carbide();
        Copy table = new Copy(Copy.CARBIDE, carbide, "cdr_analyzed");
        String calls = "SELECT *, month(call_day) part FROM (" + new SampleSelects(bench.data()).calls() + ")";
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
        bench.report()
                .compare("ANALYZE after loading 1 of " + PARTITIONS + " partitions", one, "a full ANALYZE", full, 5.0);
    }
}
