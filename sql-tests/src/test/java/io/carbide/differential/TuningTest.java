package io.carbide.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.router.Request;
import io.carbide.testing.ExecutedPlans;
import io.carbide.testing.TestWarehouse;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rewrites that make reports cheaper, against plain Spark on Parquet. {@code -Dseed=N} tries other rows and sums. */
@Tag("random")
class TuningTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final String WIDE_SUM = "wide_sum";

    private static final String ARRAYS = "FewGroups";
    private static final String IN_THE_SCAN = "CarbonScanGroups";

    /** Few digits in a type with room for many, as a price has. */
    private static final String PRICE = "CAST(CAST((m + id * 0.37) % 97.13 AS DECIMAL(4,2)) AS DECIMAL(17,2))";

    private static Differential differential;

    @BeforeAll
    static void writeRows() {
        differential = new Differential(SEED);
        TestWarehouse.sql("CREATE TABLE tuned (" + Differential.columnsSql() + ") PARTITIONED BY (b)");
        TestWarehouse.sql("INSERT INTO tuned " + differential.rowsSql("true"));
        TestWarehouse.sql("ANALYZE TABLE tuned COMPUTE STATISTICS FOR ALL COLUMNS");
    }

    private static String check(String sql) {
        return differential.checkReport("tuned", sql);
    }

    @Test
    void decimalsAreAddedAsLongsAlsoPastTheRangeOfOne() {
        assertThat(
                        check(
                                "SELECT s, sum(m), sum(n), avg(n), sum(m * (1 - m / 1)), sum(m * (1 - m)), count(n) FROM $rows GROUP BY s"))
                .contains(WIDE_SUM);
        assertThat(check("SELECT n, sum(n), avg(n), sum(-n), sum(n) FILTER (WHERE b) FROM $rows GROUP BY n"))
                .contains(WIDE_SUM);
        assertThat(check("SELECT sum(n), avg(-n), sum(DISTINCT n), count(DISTINCT s), count(DISTINCT i) FROM $rows"))
                .contains(WIDE_SUM);
    }

    @Test
    void aSumOfNothingIsNull() {
        assertThat(check("SELECT sum(n), avg(n), sum(-m) FROM $rows WHERE n IS NULL AND m IS NULL"))
                .contains(WIDE_SUM);
        assertThat(check("SELECT sum(n), avg(-n) FROM $rows WHERE id % 2 = 3")).contains(WIDE_SUM);
    }

    @Test
    void whatMayNotFitInALongIsLeftToSpark() {
        assertThat(check("SELECT i, sum(w), avg(w), sum(n * m), sum(n + n), sum(n / 3), avg(m) FROM $rows GROUP BY i"))
                .doesNotContain(WIDE_SUM);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(1 + p)", "1.19", "-100", "0.00"})
    void aProductWhoseRoundingDropsOnlyPaddingIsAddedAsLongs(String factor) {
        assertThat(check(sumOfProducts(factor))).contains(WIDE_SUM);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(1.001 + p)", "1.195"})
    void aProductThatIsRoundedIsLeftToSpark(String factor) {
        assertThat(check(sumOfProducts(factor))).doesNotContain(WIDE_SUM);
    }

    /** The product has too many digits for Spark's types, which keep six decimal places of it. */
    private static String sumOfProducts(String factor) {
        return ("SELECT h, sum(p * (1 - p) * " + factor + ") FROM $rows GROUP BY h").replaceAll("\\bp\\b", PRICE);
    }

    @Test
    void aBoundHoldsOnlyForTheColumnThatWasStored() {
        TestWarehouse.sql("CREATE TABLE tuned_prices (id INT, price DECIMAL(18,2))");
        TestWarehouse.sql("INSERT INTO tuned_prices VALUES (1, 1.50), (2, -2.25), (3, NULL)");
        String squares = "SELECT sum(price * price) FROM tuned_prices";
        assertThat(ExecutedPlans.textOf(Request.of(squares))).contains(WIDE_SUM);
        assertThat(TestWarehouse.value(squares)).isEqualTo(new BigDecimal("7.3125"));
        assertThat(
                        TestWarehouse.value(
                                "SELECT sum(price * price) FROM (SELECT price FROM tuned_prices UNION ALL SELECT 10000000000.00)"))
                .isEqualTo(new BigDecimal("100000000000000000007.3125"));

        TestWarehouse.sql("INSERT INTO tuned_prices VALUES (4, -10000000000)");
        assertThat(ExecutedPlans.textOf(Request.of(squares))).doesNotContain(WIDE_SUM);
        assertThat(TestWarehouse.value(squares)).isEqualTo(new BigDecimal("100000000000000000007.3125"));
    }

    @Test
    void randomArithmeticIsExact() {
        Random random = new Random(SEED);
        for (int round = 0; round < 3; round++) {
            String sums = Stream.generate(() -> (random.nextBoolean() ? "sum(" : "avg(") + arithmetic(random, 2) + ")")
                    .limit(12)
                    .collect(Collectors.joining(", "));
            assertThat(check("SELECT h, " + sums + " FROM $rows GROUP BY h")).contains(WIDE_SUM);
        }
    }

    private static String arithmetic(Random random, int depth) {
        List<String> leaves = List.of(
                "m",
                "m",
                "m",
                "n",
                "1.00",
                "-0.005",
                "200",
                PRICE,
                PRICE,
                "CAST(h AS DECIMAL(7,1))",
                "CAST(m AS DECIMAL(12,1))",
                "CAST(m AS DECIMAL(7,2))",
                "CAST(m AS DECIMAL(15,6))");
        return depth == 0 || random.nextInt(4) == 0
                ? leaves.get(random.nextInt(leaves.size()))
                : "(" + arithmetic(random, depth - 1) + " " + "+-*".charAt(random.nextInt(3)) + " "
                        + arithmetic(random, depth - 1) + ")";
    }

    @ParameterizedTest
    @ValueSource(strings = {"s", "ts", "b, h", "l, day", "i, s, b"})
    void fewGroupsAreKeptInArrays(String keys) {
        String functions =
                "count(*), count(s), sum(h), sum(n), avg(i), avg(m), min(d), max(d), min(ts), max(day), max(b), sum(l % 7 + i)";
        assertThat(check("SELECT " + keys + ", " + functions + " FROM $rows WHERE id % 7 > 0 GROUP BY " + keys))
                .contains(ARRAYS);
    }

    @Test
    void arraysServeJoinsShufflesAndDistinctValues() {
        assertThat(
                        check(
                                "SELECT l.s, r.i, count(*), sum(r.n) FROM $rows l LEFT JOIN $rows r ON l.id = r.id * 2 GROUP BY 1, 2"))
                .contains(ARRAYS, "Exchange");
        assertThat(
                        check(
                                "SELECT s, count(DISTINCT i), sum(h + 1) FROM $rows GROUP BY s HAVING count(*) > 1 ORDER BY s LIMIT 5"))
                .contains(ARRAYS);
        assertThat(check("SELECT s, sum(h + 1) FROM $rows WHERE id % 2 = 3 GROUP BY s"))
                .contains(ARRAYS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id, count(*) FROM $rows GROUP BY id",
                "d, count(*) FROM $rows GROUP BY d",
                "s, max(w) FROM $rows GROUP BY s",
                "s, count(*) FILTER (WHERE b) FROM $rows GROUP BY s",
                "s, count(i, h) FROM $rows GROUP BY s"
            })
    void otherAggregationsAreLeftToSpark(String query) {
        assertThat(check("SELECT " + query)).doesNotContain(ARRAYS);
    }

    @Test
    void farMoreGroupsThanEstimatedChangeNoAnswer() {
        TestWarehouse.sql(
                "CREATE TABLE tuned_stale TBLPROPERTIES ('AUTO_ANALYZE'='false') AS SELECT 'a' AS name, 0L AS n FROM range(30001)");
        TestWarehouse.sql("ANALYZE TABLE tuned_stale COMPUTE STATISTICS FOR ALL COLUMNS");
        // They differ only after their first eight bytes.
        TestWarehouse.sql("INSERT INTO tuned_stale SELECT concat('a long name ', id % 10000), id FROM range(30000)");
        Map<Object, List<Object>> expected = new HashMap<>(Map.of("a", List.of("a", 30001L, 0L)));
        LongStream.range(0, 10_000)
                .forEach(n -> expected.put("a long name " + n, List.of("a long name " + n, 3L, 3 * n + 30_000)));

        // With a shuffle above the arrays, and with the final step in the same generated code.
        for (String condition : List.of("length(name) > 0", "true")) {
            String sql =
                    "SELECT name, count(*), sum(n % 100000) FROM tuned_stale WHERE " + condition + " GROUP BY name";
            assertThat(ExecutedPlans.textOf(Request.of(sql))).contains(ARRAYS);
            assertThat(TestWarehouse.sql(sql).stream()
                            .collect(Collectors.toMap(row -> row.get(0), row -> row))
                            .equals(expected))
                    .as(sql)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s", "to_date(ts)", "b, h", "l, day", "d", "w", "i > 0, year(day)"})
    void plainColumnsAreGroupedInTheScan(String keys) {
        String functions =
                "count(*), count(s), sum(h), sum(l), sum(n), avg(n), avg(m), sum(w), min(s), min(ts), max(day), max(b),"
                        + " max(w), approx_count_distinct(s), count(*) FILTER (WHERE b)";
        assertThat(check("SELECT " + keys + ", " + functions + " FROM $rows WHERE id % 7 > 0 GROUP BY " + keys))
                .contains(IN_THE_SCAN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(i + 1) FROM $rows",
                "count(*) FROM $rows WHERE i > h",
                "count(*) FROM $rows l JOIN $rows r ON l.id = r.i",
                "count(*) FROM (SELECT * FROM $rows LIMIT 5)"
            })
    void whatGeneratedCodeDoesBetterIsNotGroupedInTheScan(String query) {
        assertThat(check("SELECT " + query)).doesNotContain(IN_THE_SCAN);
    }

    @Test
    void aScanPassesItsGroupsOnWhenTheyAreMany() {
        TestWarehouse.sql(
                "CREATE TABLE tuned_many TBLPROPERTIES ('AUTO_ANALYZE'='false') AS SELECT id % 110000 AS k FROM range(220000)");
        String sql = "SELECT count(*), min(n), max(n) FROM (SELECT k, count(*) AS n FROM tuned_many GROUP BY k)";

        assertThat(ExecutedPlans.textOf(Request.of(sql))).contains(IN_THE_SCAN);
        assertThat(TestWarehouse.sql(sql)).containsExactly(List.of(110_000L, 2L, 2L));
    }

    @Test
    void aSmallReportNeedsNoShuffle() {
        assertThat(check("SELECT s, count(*), max(i) FROM $rows WHERE h > 0 GROUP BY s ORDER BY s"))
                .doesNotContain("Exchange");
        assertThat(check("SELECT count(*), max(i) FROM $rows WHERE id < 0")).doesNotContain("Exchange");
    }

    @Test
    void aLimitInOneTaskIsNotAppliedToEachBucket() {
        TestWarehouse.sql(
                "CREATE TABLE tuned_buckets TBLPROPERTIES ('BUCKET_COLUMNS'='id', 'BUCKET_NUMBER'='4') AS SELECT id FROM range(1000)");
        String sql = "SELECT id, count(*) FROM (SELECT * FROM tuned_buckets LIMIT 10) GROUP BY id";
        assertThat(TestWarehouse.sql(sql)).hasSize(10);
        assertThat(ExecutedPlans.textOf(Request.of(sql))).doesNotContain("Exchange");
    }

    @Test
    void costlyWorkKeepsItsParallelTasks() {
        assertThat(check("SELECT sha2(s, 256), sum(h + 1) FROM $rows GROUP BY 1"))
                .contains("Exchange");
    }

    @Test
    void aSettingTurnsTuningOff() {
        assertThat(ExecutedPlans.textOf(Request.of("SELECT s, sum(n) FROM tuned GROUP BY s")
                        .withSettings(Map.of("carbide.tune_plans", "false"))))
                .contains("Exchange")
                .doesNotContain(WIDE_SUM, ARRAYS, IN_THE_SCAN);
    }
}
