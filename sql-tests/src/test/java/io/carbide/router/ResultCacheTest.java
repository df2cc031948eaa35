package io.carbide.router;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.carbide.router.result.Reply;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** See also the script result-cache.sql. */
class ResultCacheTest {
    @BeforeAll
    static void createTable() {
        sql("CREATE TABLE remembered AS SELECT 1 AS k, 'now' AS v");
    }

    /** The route, and then the rows. */
    private static String answer(String sql, Object... parameters) {
        Request request = Request.of(sql)
                .withParameters(List.of(parameters))
                .withSettings(Map.of("carbide.result_cache", "true"));
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            return reply.stats().route() + " " + Lists.newArrayList(reply.rows());
        }
    }

    @Test
    void parametersArePartOfTheKey() {
        String sql = "SELECT k + ? FROM remembered";

        assertThat(List.of(answer(sql, 1), answer(sql, 2), answer(sql, 1.0), answer(sql, 1)))
                .containsExactly("spark [[2]]", "spark [[3]]", "spark [[2.0]]", "cache [[2]]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT rand() FROM remembered",
                "SELECT k FROM remembered WHERE k < (SELECT unix_timestamp())",
                "SELECT current_date FROM remembered",
                "SELECT localtimestamp() FROM remembered",
                "WITH c AS (SELECT rand() r FROM remembered) SELECT * FROM c",
                "SELECT TIMESTAMP 'now' FROM remembered",
                "SELECT CAST('today' AS DATE) FROM remembered",
                "SELECT CAST('12:30' AS TIMESTAMP) FROM remembered",
                "SELECT from_csv('2025,12:30', 'y INT, at TIMESTAMP') FROM remembered",
                "SELECT id FROM remembered, range(unix_micros(now()), unix_micros(now()) + 1, 1000000000)",
                "SELECT * FROM (SELECT k, timestamp(k) AS at FROM remembered) PIVOT (sum(k) FOR at IN (TIMESTAMP 'now'))",
                "SELECT to_timestamp(v) FROM remembered",
                "SELECT reflect('java.lang.System', 'nanoTime') FROM remembered",
                "SELECT k FROM remembered TABLESAMPLE (50 PERCENT)",
                "SELECT k FROM remembered UNION ALL SELECT failures FROM system.blacklist"
            })
    void whatCanChangeByItselfIsNotKept(String sql) {
        answer(sql);

        assertThat(answer(sql)).doesNotStartWith("cache");
    }

    @Test
    void keepsAQueryWithCommonTables() {
        String sql = "WITH c AS (SELECT k FROM remembered) SELECT a.k FROM c a JOIN c b";
        assertThat(List.of(answer(sql), answer(sql))).containsExactly("direct [[1]]", "cache [[1]]");
    }

    @Test
    void aLargeResultIsGivenWholeAndNotKept() {
        String sql = "SELECT id FROM remembered, range(60000)";

        assertThat(List.of(answer(sql), answer(sql)))
                .allMatch(answer -> answer.startsWith("spark [[0], [1], ") && answer.split(",").length == 60_000);
    }

    @Test
    void resultsLeaveMemoryWithTheirVersion() {
        Warehouse warehouse = TestWarehouse.shared();
        sql("CREATE TABLE forgotten AS SELECT 1 AS k");
        long others = warehouse.cachedResults();

        for (String change : List.of("DELETE FROM forgotten WHERE k = 1", "DROP TABLE forgotten")) {
            answer("SELECT * FROM forgotten");
            assertThat(warehouse.cachedResults()).isEqualTo(others + 1);
            sql(change);
            assertThat(warehouse.cachedResults()).isEqualTo(others);
        }
    }
}
