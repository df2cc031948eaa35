package io.carbide.benchmark;

import io.carbide.sample.Call;
import io.carbide.sample.SampleSelects;
import io.carbide.sample.SampleTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A report on one day of one region, in a table with a partition for each day and a subpartition for each region. */
final class LevelSuite {
    private static final String TABLE = "cdr_day_region";

    private LevelSuite() {}

    /** An earlier release has no second level, so it stays out. */
    static void dayOfRegion(Bench bench) {
        ServerPeer carbide = bench.peers().carbide();
        carbide.ensure(TABLE, () -> {
            carbide.query(SampleTables.callsByDayAndRegion(TABLE));
            carbide.query("INSERT INTO " + TABLE + " " + new SampleSelects(bench.data()).calls());
            BackgroundCompaction.awaitSettled(carbide, TABLE);
        });
        List<Copy> copies = new ArrayList<>(List.of(bench.peers().copy(TABLE)));
        for (Layout layout : List.of(Layout.BY_CALLER, Layout.BY_TIME)) {
            copies.addAll(bench.on(Rival.FLAT, () -> bench.tables().stock(layout)));
        }
        copies.addAll(bench.on(Rival.DUCKDB, () -> duckDb(bench.tables())));
        // A day and a region that have a call, however few rows the run has.
        Workload report = (copy, random) -> {
            Call call = bench.data().call(random.nextLong(bench.data().calls()));
            return copy.query(ReportSuites.revenue(
                    "WHERE call_day = DATE '%s' AND region = '%s'".formatted(call.callDay(), call.region())));
        };
        new Bench(bench.data(), List.of(bench.tables()), bench.leftOut(), bench.stopwatch(), bench.report())
                .compare("One day of one region", copies, report, Stopwatch.Pace.REPORT, Map.of(Copy.STOCK, 25.0));
    }

    private static Copy duckDb(CallTables tables) {
        Peer duckDb = tables.peers().duckDb();
        duckDb.ensure(TABLE, () -> tables.loadDuckDb(TABLE, tables.data(), "ORDER BY call_day, region"));
        return new Copy(Copy.DUCKDB, duckDb, TABLE);
    }
}
