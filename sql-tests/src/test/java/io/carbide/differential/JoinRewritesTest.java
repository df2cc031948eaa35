package io.carbide.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.router.Request;
import io.carbide.testing.TestWarehouse;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rewrites around joins, each firing and declining, against DuckDB. */
class JoinRewritesTest {
    private static final Map<String, String> SETTINGS = Map.of("spark.sql.shuffle.partitions", "2");
    private static final Map<String, String> SHUFFLES =
            Map.of("spark.sql.shuffle.partitions", "2", "spark.sql.autoBroadcastJoinThreshold", "-1");

    @BeforeAll
    static void writeRows() throws SQLException {
        JoinTables.create();
    }

    /** @param sign what an operator's line has if the rewrite has fired. {f} has a filter that the scan cannot group under */
    @ParameterizedTest(name = "{0} {1}: {2}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
            (partial#   | true  | SELECT n.v, count(*), count(f.id), sum(f.id), sum(f.price), min(f.label), max(f.dated) FROM jn_names n LEFT JOIN {f} f ON f.k = n.k GROUP BY 1
            (partial#   | true  | SELECT n.v, sum(f.price) FROM {f} f LEFT JOIN jn_names n ON f.k = n.k JOIN jn_more m ON m.id = f.k GROUP BY 1
            (partial#   | true  | SELECT count(f.id), sum(f.id) FROM {f} f JOIN jn_names n ON f.k = n.k + 900000
            (partial#   | false | SELECT n.v, count(DISTINCT f.v) FROM {f} f JOIN jn_names n ON f.k = n.k GROUP BY 1
            (partial#   | false | SELECT sum(f.id), sum(n.id) FROM {f} f JOIN jn_names n ON f.k = n.k
            (partial#   | false | SELECT sum(f.v) FROM {f} f JOIN jn_more m ON f.id = m.id
            (partial#   | false | SELECT sum(f.id) FROM {f} f FULL JOIN jn_names n ON f.k = n.k
            wide_sum    | true  | SELECT sum(CASE WHEN v < 3 THEN worth ELSE 0 END), sum(worth) FROM (SELECT f.v, f.price * n.price worth FROM jn_more f JOIN jn_names n ON f.k = n.k) t
            wide_sum    | true  | SELECT sum(CASE WHEN f.v = 1 THEN f.price * n.price WHEN f.v = 2 THEN n.price END) FROM jn_more f LEFT JOIN jn_names n ON f.k = n.k
            wide_sum    | false | SELECT sum(worth) > 0, max(worth) > 0 FROM (SELECT CAST(f.price AS DECIMAL(20,2)) * n.price * 10000000000.5 worth FROM jn_more f JOIN jn_names n ON f.k = n.k) t
            Contains(   | true  | SELECT id FROM jn_more WHERE label LIKE '%12_9%'
            Contains(   | true  | SELECT id FROM jn_names WHERE label NOT LIKE '%n1%2%'
            Contains(   | false | SELECT id FROM jn_more WHERE label LIKE '%n1!%%2' ESCAPE '!'
            Coalesce 1  | true  | SELECT w, rank() OVER (PARTITION BY w % 2 ORDER BY n, w) FROM (SELECT id % 9 w, count(DISTINCT k) n FROM (SELECT id, k FROM jn_more UNION ALL SELECT id, k FROM jn_names) u GROUP BY 1) t ORDER BY w
            Coalesce 1  | false | SELECT count(*) FROM (SELECT rank() OVER (PARTITION BY id ORDER BY v) a, rank() OVER (PARTITION BY k ORDER BY id) b FROM jn_facts) t WHERE a + b > 3
            Coalesce 1  | true  | SELECT m.id FROM jn_more m JOIN jn_names n ON m.k = n.k WHERE n.id < 9 ORDER BY 1
            FewGroups   | true  | SELECT id, sum(v) FROM {f} f GROUP BY id HAVING sum(v) + id < 50 OR id % 4000 = 88
            FewGroups   | false | SELECT k, sum(v) FROM {f} f GROUP BY k HAVING sum(v) + k < 50
            ReusedExch  | true  | {sums} SELECT n.id, s FROM t JOIN jn_names n ON t.k = n.k WHERE s > (SELECT avg(s) FROM t) AND n.id < 50
            ReusedExch  | true  | {sums} SELECT k, s FROM t WHERE k < 9 UNION ALL SELECT NULL, max(s) FROM t
            ReusedExch  | true  | WITH t AS (SELECT k, sum(id * 2) s, max(v) m FROM jn_more GROUP BY k) SELECT m, s FROM t WHERE k < 9 UNION ALL SELECT 0, max(s) FROM t
            ReusedExch  | false | {sums} SELECT k, s FROM t WHERE k = 1 UNION ALL SELECT k, s FROM t WHERE k = 2
            """)
    void aRewriteFiresOnlyWhereItShould(String sign, boolean fires, String query) throws SQLException {
        List<SparkPlan> plan = JoinTables.check(
                query.replace("{f}", "(SELECT * FROM jn_facts WHERE id + v <> 5)")
                        .replace("{sums}", "WITH t AS (SELECT k, sum(id) s FROM jn_more GROUP BY k)"),
                sign.startsWith("(partial") ? SHUFFLES : SETTINGS);

        assertThat(plan.stream().anyMatch(node -> node.simpleString(100).contains(sign)))
                .as(plan.get(0)::toString)
                .isEqualTo(fires);
    }

    @Test
    void aNamedQuerysRatioIsComputedOnlyForTheRowsThatAreRead() throws SQLException {
        JoinTables.check(
                """
                WITH t AS (SELECT v, sum(id) / sum(v) r FROM jn_more GROUP BY v)
                SELECT r, (SELECT count(*) FROM (SELECT * FROM t) u) FROM t WHERE v > 0""",
                Map.of("spark.sql.shuffle.partitions", "2", "spark.sql.ansi.enabled", "true"));
    }

    /** Each {@code r} fails for the group {@code v = 0} alone. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "WITH t AS (SELECT v, sum(n) r FROM jn_huge GROUP BY v) {reader}",
                "WITH t AS (SELECT v, max(r) r FROM (SELECT v, n r FROM jn_huge UNION ALL SELECT v, n * 2 FROM jn_huge) u GROUP BY v) {reader}",
                "WITH d AS (SELECT v, n * 2 r FROM jn_huge), t AS (SELECT v, max(r) r FROM d GROUP BY v) {reader}",
                "WITH t AS (SELECT v, max(n * 2) r FROM jn_huge GROUP BY v)"
                        + " SELECT r * {count} FROM (SELECT r, (SELECT max(r) FROM t) unread FROM t WHERE v > 0) u"
            })
    void soIsWhateverElseMayOverflow(String query) {
        TestWarehouse.sql("CREATE TABLE IF NOT EXISTS jn_huge AS"
                + " SELECT * FROM VALUES (0, 9223372036854775807L), (0, 1L), (1, 0L) AS t (v, n)");
        String reader = "SELECT r * {count} FROM t WHERE v > 0";

        assertThat(TestWarehouse.rows(Request.of(query.replace("{reader}", reader)
                                .replace("{count}", "(SELECT count(*) FROM (SELECT * FROM t) c)"))
                        .withSettings(Map.of("spark.sql.ansi.enabled", "true", "carbide.route", "spark"))))
                .containsExactly(List.of(0L));
    }

    @Test
    void rowsThatNeedNoShuffleAreNotGroupedBeforeAJoin() throws SQLException {
        JoinTables.add("jn_buckets", "CLUSTERED BY (k) INTO 2 BUCKETS", "SELECT id, k, v FROM jn_facts");
        String sql = "SELECT sum(f.id) FROM %s f JOIN jn_names n ON f.k = n.k WHERE f.id + f.v <> 5";

        assertThat(JoinTables.check(sql.formatted("jn_facts"), SHUFFLES).get(0).toString())
                .contains("(partial#");
        assertThat(JoinTables.check(sql.formatted("jn_facts"), SETTINGS).get(0).toString())
                .doesNotContain("(partial#");
        assertThat(JoinTables.check(sql.formatted("jn_buckets"), SHUFFLES)
                        .get(0)
                        .toString())
                .doesNotContain("(partial#");
    }

    @Test
    void theSmallTablesBesideAWindowAreJoinedFirst() throws SQLException {
        List<SparkPlan> plan = JoinTables.check(
                """
                SELECT sum(r) FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY id) r FROM jn_facts) f
                JOIN jn_more m ON f.k = m.k JOIN jn_names n ON m.id = n.id WHERE n.k < 20""",
                SETTINGS);

        assertThat(plan)
                .filteredOn(BaseJoinExec.class::isInstance)
                .last()
                .asString()
                .doesNotContain("Window");
    }

    @Test
    void theEstimateOfARunningStageIsNotTakenForItsRows() throws SQLException {
        // Spark expects one row of the slow side, and the quick side has finished with one.
        JoinTables.add("jn_skewed", "", "SELECT id, least(id, 20000) k FROM {range 20030}");
        JoinTables.check(
                """
                SELECT count(*) FROM (SELECT s.id FROM jn_skewed s JOIN jn_skewed n ON s.k = n.id
                WHERE s.k = 20000 AND md5(repeat('x', 2000000 + CAST(s.id AS INT))) <> '' LIMIT 5) t""",
                SHUFFLES);
    }

    @Test
    void bucketsOfOneFileAreNotSortedAgain() throws SQLException {
        String layout = "CLUSTERED BY (label) SORTED BY (label) INTO 2 BUCKETS";
        JoinTables.add(
                "jn_sorted",
                layout,
                "SELECT id, nullif(CAST(id % 70 AS STRING) || 'A', '3A') AS label FROM {range 300}");
        JoinTables.add(
                "jn_sorted_too", layout, "SELECT id, nullif(CAST(id AS STRING) || 'A', '4A') AS label FROM {range 90}");
        String join = "SELECT a.id, b.id FROM jn_sorted a JOIN jn_sorted_too b ON a.label = b.label";

        assertThat(JoinTables.check(join, SHUFFLES))
                .anyMatch(SortMergeJoinExec.class::isInstance)
                .noneMatch(SortExec.class::isInstance);
        assertThat(JoinTables.check(join.replace(" JOIN", " FULL JOIN"), SHUFFLES))
                .filteredOn(SortExec.class::isInstance)
                .hasSize(2);
        JoinTables.onBoth("INSERT INTO jn_sorted VALUES (-1, '1A'), (-2, '2A')");
        assertThat(JoinTables.check(join, SHUFFLES)).noneMatch(SortMergeJoinExec.class::isInstance);
    }
}
