package io.carbide.benchmark;

import io.carbide.benchmark.Stopwatch.Pace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import org.apache.commons.io.FileUtils;

/** Boxes of latitude and longitude on vehicles' positions in Z-order. An earlier release has no Z-order, and takes no part. */
final class AreaSuite {
    private static final String Z_ORDERED = "positions_zorder";
    private static final String SORTED = "positions_sorted";
    private static final int BOXES = 20;
    private static final int ROWS_PER_MATCH = 1000;
    private static final double MOST_OPENED_PERCENT = 2;

    /** A degree of longitude is about this much shorter than one of latitude, in the middle of Europe. */
    private static final double LONGITUDE_SCALE = 0.65;

    /**
     * 20,000 vehicles report every 30 seconds. They belong to 40 cities, of which the largest has over a quarter. Most positions
     * lie around a city's centre and thin out from there; 15% lie on a road to one of three other cities.
     */
    private static final String POSITIONS =
            """
            SELECT id, vehicle, timestamp_seconds(1735689600 + id DIV 20000 * 30) AS seen_at,
              round(36 + 24 * ((1 - way) * unit(city, 1) + way * unit(goal, 1)) + distance * sin(angle), 6) AS lat,
              round(-9 + 34 * ((1 - way) * unit(city, 2) + way * unit(goal, 2)) + distance * cos(angle) / 0.65, 6) AS lon,
              int(130 * unit(id, 3)) AS speed
            FROM (SELECT *, int((city + 1 + id %% 3) %% 40) AS goal, IF(travels, unit(id, 4), 0) AS way,
                    -ln(unit(id, 5)) * IF(travels, 0.002, 0.05) AS distance, 2 * pi() * unit(id, 6) AS angle
                  FROM (SELECT *, int(40 * pow(unit(vehicle, 7), 3)) AS city, unit(id, 8) < 0.15 AS travels
                        FROM (SELECT id, int(id %% 20000) AS vehicle FROM range(%d))))"""
                    // A number between 0 and 1 that looks random.
                    .replaceAll("unit\\((\\w+, \\d)\\)", "((pmod(xxhash64($1), 1000000007) + 1) / 1000000008)");

    private AreaSuite() {}

    static void boxes(Bench bench) {
        ServerPeer carbide = bench.peers().carbide();
        long rows = bench.data().calls();
        List<Copy> copies = new ArrayList<>(List.of(
                new Copy(Copy.CARBIDE, carbide, ensure(carbide, Z_ORDERED, "ZORDER", rows)),
                new Copy("sorted by lat, lon", carbide, ensure(carbide, SORTED, "LINEAR", rows))));
        copies.addAll(bench.on(Rival.DUCKDB, () -> onDuckDb(bench.peers())));
        List<String> boxes = new SplittableRandom(1)
                .longs(BOXES, 0, rows)
                .mapToObj(id -> boxAround(id, rows / ROWS_PER_MATCH, carbide))
                .toList();

        DoubleSummaryStatistics opened = percentOpened(boxes, copies.get(0), rows);
        bench.report()
                .share(
                        "Rows opened by the worst of " + BOXES + " boxes that hold 0.1%",
                        opened.getMax(),
                        MOST_OPENED_PERCENT);
        bench.report().share("The same on average", opened.getAverage(), null);
        bench.report()
                .share(
                        "The same on average, sorted by lat, lon",
                        percentOpened(boxes, copies.get(1), rows).getAverage(),
                        null);

        boxes.forEach(box -> Workload.of(totalsIn(box)).requireSameAnswers(copies));
        Workload anyBox = (copy, random) -> copy.query(totalsIn(boxes.get(random.nextInt(BOXES))));
        List<Figure> figures = Timing.medians(bench.stopwatch()
                .inTurns(Pace.LOOKUP, copies.stream().map(anyBox::on).toList()));
        for (int other = 1; other < copies.size(); other++) {
            bench.report()
                    .compare(
                            "Totals of a box in Z-order (" + carbide.lastRoute() + ")",
                            figures.get(0),
                            copies.get(other).name(),
                            figures.get(other),
                            null);
        }
    }

    private static String ensure(ServerPeer carbide, String table, String order, long rows) {
        carbide.ensure(table, () -> {
            carbide.query("CREATE TABLE %s TBLPROPERTIES ('SORT_COLUMNS'='lat, lon', 'SORT_ORDER'='%s') AS %s"
                    .formatted(table, order, POSITIONS.formatted(rows)));
            // Does at once what would otherwise be done in the background.
            carbide.query("ALTER TABLE " + table + " COMPACT 'major'");
            carbide.query("ANALYZE TABLE " + table + " COMPUTE STATISTICS FOR ALL COLUMNS");
        });
        return table;
    }

    private static Copy onDuckDb(Peers peers) {
        Peer duckDb = peers.duckDb();
        duckDb.ensure(SORTED, () -> {
            Path files = peers.folder().resolve("positions");
            FileUtils.deleteQuietly(files.toFile());
            peers.carbide().query("COPY (SELECT * FROM " + SORTED + ") TO '" + files + "'");
            duckDb.query("CREATE TABLE " + SORTED + " AS SELECT * FROM read_parquet('" + files
                    + "/*.parquet') ORDER BY lat, lon");
            duckDb.query("CHECKPOINT");
            FileUtils.deleteQuietly(files.toFile());
        });
        return new Copy(Copy.DUCKDB, duckDb, SORTED);
    }

    /** The square on the ground around one position that holds so many. */
    private static String boxAround(long id, long matches, Peer carbide) {
        List<String> centre = carbide.query("SELECT lat, lon FROM " + SORTED + " WHERE id = " + id)
                .get(0);
        double lat = Double.parseDouble(centre.get(0));
        double lon = Double.parseDouble(centre.get(1));
        String nearest = "SELECT greatest(abs(lat - %s), abs(lon - %s) * %s) AS distance FROM %s ORDER BY 1 LIMIT %d"
                .formatted(lat, lon, LONGITUDE_SCALE, SORTED, matches);
        double reach = Double.parseDouble(carbide.query("SELECT max(distance) FROM (" + nearest + ")")
                .get(0)
                .get(0));
        return between("lat", lat, reach) + " AND " + between("lon", lon, reach / LONGITUDE_SCALE);
    }

    /** The ends are doubles to each engine, so that none rounds them in a way of its own. */
    private static String between(String column, double centre, double reach) {
        return String.format(
                Locale.ROOT, "%s BETWEEN %.12e AND %.12e", column, centre - reach - 1e-9, centre + reach + 1e-9);
    }

    private static String totalsIn(String box) {
        return "SELECT count(*), sum(speed), max(vehicle) FROM $calls WHERE " + box;
    }

    private static DoubleSummaryStatistics percentOpened(List<String> boxes, Copy copy, long rows) {
        DoubleSummaryStatistics percent = new DoubleSummaryStatistics();
        for (String box : boxes) {
            copy.query(totalsIn(box));
            percent.accept(100.0 * ((ServerPeer) copy.peer()).lastRowsScanned() / rows);
        }
        return percent;
    }
}
