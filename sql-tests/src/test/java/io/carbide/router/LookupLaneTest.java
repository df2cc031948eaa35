package io.carbide.router;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.lane.BoundShape;
import io.carbide.router.lane.Lanes;
import io.carbide.router.result.Answer;
import io.carbide.router.result.Reply;
import io.carbide.router.result.Stats;
import io.carbide.testing.TestWarehouse;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupLaneTest {
    private static final String CALL_CENTRE =
            "SELECT id FROM lane WHERE (msisdn = ? OR peer = ?) AND start_time >= ? ORDER BY start_time DESC LIMIT 5";

    @BeforeAll
    static void createTable() {
        sql(
                "CREATE TABLE lane (id BIGINT, msisdn STRING, peer STRING, start_time TIMESTAMP) PARTITIONED BY (day DATE) TBLPROPERTIES"
                        + " ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='1970-01-11, 1970-01-21', 'SORT_COLUMNS'='msisdn', 'MAPPING.start_time'='to_date(start_time)')");
        sql(
                "INSERT INTO lane SELECT id, concat('m', id % 3000), concat('m', id * 7 % 3001), timestamp_seconds(id * 80) FROM range(30000)");
        sql("CREATE INDEX peers ON lane (peer)");
    }

    /** Checks the route, and that Spark gives the same columns and rows. */
    private static Stats check(String route, String query, Object... parameters) {
        Request request = Request.of(query).withParameters(Arrays.asList(parameters));
        try (Reply reply =
                        TestWarehouse.shared().execute(request.withSettings(Map.of("carbide.result_cache", "false")));
                Reply spark = TestWarehouse.shared()
                        .execute(request.withSettings(
                                Map.of("carbide.route", "spark", "carbide.result_cache", "false")))) {
            assertThat(reply.stats().route()).as(query).isEqualTo(route);
            assertThat(spark.stats().route()).isEqualTo("spark");
            assertThat(reply.columns()).isEqualTo(spark.columns());
            assertThat(Lists.newArrayList(reply.rows())).as(query).isEqualTo(Lists.newArrayList(spark.rows()));
            return reply.stats();
        }
    }

    @Test
    void takesSelectiveQueriesOnTheSortColumnOrAnIndex() {
        check("lookup", "SELECT * FROM lane WHERE msisdn = 'm17' ORDER BY id");
        check(
                "lookup",
                "SELECT upper(peer), id + 1, 'x', 1.50 FROM lane WHERE 'm17' = msisdn AND id % 2 = 1 ORDER BY peer DESC, id LIMIT 3");
        check(
                "lookup",
                "SELECT id FROM lane WHERE msisdn IN ('m1', ?, NULL) AND id > -5 AND id < 9000.5 ORDER BY id LIMIT ?",
                "m2",
                4);
        check("lookup", "SELECT id FROM lane WHERE msisdn LIKE 'm299%' ORDER BY id");
        check("lookup", "SELECT id FROM (SELECT * FROM lane WHERE msisdn = 'm5' ORDER BY id LIMIT 3) WHERE id > 5");
        check("lookup", "SELECT id FROM lane WHERE peer = ? ORDER BY id", "m'; DROP TABLE lane --");
        check("lookup", CALL_CENTRE, "m7", "m7", "1970-01-05");
        check("lookup", "SELECT id FROM lane WHERE msisdn = 'm5' ORDER BY id LIMIT 3 OFFSET 8");
        check("lookup", "SELECT id FROM (SELECT * FROM lane WHERE msisdn = 'm5' ORDER BY id OFFSET 2) WHERE id > 5");
        check(
                "lookup",
                "SELECT * FROM (WITH c AS (SELECT id FROM lane WHERE msisdn = 'm5') SELECT * FROM c) ORDER BY id");
    }

    @Test
    void leavesTheRestToReports() {
        check("spark", "SELECT id FROM lane WHERE id = 5");
        check("spark", "SELECT id FROM lane WHERE msisdn = 'm5' OR id = 6 ORDER BY id");
        check("spark", "SELECT id FROM lane WHERE msisdn > 'm998' ORDER BY id");
        check("direct", "SELECT count(*) FROM lane WHERE msisdn = 'm5'");
        check("spark", "SELECT id FROM lane WHERE msisdn = 'm5' AND rand() < 2 ORDER BY id");
        check("spark", "SELECT id FROM lane WHERE msisdn = 'm5' AND id IN (SELECT 5)");
        // A number compares as a number, so '05' would match too.
        check("spark", "SELECT id FROM lane WHERE msisdn = 5");
        // The rows that are skipped are not the key's.
        check("spark", "SELECT id FROM (SELECT * FROM lane ORDER BY id OFFSET 10) WHERE msisdn = 'm5' ORDER BY id");
        // Too many rows.
        check("direct", "SELECT id FROM lane WHERE msisdn LIKE 'm%' ORDER BY id LIMIT 2");
        // The parser would fix the day.
        check("spark", "SELECT id, DATE 'today' > day FROM lane WHERE msisdn = 'm5' ORDER BY id");
    }

    @Test
    void prunesAnewOnEachRunOfAShape() {
        assertThat(check("lookup", CALL_CENTRE, "m7", "m7", "1970-01-01").partitionsRead())
                .isEqualTo(3);
        Stats late = check("lookup", CALL_CENTRE, "m8", "m8", "1970-01-25");
        assertThat(late.partitionsRead()).isEqualTo(1);
        assertThat(late.derivedPredicates()).containsExactly("day >= DATE '1970-01-25'");
    }

    /** Sends the queries down a lane of their own, and gives the number of rows of each and then that of shapes planned. */
    private static List<Integer> rowsAndShapes(List<String> queries) {
        Lanes lane = new Lanes();
        List<Integer> counts = new ArrayList<>();
        queries.forEach(query -> TestWarehouse.shared().dryRun(Request.of("a lookup"), steps -> {
            Answer found = lane.bind(new Tokens(query).all(), List.of(), steps.statement())
                    .flatMap(BoundShape::lookUp)
                    .orElseThrow();
            counts.add(Iterators.size(found.result().rows()));
            assertThat(steps.context().executions()).isEmpty();
            return steps;
        }));
        counts.add((int) lane.planCount());
        return counts;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    msisdn = 'm#' AND start_time < TIMESTAMP '1970-01-0#'               | 1  | 3
                    msisdn IN ('m#', 'm1#') AND id BETWEEN # AND #000                   | 2  | 6
                    msisdn LIKE 'm29#%' AND peer NOT LIKE '%x#%' AND id < #000.5        | 1  | 33
                    (msisdn = 'm#' OR peer = 'x#') AND day < '1970-01-0#' LIMIT 2       | 1  | 2
                    msisdn = 'm#' AND to_date(start_time) <= CAST('1970-01-0#' AS DATE) | 1  | 4
                    msisdn = 'm#' AND id % 10 = # AND start_time < now()                | 10 | 10
                    """)
    void plansAShapeOnceAndPreparesNothingForSpark(String filter, int rowsForTwo, int rowsForNine) {
        String query = "SELECT id FROM lane WHERE " + filter;

        assertThat(rowsAndShapes(List.of(query.replace('#', '2'), query.replace('#', '9'))))
                .containsExactly(rowsForTwo, rowsForNine, 1);
    }

    @Test
    void onlyAValueThatMayChangeTheMeaningIsPartOfTheShape() {
        String query = "SELECT id FROM lane WHERE msisdn = '%s' AND if(id > %d, true, false)";

        // One shape tells which value is needed, and there is one for each such value.
        assertThat(rowsAndShapes(List.of(query.formatted("m1", 5), query.formatted("m7", 5), query.formatted("m7", 7))))
                .containsExactly(9, 10, 9, 3);
    }

    @Test
    void neitherAFailureNorAnEarlierTableIsRemembered() {
        Lanes lane = new Lanes();
        List<Boolean> taken = new ArrayList<>();
        Runnable ask = () -> TestWarehouse.shared().dryRun(Request.of("a lookup"), steps -> {
            Tokens query = new Tokens("SELECT * FROM lane_late WHERE k = 1");
            taken.add(lane.bind(query.all(), List.of(), steps.statement())
                    .flatMap(BoundShape::lookUp)
                    .isPresent());
            return steps;
        });

        // This lane is told of no change, as none is of a load that creates its table.
        ask.run();
        sql("CREATE TABLE lane_late (k INT) TBLPROPERTIES ('SORT_COLUMNS'='k')");
        ask.run();
        sql("ALTER TABLE lane_late ADD COLUMNS (v INT)");
        ask.run();

        assertThat(taken).containsExactly(false, true, true);
    }

    @Test
    void readsTheClockOnEachRun() {
        String query =
                "SELECT now() FROM lane WHERE msisdn = 'm1' AND start_time < now() - INTERVAL 1 DAY AND day < current_date() LIMIT 1";
        Object first = TestWarehouse.value(query);
        assertThat((LocalDateTime) TestWarehouse.value(query)).isAfter((LocalDateTime) first);
        check("lookup", query.replace("SELECT now()", "SELECT current_date() > day"));
        String local = query.replace("SELECT now()", "SELECT localtimestamp()");
        assertThat((LocalDateTime) TestWarehouse.value(local)).isBefore((LocalDateTime) TestWarehouse.value(local));
    }

    @Test
    void followsAViewThatIsReplaced() {
        String query = "SELECT * FROM lane_view WHERE caller = 'm3' ORDER BY 1, 2";
        sql("CREATE VIEW lane_view AS SELECT id, msisdn AS caller FROM lane WHERE id < 10000");
        check("lookup", query);
        sql("CREATE OR REPLACE VIEW lane_view AS SELECT id, peer AS caller FROM lane");
        check("lookup", query);
        assertThat((String) TestWarehouse.value("EXPLAIN " + query)).startsWith("Route: lookup");
    }

    @Test
    void reportsAMistakeAtItsPositionInTheTypedText() {
        assertThatThrownBy(() -> sql("SELECT id\nFROM lane WHERE msisdn = 'a long value' AND nope = 1"))
                .hasMessageContaining("line 2, column 45");
    }

    @Test
    void concurrentRunsOfOneShapeKeepTheirOwnValues() {
        IntStream.range(0, 400).parallel().forEach(key -> assertThat(TestWarehouse.rows(Request.of(
                                "SELECT id, regexp_replace(msisdn, 'm', '') FROM lane WHERE msisdn = ? ORDER BY id LIMIT 1")
                        .withParameters(List.of("m" + key))))
                .containsExactly(List.of((long) key, String.valueOf(key))));
    }
}
