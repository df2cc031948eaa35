package io.carbide.benchmark;

import io.carbide.benchmark.Stopwatch.Pace;
import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A report on one cell, in a table with a partition for each of 24 zones. Only the rows tell which zone a cell is in, and
 * no range of cells says anything about it. The tables hold the sort column and those that the report needs.
 */
final class LearnedSuite {
    private static final String TABLE = "cdr_zone";
    private static final String COLUMNS =
            "msisdn STRING, cell_id INT, call_type STRING, duration INT, charge DECIMAL(10,2)";
    private static final String UNDERIVED = "no derived predicates";
    private static final int ZONES = 24;

    private LearnedSuite() {}

    static void oneCell(Bench bench) {
        List<Copy> copies = new ArrayList<>(bench.copies(LearnedSuite::carbide, () -> stock(bench.tables())));
        copies.add(new Copy(UNDERIVED, bench.peers().carbide().with("carbide.derive_predicates", "false"), TABLE));
        SampleData data = bench.data();
        Workload report = (copy, random) -> copy.query(ReportSuites.revenue(
                "WHERE cell_id = " + data.call(random.nextLong(data.calls())).cellId()));
        bench.compare(
                "Report through a learned mapping",
                copies,
                report,
                Pace.REPORT,
                Map.of(UNDERIVED, 5.0, Copy.STOCK, 15.0));
    }

    static Copy carbide(CallTables build) {
        String zones = IntStream.range(0, ZONES).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        return build.ensure(TABLE, copy -> {
            copy.query("CREATE TABLE $calls (" + COLUMNS
                    + ", zone_id INT) PARTITIONED BY (zone_id) STORED AS carbondata"
                    + " TBLPROPERTIES ('SORT_COLUMNS'='msisdn', 'PARTITION_TYPE'='LIST', 'LIST_INFO'='" + zones + "')");
            copy.query("CREATE MAPPING ON $calls (cell_id)");
            fill(copy, build.data());
        });
    }

    static Copy stock(CallTables tables) {
        Copy copy = new Copy(Copy.STOCK, tables.peers().stock(), TABLE);
        copy.peer().ensure(TABLE, () -> {
            copy.query("CREATE TABLE $calls (" + COLUMNS + ") PARTITIONED BY (zone_id INT) STORED AS carbondata"
                    + " TBLPROPERTIES (" + CallTables.STOCK_SORTING + ")");
            fill(copy, tables.data());
        });
        return copy;
    }

    private static void fill(Copy copy, SampleData data) {
        copy.query("INSERT INTO $calls SELECT msisdn, cell_id, call_type, duration, charge, cell_id % " + ZONES
                + " FROM (" + new SampleSelects(data).calls() + ")");
    }
}
