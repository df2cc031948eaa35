package io.carbide.benchmark;

import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import io.carbide.service.client.RemoteResult;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What happens to Carbide as partitions, rows, loads and results grow. */
final class GrowthSuites {
    private static final int PARTITIONS = 3000;
    private static final int GROWTH = 5;
    private static final String SMALL_HEAP = "2g";

    private GrowthSuites() {}

    /** Pruning cannot be timed alone from outside, so this times a whole lookup that includes it: an upper bound. */
    static void manyPartitions(Bench bench) {
        ServerPeer carbide = bench.peers().carbide();
        carbide.ensure("many_partitions", () -> {
            String bounds = IntStream.rangeClosed(1, PARTITIONS)
                    .mapToObj(Integer::toString)
                    .collect(Collectors.joining(", "));
            carbide.query("CREATE TABLE many_partitions (id BIGINT, square BIGINT) PARTITIONED BY (id) STORED AS"
                    + " carbondata TBLPROPERTIES ('SORT_COLUMNS'='id', 'PARTITION_TYPE'='RANGE', 'RANGE_INFO'='"
                    + bounds
                    + "')");
            carbide.query("INSERT INTO many_partitions SELECT id, id * id FROM range(" + PARTITIONS + ")");
        });
        IntFunction<List<List<String>>> lookup =
                id -> carbide.query("SELECT square FROM many_partitions WHERE id = " + id);
        Answers.requireSame(Copy.CARBIDE, lookup.apply(2000), "arithmetic", List.of(List.of("4000000")));
        String title = "Lookup with its pruning (" + carbide.lastRoute() + ")";

        Peer stock = bench.peers().stock();
        Timing ours = bench.stopwatch()
                .time(
                        Pace.LOOKUP,
                        () -> lookup.apply(ThreadLocalRandom.current().nextInt(PARTITIONS)));
        Timing theirs = bench.stopwatch().time(Pace.LOOKUP, () -> stock.query("SELECT 1"));
        bench.report().compare(title, ours.median(), "SELECT 1 on Spark", theirs.median(), 10.0);
    }

    static void moreRows(Bench bench) {
        ServerPeer carbide = bench.peers().carbide();
        SampleData more = SampleData.of(bench.data().calls() * GROWTH);
        Copy large = new Copy(Copy.CARBIDE, carbide, "cdr_large");
        carbide.ensure(large.table(), () -> {
            bench.tables().createOnCarbide(large.table());
            large.query("INSERT INTO $calls " + new SampleSelects(more).calls());
            BackgroundCompaction.awaitSettled(carbide, large.table());
        });
        Workload lookup = Workload.lookup("msisdn", more);
        lookup.requireSameAnswers(
                List.of(large, new Copy("the Spark route", carbide.with("carbide.route", "spark"), large.table())));

        compareWithMainTable(bench, "Lookup in " + GROWTH + " times the rows", lookup.on(large), 1 / 1.5);

        Timing grown = bench.stopwatch().time(Pace.REPORT, () -> large.query(ReportSuites.FULL));
        Copy main = bench.tables().carbide();
        Timing usual = bench.stopwatch().time(Pace.REPORT, () -> main.query(ReportSuites.FULL));
        bench.report()
                .compare(
                        "Full report on " + GROWTH + " times the rows",
                        grown.median(),
                        "the main table",
                        usual.median(),
                        1 / 5.5);
    }

    /** Both tables hold the sort column and those that the report reads. Others would only cost time to build. */
    static void dailyPartitions(Bench bench) {
        String columns = "msisdn STRING, call_type STRING, duration INT, charge DECIMAL(10,2), call_day DATE";
        String rows = "SELECT msisdn, call_type, duration, charge, call_day FROM ("
                + new SampleSelects(SampleData.of(bench.data().calls() * GROWTH)).calls() + ")";
        Copy ours = new Copy(Copy.CARBIDE, bench.peers().carbide(), "cdr_by_day");
        ours.peer().ensure(ours.table(), () -> {
            ours.query(
                    "CREATE TABLE $calls (" + columns
                            + ") PARTITIONED BY (call_day) TBLPROPERTIES ('SORT_COLUMNS'='msisdn', 'PARTITION_INTERVAL'='1 day')");
            ours.query("INSERT INTO $calls " + rows);
            BackgroundCompaction.awaitSettled(bench.peers().carbide(), ours.table());
        });
        Copy flat = new Copy(Copy.STOCK_FLAT, bench.peers().stock(), "cdr_flat_large");
        flat.peer().ensure(flat.table(), () -> {
            flat.query("CREATE TABLE $calls (" + columns + ") STORED AS carbondata TBLPROPERTIES ("
                    + CallTables.STOCK_SORTING + ")");
            flat.query("INSERT INTO $calls " + rows);
        });
        bench.compare(
                "Long calls of one week in " + GROWTH + " times the rows",
                List.of(ours, flat),
                Workload.of(ReportSuites.revenue(
                        "WHERE call_day BETWEEN DATE '2025-03-10' AND DATE '2025-03-16' AND duration > "
                                + SampleData.LONGEST_CALL * 9 / 10)),
                Pace.REPORT,
                Map.of(Copy.STOCK_FLAT, 25.0));
    }

    static void manyLoads(Bench bench) {
        Copy daily = new Copy(Copy.CARBIDE, bench.peers().carbide(), "cdr_daily");
        long calls = bench.data().calls();
        daily.peer().ensure(daily.table(), () -> {
            bench.tables().createOnCarbide(daily.table());
            SampleSelects rows = new SampleSelects(bench.data());
            for (int day = 0; day < SampleData.DAYS; day++) {
                daily.query("INSERT INTO $calls "
                        + rows.calls(calls * day / SampleData.DAYS, calls * (day + 1) / SampleData.DAYS));
            }
            BackgroundCompaction.awaitSettled(bench.peers().carbide(), daily.table());
        });
        Workload lookup = Workload.lookup("msisdn", bench.data());
        lookup.requireSameAnswers(List.of(daily, bench.tables().carbide()));

        compareWithMainTable(bench, "Lookup after " + SampleData.DAYS + " loads", lookup.on(daily), 0.5);
    }

    /** The main table is timed second, on the warmer JVM. */
    private static void compareWithMainTable(Bench bench, String benchmark, Supplier<?> lookup, double target) {
        Copy main = bench.tables().carbide();
        Timing grown = bench.stopwatch().time(Pace.COLD_LOOKUP, lookup);
        String title = benchmark + " (" + bench.peers().carbide().lastRoute() + ")";
        Timing usual = bench.stopwatch()
                .time(Pace.LOOKUP, Workload.lookup("msisdn", bench.data()).on(main));
        bench.report().compare(title, grown.median(), "the main table", usual.median(), target);
    }

    static void largeResult(Bench bench) {
        String table = bench.tables().carbide().table();
        ServerPeer small = bench.peers().carbide(SMALL_HEAP);
        long calls = bench.data().calls();
        Figure time = Stopwatch.once(() -> {
            try (RemoteResult result = small.stream("SELECT * FROM " + table, List.of())) {
                LongSummaryStatistics ids = new LongSummaryStatistics();
                result.forEachRemaining(row -> ids.accept(row.get(0).asLong()));
                if (ids.getCount() != calls || ids.getSum() != calls * (calls + 1) / 2) {
                    throw new IllegalStateException("Expected the call ids 1 to " + calls + ", but got " + ids);
                }
            }
        });
        bench.report().single("Every row as JSON, from a heap of " + SMALL_HEAP, time);
    }
}
