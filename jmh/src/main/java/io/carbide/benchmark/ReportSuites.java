package io.carbide.benchmark;

import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.sample.Cell;
import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import io.carbide.sample.SampleTables;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Reports and joins that no summary serves. */
final class ReportSuites {
    static final String FULL = revenue("");
    static final String MONTH = revenue("WHERE call_day BETWEEN DATE '2025-03-01' AND DATE '2025-03-31'");
    static final String DAY = revenue("WHERE to_date(start_time) = DATE '2025-03-14'");

    private static final Workload ONE_MONTH =
            (copy, random) -> copy.query(copy.help() == Copy.Help.MONTH ? revenue("WHERE call_month = 3") : MONTH);
    private static final Workload ONE_DAY = (copy, random) -> copy.query(
            switch (copy.help()) {
                case NONE -> DAY;
                case DAY -> revenue("WHERE call_day = DATE '2025-03-14'");
                case MONTH -> revenue("WHERE call_month = 3 AND call_day = DATE '2025-03-14'");
            });

    /** Stock CarbonData always sorts within buckets, and refuses a SORT_SCOPE beside them. */
    private static final String BUCKETS = "'BUCKET_NUMBER'='8', 'BUCKET_COLUMNS'='msisdn', 'SORT_COLUMNS'='msisdn'";

    private static final Map<String, Double> NOT_SLOWER = Map.of(Copy.STOCK, Bench.NOT_SLOWER);

    private ReportSuites() {}

    static String revenue(String filter) {
        return "SELECT call_type, count(*), sum(charge), avg(duration) FROM $calls c " + filter + " GROUP BY call_type";
    }

    static void byMonth(Bench bench) {
        List<Copy> copies = bench.withStock(Layout.BY_CALLER, Layout.BY_TIME);
        copies.addAll(bench.onParquet(Layout.BY_TIME));
        copies.addAll(bench.on(Rival.DUCKDB, bench.tables()::duckDbByCaller));
        copies.addAll(bench.on(Rival.DUCKDB, bench.tables()::duckDbByTime));
        bench.compare("Full report", copies, Workload.of(FULL), Pace.REPORT, Map.of(Copy.STOCK, 3.0, Copy.SPARK, 1.0));
        bench.compare("Report on a month", copies, ONE_MONTH, Pace.REPORT, NOT_SLOWER);
        copies.addAll(bench.on(
                Rival.STOCK,
                () -> new Copy(
                        Copy.STOCK + ", by month, Carbide's query",
                        bench.peers().stock(),
                        CallTables.NAME)));
        bench.compare("Report on a day", copies, ONE_DAY, Pace.REPORT, Map.of(Copy.STOCK, 8.0));
    }

    static void byCell(Bench bench) {
        List<Copy> copies =
                bench.copies(build -> RegionTables.of(build).carbide(), RegionTables.of(bench.tables())::stock);
        Cell cell = bench.data().cell(bench.data().cells() / 2);
        Workload direct = Workload.of(revenue("WHERE cell_id = " + cell.cellId()));
        Workload joined =
                Workload.of(revenue("JOIN cells ON c.cell_id = cells.cell_id WHERE site = '" + cell.site() + "'"));

        bench.compare("Report on one cell_id", copies, direct, Pace.REPORT, Map.of(Copy.STOCK, 8.0));
        bench.compare("The same through a join", copies, joined, Pace.REPORT, Map.of(Copy.STOCK, 4.0));
    }

    /** Broadcasts are off on both sides: this is the join of two tables that are too large for one. */
    static void bucketJoin(Bench bench) {
        bench.compare(
                "Bucket join",
                withoutBroadcasts(bench, "cdr_bucketed", peer -> ensureBucketed(peer, bench.data())),
                Workload.of(
                        """
                        SELECT plan, count(*), sum(charge) FROM $calls c
                        JOIN subscribers_bucketed s ON c.msisdn = s.msisdn GROUP BY plan"""),
                Pace.REPORT,
                NOT_SLOWER);
    }

    /** A table of each build and of stock, which is made first if need be, on servers that broadcast no side of a join. */
    static List<Copy> withoutBroadcasts(Bench bench, String table, Consumer<Peer> ensure) {
        BiFunction<String, ServerPeer, Copy> copy = (name, server) -> {
            ensure.accept(server);
            return new Copy(name, server.with("spark.sql.autoBroadcastJoinThreshold", "-1"), table);
        };
        return bench.copies(
                build -> copy.apply(build.peers().name(), build.peers().carbide()),
                () -> copy.apply(Copy.STOCK, bench.peers().stock()));
    }

    private static void ensureBucketed(Peer peer, SampleData data) {
        SampleSelects rows = new SampleSelects(data);
        String format = " STORED AS carbondata TBLPROPERTIES (" + BUCKETS + ")";
        // Only the columns that the join reads: others would cost time to build and change nothing.
        peer.ensure("cdr_bucketed", () -> {
            peer.query("CREATE TABLE cdr_bucketed (msisdn STRING, charge DECIMAL(10,2))" + format);
            peer.query("INSERT INTO cdr_bucketed SELECT msisdn, charge FROM (" + rows.calls() + ")");
        });
        peer.ensure("subscribers_bucketed", () -> {
            peer.query("CREATE TABLE subscribers_bucketed (" + SampleTables.SUBSCRIBER_COLUMNS + ")" + format);
            peer.query("INSERT INTO subscribers_bucketed " + rows.subscribers());
        });
    }
}
