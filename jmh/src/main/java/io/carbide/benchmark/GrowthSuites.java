package io.carbide.benchmark;

import com.google.common.collect.Lists;
import io.carbide.benchmark.Bench.Against;
import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import io.carbide.sample.SampleTables;
import io.carbide.service.client.RemoteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What happens to Carbide as partitions, rows, loads and results grow. */
final class GrowthSuites {
    private static final int PARTITIONS = 3000;
    private static final int GROWTH = 5;
    private static final String SMALL_HEAP = "2g";
    private static final String MAIN = "the main table";
    private static final String BY_DAY =
            " PARTITIONED BY (call_day) TBLPROPERTIES ('SORT_COLUMNS'='msisdn', 'PARTITION_INTERVAL'='1 day')";

    private GrowthSuites() {}

    /** Pruning cannot be timed alone from outside, so this times a whole lookup that includes it: an upper bound. */
    static void manyPartitions(Bench bench) {
        List<Supplier<?>> calls = new ArrayList<>(bench.<Supplier<?>>each(
                build -> lookupInManyPartitions(build.peers().carbide())));
        String title = "Lookup with its pruning (" + bench.peers().carbide().lastRoute() + ")";
        for (Peer stock : bench.on(Rival.STOCK, bench.peers()::stock)) {
            calls.add(() -> stock.query("SELECT 1"));
        }
        List<Figure> times = Timing.medians(bench.stopwatch().inTurns(Pace.LOOKUP, calls));
        bench.report(
                title,
                bench.ofBuilds(times),
                bench.on(Rival.STOCK, () -> new Against("SELECT 1 on Spark", times.get(times.size() - 1), 10.0)));
    }

    private static Supplier<?> lookupInManyPartitions(ServerPeer carbide) {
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
        return () -> lookup.apply(ThreadLocalRandom.current().nextInt(PARTITIONS));
    }

    static void moreRows(Bench bench) {
        SampleData more = SampleData.of(bench.data().calls() * GROWTH);
        List<Copy> large = bench.each(build -> build.ensure("cdr_large", copy -> {
            build.createOnCarbide(copy.table());
            copy.query("INSERT INTO $calls " + new SampleSelects(more).calls());
        }));
        Workload lookup = Workload.lookup("msisdn", more);
        Copy onSpark = new Copy(
                "the Spark route",
                bench.peers().carbide().with("carbide.route", "spark"),
                large.get(0).table());
        lookup.requireSameAnswers(
                Stream.concat(Stream.of(onSpark), large.stream()).toList());

        compareWithMainTable(
                bench,
                "Lookup in " + GROWTH + " times the rows",
                large,
                lookup,
                Workload.lookup("msisdn", bench.data()),
                Pace.COLD_LOOKUP,
                1 / 1.5);

        Workload full = Workload.of(ReportSuites.FULL);
        compareWithMainTable(
                bench, "Full report on " + GROWTH + " times the rows", large, full, full, Pace.REPORT, 1 / 5.5);
    }

    /** The main table's rows in a partition for each day. */
    static void lookupInDays(Bench bench) {
        List<Copy> copies = new ArrayList<>(bench.each(GrowthSuites::inDays));
        copies.add(mainTable(bench));
        bench.compare(
                "Lookup in " + SampleData.DAYS + " partitions",
                copies,
                Workload.lookup("msisdn", bench.data()),
                Pace.COLD_LOOKUP,
                Map.of(MAIN, 1 / 1.5));
    }

    static Copy inDays(CallTables build) {
        return build.ensure("cdr_in_days", copy -> {
            copy.query("CREATE TABLE $calls (" + SampleTables.CALL_COLUMNS + ")" + BY_DAY);
            copy.query("INSERT INTO $calls " + new SampleSelects(build.data()).calls());
        });
    }

    private static Copy mainTable(Bench bench) {
        Copy main = bench.tables().carbide();
        return new Copy(MAIN, main.peer(), main.table());
    }

    /** Both tables hold the sort column and those that the report reads. Others would only cost time to build. */
    static void dailyPartitions(Bench bench) {
        String columns = "msisdn STRING, call_type STRING, duration INT, charge DECIMAL(10,2), call_day DATE";
        String rows = "SELECT msisdn, call_type, duration, charge, call_day FROM ("
                + new SampleSelects(SampleData.of(bench.data().calls() * GROWTH)).calls() + ")";
        List<Copy> copies = new ArrayList<>(bench.each(build -> build.ensure("cdr_by_day", copy -> {
            copy.query("CREATE TABLE $calls (" + columns + ")" + BY_DAY);
            copy.query("INSERT INTO $calls " + rows);
        })));
        copies.addAll(bench.on(Rival.STOCK, () -> {
            Copy flat = new Copy(Copy.STOCK + ", by caller", bench.peers().stock(), "cdr_flat_large");
            flat.peer().ensure(flat.table(), () -> {
                flat.query("CREATE TABLE $calls (" + columns + ") STORED AS carbondata TBLPROPERTIES ("
                        + CallTables.STOCK_SORTING + ")");
                flat.query("INSERT INTO $calls " + rows);
            });
            return flat;
        }));
        bench.compare(
                "Long calls of one week in " + GROWTH + " times the rows",
                copies,
                Workload.of(ReportSuites.revenue(
                        "WHERE call_day BETWEEN DATE '2025-03-10' AND DATE '2025-03-16' AND duration > "
                                + SampleData.LONGEST_CALL * 9 / 10)),
                Pace.REPORT,
                Map.of(Copy.STOCK, 25.0));
    }

    static void manyLoads(Bench bench) {
        long calls = bench.data().calls();
        List<Copy> daily = bench.each(build -> build.ensure("cdr_daily", copy -> {
            build.createOnCarbide(copy.table());
            SampleSelects rows = new SampleSelects(bench.data());
            for (int day = 0; day < SampleData.DAYS; day++) {
                copy.query("INSERT INTO $calls "
                        + rows.calls(calls * day / SampleData.DAYS, calls * (day + 1) / SampleData.DAYS));
            }
        }));
        Workload lookup = Workload.lookup("msisdn", bench.data());
        lookup.requireSameAnswers(Stream.concat(Stream.of(bench.tables().carbide()), daily.stream())
                .toList());

        compareWithMainTable(
                bench, "Lookup after " + SampleData.DAYS + " loads", daily, lookup, lookup, Pace.COLD_LOOKUP, 0.5);
    }

    /** @param usual what the main table is asked */
    private static void compareWithMainTable(
            Bench bench, String benchmark, List<Copy> tables, Workload work, Workload usual, Pace pace, double target) {
        List<Supplier<?>> calls = new ArrayList<>(Lists.transform(tables, work::on));
        calls.add(usual.on(mainTable(bench)));
        calls.get(0).get();
        String title = benchmark + " (" + bench.peers().carbide().lastRoute() + ")";
        List<Figure> times = Timing.medians(bench.stopwatch().inTurns(pace, calls));
        bench.report(title, bench.ofBuilds(times), new Against(MAIN, times.get(times.size() - 1), target));
    }

    static void largeResult(Bench bench) {
        bench.report("Every row as JSON, from a heap of " + SMALL_HEAP, bench.each(GrowthSuites::streamEveryRow));
    }

    private static Figure streamEveryRow(CallTables build) {
        String table = build.carbide().table();
        ServerPeer small = build.peers().carbide(SMALL_HEAP);
        long calls = build.data().calls();
        return Stopwatch.once(() -> {
            try (RemoteResult result = small.stream("SELECT * FROM " + table, List.of())) {
                LongSummaryStatistics ids = new LongSummaryStatistics();
                result.forEachRemaining(row -> ids.accept(row.get(0).asLong()));
                if (ids.getCount() != calls || ids.getSum() != calls * (calls + 1) / 2) {
                    throw new IllegalStateException("Expected the call ids 1 to " + calls + ", but got " + ids);
                }
            }
        });
    }
}
