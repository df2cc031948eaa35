package io.carbide.router.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.router.ExecutedPlans;
import io.carbide.router.Request;
import io.carbide.router.TestWarehouse;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rewrites that make reports cheaper, against plain Spark on Parquet. {@code -Dseed=N} tries other rows and sums. */
class TuningTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final String WIDE_SUM = "wide_sum";

    private static Differential differential;

    @BeforeAll
    static void writeRows() {
        differential = new Differential(SEED);
        TestWarehouse.sql("CREATE TABLE tuned (" + Differential.columnsSql() + ") PARTITIONED BY (b)");
        TestWarehouse.sql("INSERT INTO tuned " + differential.rowsSql("true"));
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
        assertThat(check("SELECT sum(n), avg(n), sum(DISTINCT n), count(DISTINCT s), count(DISTINCT i) FROM $rows"))
                .contains(WIDE_SUM);
    }

    @Test
    void aSumOfNothingIsNull() {
        assertThat(check("SELECT sum(n), avg(n), sum(m) FROM $rows WHERE n IS NULL AND m IS NULL"))
                .contains(WIDE_SUM);
        assertThat(check("SELECT sum(n), avg(n) FROM $rows WHERE id % 2 = 3")).contains(WIDE_SUM);
    }

    @Test
    void whatMayNotFitInALongIsLeftToSpark() {
        assertThat(check("SELECT i, sum(w), avg(w), sum(n * m), sum(n + n), sum(n / 3), avg(m) FROM $rows GROUP BY i"))
                .doesNotContain(WIDE_SUM);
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
                "CAST(h AS DECIMAL(7,1))",
                "CAST(m AS DECIMAL(12,1))",
                "CAST(m AS DECIMAL(7,2))",
                "CAST(m AS DECIMAL(15,6))");
        return depth == 0 || random.nextInt(4) == 0
                ? leaves.get(random.nextInt(leaves.size()))
                : "(" + arithmetic(random, depth - 1) + " " + "+-*".charAt(random.nextInt(3)) + " "
                        + arithmetic(random, depth - 1) + ")";
    }

    @Test
    void aSmallReportNeedsNoShuffle() {
        assertThat(check("SELECT s, count(*), max(i) FROM $rows WHERE h > 0 GROUP BY s ORDER BY s"))
                .doesNotContain("Exchange");
        assertThat(check("SELECT count(*), max(i) FROM $rows WHERE id < 0")).doesNotContain("Exchange");
    }

    @Test
    void costlyWorkKeepsItsParallelTasks() {
        assertThat(check("SELECT sha2(s, 256), count(*) FROM $rows GROUP BY 1")).contains("Exchange");
    }

    @Test
    void aSettingTurnsTuningOff() {
        assertThat(ExecutedPlans.textOf(Request.of("SELECT s, sum(n) FROM tuned GROUP BY s")
                        .withSettings(Map.of("carbide.tune_plans", "false"))))
                .contains("Exchange")
                .doesNotContain(WIDE_SUM);
    }
}
