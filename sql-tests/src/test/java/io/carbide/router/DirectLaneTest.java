package io.carbide.router;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.lane.BoundShape;
import io.carbide.router.lane.Lanes;
import io.carbide.router.result.Answer;
import io.carbide.router.result.Reply;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.Running;
import io.carbide.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the direct lane takes, and its bounds. Each answer is compared with Spark's. */
class DirectLaneTest {
    @BeforeAll
    static void createTables() {
        sql(
                "CREATE TABLE direct_calls PARTITIONED BY (day) TBLPROPERTIES ('SORT_COLUMNS'='msisdn', 'PARTITION_INTERVAL'='1 month') AS"
                        + " SELECT id, concat('m', id % 30000) AS msisdn, int(id % 7) AS cell, nullif(id % 5, 0) AS gap,"
                        + " date_add(DATE '2025-01-01', int(id DIV 2000)) AS day FROM range(120000)");
        sql(
                "CREATE TABLE direct_cells AS VALUES (1, 'a', 0D), (1, 'b', -0D), (2, NULL, double('NaN')), (NULL, 'c', double('NaN')), (9, 'd', NULL)"
                        + " AS t (cell, site, ratio)");
        sql("ANALYZE TABLE direct_calls COMPUTE STATISTICS FOR ALL COLUMNS");
    }

    private static void check(String route, String query, Object... parameters) {
        Request request = Request.of(query).withParameters(List.of(parameters));
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            assertThat(reply.stats().route()).as(query).isEqualTo(route);
            assertThat(Lists.newArrayList(reply.rows()))
                    .as(query)
                    .isNotEmpty()
                    .isEqualTo(TestWarehouse.rows(
                            request.withSettings(Map.of("carbide.route", "spark", "carbide.tune_plans", "false"))));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT cell, count(*), sum(gap), avg(gap) FROM direct_calls WHERE day < '2025-02-10' GROUP BY cell HAVING sum(gap) > 9 ORDER BY 1",
                "SELECT count(*), sum(id * 2), stddev(cell), approx_count_distinct(id + 1), max_by(id, id) FROM direct_calls WHERE msisdn = 'm17'",
                "SELECT DISTINCT gap FROM direct_calls ORDER BY gap DESC NULLS FIRST LIMIT 3 OFFSET 1",
                "SELECT count(DISTINCT cell), count(DISTINCT gap), count(*) FILTER (WHERE cell > 3) FROM direct_calls",
                "SELECT ratio, count(DISTINCT -ratio), count(*) FROM direct_cells GROUP BY ratio ORDER BY ratio",
                "SELECT site, count(*), max(id) FROM direct_calls JOIN direct_cells USING (cell) GROUP BY site ORDER BY site",
                "SELECT a.site, b.site FROM direct_cells a FULL JOIN direct_cells b ON a.cell = b.cell AND a.site < b.site ORDER BY 1, 2",
                "SELECT a.site, b.site FROM direct_cells a RIGHT JOIN direct_cells b ON a.ratio <=> b.ratio ORDER BY 1, 2",
                "SELECT a.site FROM direct_cells a LEFT ANTI JOIN direct_cells b ON a.cell < b.cell ORDER BY 1",
                "SELECT cell FROM direct_cells INTERSECT SELECT cell FROM direct_calls WHERE msisdn = 'm1' ORDER BY 1",
                "WITH t AS (SELECT cell, count(*) AS n FROM direct_calls GROUP BY cell) SELECT max(n) FROM t UNION ALL SELECT min(n) FROM t ORDER BY 1",
                "SELECT datediff(current_date(), day) > 0, count(*) FROM direct_calls GROUP BY 1"
            })
    void smallReportsNeedNoJob(String query) {
        check("direct", query);
    }

    /** The table has more rows than the lane may hold, so it has stopped early. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ORDER BY msisdn, id LIMIT 5",
                "ORDER BY msisdn DESC, id LIMIT 3000",
                "WHERE id % 1000 = 7 ORDER BY msisdn, id LIMIT 20",
                "WHERE msisdn > 'm2' ORDER BY msisdn, id LIMIT 5",
                "ORDER BY id DESC LIMIT 5",
                "ORDER BY gap DESC, id LIMIT 5"
            })
    void theFirstRowsComeFromTheFirstPages(String ending) {
        check("direct", "SELECT * FROM direct_calls " + ending);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM direct_calls ORDER BY gap, id LIMIT 5",
                "SELECT max(n) FROM (SELECT id, count(*) AS n FROM direct_calls GROUP BY id)",
                "SELECT count(*) FROM direct_calls a JOIN direct_calls b ON a.id <> b.id AND a.id + b.id = 9 WHERE a.id < 1500 AND b.id < 1500",
                "SELECT count(text) FROM (SELECT DISTINCT repeat(md5(msisdn), 1000) AS text FROM direct_calls WHERE id < 1500)",
                "SELECT percentile(cell, 0.5) FROM direct_cells",
                "SELECT max(r) FROM (SELECT rank() OVER (ORDER BY cell) AS r FROM direct_cells)",
                "SELECT count(*) FROM direct_calls JOIN direct_cells c ON day = date_add(DATE '2025-01-05', c.cell) WHERE site = 'a'"
            })
    void whatIsPastItsBoundsGoesToSparkUnnoticed(String query) {
        check("spark", query);
    }

    @Test
    void aShapeIsPlannedOnceAndSeesEachCommit() {
        sql("CREATE TABLE direct_prices (k INT, price DECIMAL(18,2))");
        Lanes lanes = new Lanes();
        List<Object> sums = new ArrayList<>();
        // The second price would overflow a plan that rested on the bounds of the first.
        for (String row : List.of("1, 2", "2, 10000000000")) {
            sql("INSERT INTO direct_prices VALUES (" + row + ")");
            Tokens query = new Tokens("SELECT sum(price * price) FROM direct_prices WHERE k <= " + row.charAt(0)
                    + " HAVING count(*) > 0");
            TestWarehouse.shared().dryRun(Request.of("a report"), steps -> {
                Answer answer = lanes.bind(query.all(), List.of(), steps.statement())
                        .flatMap(BoundShape::report)
                        .orElseThrow();
                assertThat(steps.context().executions()).isEmpty();
                return sums.add(
                        answer.result().rows().next().getDecimal(0, 38, 4).toString());
            });
        }

        assertThat(sums).containsExactly("4.0000", "100000000000000000004.0000");
        assertThat(lanes.planCount()).isEqualTo(1);
    }

    @Test
    void itCanBeCancelledAndKeepsNeitherLookupsNorOtherReportsWaiting() {
        String endless = "SELECT count(*) FROM direct_cells WHERE concat(repeat('a', 60), site) RLIKE '(.*a){40}x'";
        List<Running> busy = Stream.generate(() -> Running.start(endless))
                .limit(Math.max(1, Runtime.getRuntime().availableProcessors() - 1))
                .toList();
        try {
            Running.until(() -> routeOf("SELECT count(*) FROM direct_cells").equals("spark"));
            check("lookup", "SELECT id FROM direct_calls WHERE msisdn = ? ORDER BY id", "m5");
        } finally {
            busy.forEach(report -> report.query().cancel());
        }

        assertThat(busy).extracting(Running::failure).containsOnly(ErrorCode.CANCELLED);
        check("direct", "SELECT count(*) FROM direct_cells");
    }

    private static String routeOf(String query) {
        try (Reply reply = TestWarehouse.shared().execute(Request.of(query))) {
            return reply.stats().route();
        }
    }

    @Test
    void anErrorIsSparksOwnEvenWithNoRows() {
        assertThatThrownBy(() -> sql("SELECT count(*) FROM direct_calls WHERE id < 0 AND msisdn RLIKE '('"))
                .hasMessageContaining("`regexp` in `rlike` is invalid");
    }
}
