package io.carbide.differential;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import io.carbide.router.Request;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.scripts.SqlScript;
import io.carbide.testing.Run;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random summaries, writes and reports. Each report gives the same columns and rows from summaries, the index, page loops and
 * the direct lane as from Spark's own operators on the single rows. {@code -Dseed=N} and {@code -Drounds=N} try others.
 */
@Tag("random")
class SummariesTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROUNDS = Integer.getInteger("rounds", 4);
    private static final int REPORTS_PER_ROUND = 14;
    private static final String TABLE = "summarized";

    private static final Map<String, String> PLAIN = Map.of(
            "carbide.route", "spark",
            "carbide.use_summaries", "false",
            "carbide.tune_plans", "false",
            "spark.sql.shuffle.partitions", "1",
            "spark.sql.adaptive.enabled", "false");

    private record Outcome(List<ResultColumn> columns, List<String> rows) {}

    private final Random random = new Random(SEED);
    private final RandomReports draw = new RandomReports(random);
    private final Multiset<String> ways = HashMultiset.create();
    private int nextId;

    @Test
    void reportsAreTheSameWithoutSummariesAndLanes() {
        sql("CREATE TABLE " + TABLE + " (" + RandomReports.COLUMNS + ") PARTITIONED BY (day) TBLPROPERTIES ("
                + "'PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2010-10-29, 2010-11-02', 'SORT_COLUMNS'='"
                + draw.pick(List.of("id", "word", "at", "whole")) + "',"
                // An exported file with NULL flags is never marked.
                + " 'STOCK_EXPORT'='false')");
        sql(
                "CREATE TABLE summarized_codes AS VALUES (0, 'x'), (1, 'x'), (1, 'y'), (2, NULL), (9, 'z') AS t (code, label)");
        insert();
        int widening = (int) Math.floorMod(SEED, 3L);
        for (int round = 0; round < ROUNDS; round++) {
            RandomReports.Summary summary = draw.summary();
            String zone = draw.pick(RandomReports.ZONES);
            String name = "summary_" + round;
            run("CREATE MATERIALIZED VIEW " + name + " AS " + summary.query(TABLE), Map.of(), zone);
            checkByName(name, summary, zone);
            if (round == widening) {
                sql("ALTER TABLE " + TABLE + " ALTER COLUMN at TYPE TIMESTAMP(6)");
            }
            insert();
            write();
            if (round % 2 == 1) {
                markRows(round);
            }
            checkByName(name, summary, zone);
            for (int i = 0; i < REPORTS_PER_ROUND; i++) {
                String table = random.nextInt(8) == 0 ? TABLE + " VERSION AS OF 2" : TABLE;
                check(
                        draw.report(summary, table, "summarized_codes"),
                        random.nextInt(4) == 0 ? draw.pick(RandomReports.ZONES) : zone);
            }
            check(draw.firstRows(TABLE), zone);
            check(draw.firstRows(TABLE), zone);
            if (round > 0) {
                sql("DROP MATERIALIZED VIEW summary_" + (round - 1));
            }
        }
        int reports = ROUNDS * REPORTS_PER_ROUND;
        assertThat(ways.count("direct from a summary")).as("%s", ways).isGreaterThan(reports / 5);
        assertThat(ways.count("spark from a summary")).as("%s", ways).isGreaterThan(reports / 15);
        assertThat(ways.count("direct")).as("%s", ways).isGreaterThan(ROUNDS);
        assertThat(ways.elementSet()).noneMatch(way -> way.startsWith(Fallback.CAUTIOUS));
    }

    private void checkByName(String name, RandomReports.Summary summary, String zone) {
        assertThat(run("SELECT * FROM " + name, Map.of(), zone).rows())
                .as("with seed %d, %s", SEED, summary)
                .isEqualTo(run(summary.query(TABLE), PLAIN, zone).rows());
    }

    private void insert() {
        int count = draw.pick(List.of(3, 400, 5000));
        sql("INSERT INTO " + TABLE + " " + draw.rows(nextId, count));
        nextId += count;
    }

    private void write() {
        sql(draw.pick(List.of(
                        "UPDATE # SET small = 3, price = price + 1, at = at + INTERVAL 1 HOUR WHERE id % 11 = 0 AND flag",
                        "DELETE FROM # WHERE id % 5 = 1 AND (" + draw.condition() + ")",
                        "ALTER TABLE # COMPACT 'major'",
                        "RESTORE TABLE # TO VERSION AS OF "
                                + (TableFiles.snapshot(TABLE).version() - 1),
                        "INSERT OVERWRITE # SELECT * FROM # WHERE id % 9 > 0",
                        "ANALYZE TABLE # COMPUTE STATISTICS FOR ALL COLUMNS"))
                .replace("#", TABLE));
    }

    /** In a new file only, so that reports meet files with and without marks. */
    private void markRows(int round) {
        int first = nextId;
        sql("INSERT INTO " + TABLE + " " + draw.rows(first, 400));
        nextId += 400;
        sql(
                round % 4 == 1
                        ? "MERGE INTO %s t USING (SELECT id FROM range(%d, %d, 25)) s ON t.id = s.id WHEN MATCHED AND s.id %% 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET small = 2"
                                .formatted(TABLE, first, nextId)
                        : "DELETE FROM " + TABLE + " WHERE id % 25 = 0 AND id >= " + first);
        assertThat(TableFiles.markedRows(TABLE)).isPositive();
    }

    private void check(String query, String zone) {
        Outcome expected = run(query, PLAIN, zone);
        List<String> routes = random.nextBoolean() ? List.of("auto", "spark") : List.of("auto");
        for (String route : routes) {
            Outcome actual = run(query, Map.of("carbide.route", route), zone);
            assertThat(actual.columns()).as(query).isEqualTo(expected.columns());
            assertThat(actual.rows())
                    .as("with seed %d, route %s, in %s: %s", SEED, route, zone, query)
                    .isEqualTo(expected.rows());
        }
    }

    private Outcome run(String statement, Map<String, String> settings, String zone) {
        Request request = Request.of(statement).withSettings(Run.with(settings, "spark.sql.session.timeZone", zone));
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            ways.add(reply.stats().route() + (reply.stats().summaries().isEmpty() ? "" : " from a summary"));
            Stream<String> rows = Streams.stream(reply.rows()).map(SqlScript::format);
            return new Outcome(reply.columns(), (statement.contains("ORDER BY") ? rows : rows.sorted()).toList());
        }
    }
}
