package io.carbide.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.internals.SparkMetric;
import io.carbide.store.scan.ScanExec;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Skipping the rows that have no partner in a join, against DuckDB. {@code -Dseed=N} and {@code -Drounds=N} try other queries. */
@Tag("random")
class JoinFiltersTest {
    /** Of the smallest table, but not of the largest. */
    private static final Map<String, String> BROADCASTS =
            Map.of("spark.sql.shuffle.partitions", "2", "spark.sql.autoBroadcastJoinThreshold", "1m");

    private static final Map<String, String> SHUFFLES =
            Map.of("spark.sql.shuffle.partitions", "2", "spark.sql.autoBroadcastJoinThreshold", "-1");
    private static final Map<String, String> LATE_BROADCASTS = Map.of(
            "spark.sql.shuffle.partitions", "2",
            "spark.sql.autoBroadcastJoinThreshold", "-1",
            "spark.sql.adaptive.autoBroadcastJoinThreshold", "1m");
    private static final Map<String, String> STRICT = Map.of(
            "spark.sql.shuffle.partitions", "2",
            "spark.sql.autoBroadcastJoinThreshold", "-1",
            "spark.sql.ansi.enabled", "true");

    @BeforeAll
    static void writeRows() throws SQLException {
        JoinTables.create();
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            true  | jn_facts f JOIN {few} n ON f.k = n.k
            true  | jn_facts f JOIN {many} n ON f.k = n.k
            true  | jn_facts f JOIN {many} n ON f.far = n.far
            true  | jn_facts f JOIN {many} n ON f.label = n.label
            true  | jn_facts f JOIN {few} n ON f.word = n.word AND n.id = 1
            true  | jn_facts f JOIN {many} n ON f.dated = n.dated AND f.k = n.k
            true  | jn_facts f JOIN {many} n ON f.k = n.id AND f.ratio = n.id
            true  | {few} n LEFT JOIN jn_facts f ON f.k = n.k
            true  | {few} n WHERE EXISTS (SELECT 1 FROM jn_facts f WHERE f.k = n.k AND f.ratio <> n.id)
            true  | {few} n WHERE NOT EXISTS (SELECT 1 FROM jn_facts f WHERE f.k = n.k AND f.ratio <> n.id)
            true  | {few} n JOIN (SELECT k, rank() OVER (PARTITION BY k ORDER BY id) r FROM jn_facts) f ON f.k = n.k AND r > n.v
            true  | {few} n JOIN (SELECT k FROM jn_facts UNION ALL SELECT id FROM jn_more) f ON f.k = n.k
            true  | (SELECT k, min(id) id FROM jn_more GROUP BY k HAVING sum(id) % 97 = 0) n JOIN jn_facts f ON f.k = n.k
            false | jn_facts f LEFT JOIN {few} n ON f.k = n.k WHERE f.id % 99 = 0
            false | jn_facts f FULL JOIN {few} n ON f.k = n.k WHERE coalesce(f.id, 0) % 99 = 0
            false | jn_facts n WHERE id % 99 = 0 AND k NOT IN (SELECT k FROM {few} WHERE k > 4)
            false | jn_facts f JOIN {few} n ON f.k IS NOT DISTINCT FROM n.k
            false | jn_facts f JOIN {few} n ON f.ratio = n.ratio
            false | {few} n JOIN (SELECT k, rank() OVER (PARTITION BY v ORDER BY id) r FROM jn_facts) f ON f.k = n.k AND r > n.v
            false | {few} n JOIN (SELECT k FROM jn_facts ORDER BY id LIMIT 1000) f ON f.k = n.k
            false | {few} n JOIN (SELECT max(k) k FROM jn_facts GROUP BY id % 6000) f ON f.k = n.k
            """)
    void onlyRowsThatCannotMatterAreSkipped(boolean skips, String from) throws SQLException {
        // No aggregate, or the scan would group its rows itself.
        String sql = "SELECT n.id, n.k FROM "
                + from.replace("{few}", "(SELECT * FROM jn_names WHERE id < 20)")
                        .replace("{many}", "(SELECT * FROM jn_names WHERE v = 1)");

        for (Map<String, String> settings : List.of(BROADCASTS, SHUFFLES)) {
            List<ScanExec> facts = scansOf("jn_facts", JoinTables.check(sql, settings));

            assertThat(facts).hasSize(1);
            assertThat(facts.get(0).partnered().isEmpty())
                    .as("with %s", settings)
                    .isEqualTo(!skips);
            if (skips) {
                assertThat(SparkMetric.OUTPUT_ROWS
                                .of(facts.get(0))
                                .orElseThrow()
                                .value())
                        .isLessThan(20_000);
            }
        }
    }

    @Test
    void aSideThatHasWaitedIsNotShuffledIfTheOtherTurnsOutSmall() throws SQLException {
        List<SparkPlan> plan = JoinTables.check(
                "SELECT f.id FROM jn_facts f JOIN jn_more m ON f.k = m.k WHERE m.id % 10000 = 1", LATE_BROADCASTS);

        assertThat(plan)
                .filteredOn(ShuffleExchangeExec.class::isInstance)
                .singleElement()
                .asString()
                .contains("jn_more");
    }

    @Test
    void equalScansWithOtherPartnersAreNotTakenForEachOther() throws SQLException {
        String part = "SELECT f.k FROM jn_facts f JOIN jn_names n ON f.k = n.k WHERE n.id = ";

        List<SparkPlan> plan = JoinTables.check(part + "5 UNION ALL " + part + "6", SHUFFLES);

        assertThat(scansOf("jn_facts", plan)).hasSize(2).noneMatch(scan -> scan.partnered()
                .isEmpty());
    }

    /** Each divisor would be zero for a key without a partner, if only some of that key's rows were skipped. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                """
                SELECT a.k, 100 / count(f.id) r FROM (SELECT k FROM jn_names WHERE k < 11000 AND id % 9 = 0) a
                LEFT JOIN jn_facts f ON a.k = f.k AND f.id + f.v <> 5 GROUP BY a.k""",
                """
                SELECT k, 100 / sum(w) r
                FROM (SELECT k, 1 w FROM jn_facts UNION ALL SELECT k, 0 FROM jn_names WHERE k < 9000) u GROUP BY k"""
            })
    void skippingRowsCausesNoError(String groups) throws SQLException {
        JoinTables.check("SELECT n.id, r FROM jn_names n JOIN (" + groups + ") t ON t.k = n.k WHERE n.id < 20", STRICT);
    }

    @Test
    void aGroupOnTwoPagesIsSkippedWholeOrNotAtAll() throws SQLException {
        // The first pages lose no row, so some after them would not be tested. The last of those ends within a group.
        JoinTables.add(
                "jn_sevens",
                "TBLPROPERTIES ('SORT_COLUMNS'='k')",
                "SELECT id, CAST(floor(id / 7) AS BIGINT) k FROM {range 70000}");

        List<SparkPlan> plan = JoinTables.check(
                """
                SELECT n.id, r FROM jn_names n
                JOIN (SELECT k, 100 / floor(count(*) OVER (PARTITION BY k) / 7) r FROM jn_sevens) t ON t.k = n.id
                WHERE n.id + n.v NOT BETWEEN 4500 AND 7990""",
                STRICT);

        assertThat(scansOf("jn_sevens", plan)).singleElement().matches(scan -> !scan.partnered()
                .isEmpty());
    }

    @Test
    void theSettingTurnsItOff() throws SQLException {
        List<SparkPlan> plan = JoinTables.check(
                "SELECT f.id FROM jn_facts f JOIN jn_names n ON f.k = n.k WHERE n.id = 5",
                Map.of("carbide.tune_plans", "false"));

        assertThat(scansOf("jn_facts", plan)).singleElement().matches(scan -> scan.partnered()
                .isEmpty());
    }

    @Test
    void randomJoinsGiveDuckDbsRows() throws SQLException {
        Random random = new Random(Long.getLong("seed", 1));
        int rounds = Integer.getInteger("rounds", 15);
        int filtered = 0;
        for (int round = 0; round < rounds; round++) {
            List<SparkPlan> plan = JoinTables.check(
                    new RandomJoins(random).query(),
                    List.of(BROADCASTS, SHUFFLES, LATE_BROADCASTS).get(round % 3));
            filtered += plan.stream()
                            .anyMatch(node -> node instanceof ScanExec scan
                                    && !scan.partnered().isEmpty())
                    ? 1
                    : 0;
        }
        assertThat(filtered).isPositive();
    }

    private static List<ScanExec> scansOf(String table, List<SparkPlan> plan) {
        return plan.stream()
                .filter(node -> node instanceof ScanExec scan
                        && scan.source().toString().contains(table))
                .map(ScanExec.class::cast)
                .toList();
    }
}
