package io.carbide.optimizer;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.store.scan.ScanExec;
import io.carbide.testing.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each table holds the rows of the Parquet table that its first letter names, on which Spark gives the expected answer. */
@Tag("slow")
class BucketJoinTest {
    private static final Map<String, String> PLAIN_SPARK = Run.with(
            Run.with(Run.NO_BROADCASTS, "spark.sql.adaptive.enabled", "false"), "spark.sql.cbo.enabled", "false");
    private static final Map<String, List<String>> EXPECTED = new HashMap<>();

    @BeforeAll
    static void createTables() {
        sql("CREATE DATABASE buckets");
        sql("CREATE TABLE buckets.l USING parquet AS " + rows(300, 40, 1));
        // So few keys leave some of 16 buckets empty.
        sql("CREATE TABLE buckets.r USING parquet AS " + rows(90, 9, 7));
        copy("l4", "k", 4, "");
        copy("r4", "k", 4, "");
        copy("r6", "k", 6, "");
        copy("r16", "k", 16, ", 'PARTITION_TYPE'='RANGE', 'RANGE_INFO'='30, 60, 1000, 2000'");
        copy("l_date", "d", 4, "");
        copy("r_date", "d", 8, "");
        copy("l_pair", "s,ts", 4, "");
        copy("r_pair", "s,ts", 4, "");
        copy("r_swapped", "ts,s", 4, "");
        copy("r_wide", "wide", 4, "");
        sql("CREATE TABLE buckets.r_flat AS SELECT * FROM buckets.r");
        sql(
                "CREATE TABLE buckets.r_changed (k INT, wide BIGINT, d DATE, s STRING, ts TIMESTAMP, g INT) PARTITIONED BY (id BIGINT)"
                        + " TBLPROPERTIES ('BUCKET_COLUMNS'='k', 'BUCKET_NUMBER'='4', 'PARTITION_TYPE'='RANGE', 'RANGE_INFO'='45')");
        sql("INSERT INTO buckets.r_changed SELECT k + 1000, wide, d, s, ts, g, id FROM buckets.r WHERE id % 2 = 0");
        sql(
                "INSERT INTO buckets.r_changed SELECT * FROM buckets.r WHERE id % 2 = 1 UNION ALL SELECT 7, 7, NULL, NULL, NULL, 0, -1");
        sql("UPDATE buckets.r_changed SET k = k - 1000 WHERE k >= 1000");
        sql("DELETE FROM buckets.r_changed WHERE id < 0");
        sql("ALTER TABLE buckets.r_changed COMPACT 'major'");
        sql("CREATE TABLE buckets.empty (k INT) CLUSTERED BY (k) INTO 4 BUCKETS");
    }

    private static String rows(int count, int keys, int step) {
        return ("SELECT k, CAST(k AS BIGINT) wide, date_add(DATE'1969-12-20', k) d, concat('é', k) s, timestamp_millis(k * 1001) ts, CAST(id %% 2 AS INT) g, id"
                        + " FROM (SELECT id, CAST(if(id %% 11 = 0, NULL, id %% %d * %d) AS INT) k FROM range(%d))")
                .formatted(keys, step, count);
    }

    private static void copy(String name, String columns, int buckets, String partitions) {
        sql(
                "CREATE TABLE buckets.%s %s TBLPROPERTIES ('BUCKET_COLUMNS'='%s', 'BUCKET_NUMBER'='%d' %s) AS SELECT * FROM buckets.%s"
                        .formatted(
                                name,
                                partitions.isEmpty() ? "" : "PARTITIONED BY (id)",
                                columns,
                                buckets,
                                partitions,
                                name.charAt(0)));
    }

    /** Tables are written as {name}. */
    private static Run check(String query, Map<String, String> settings) {
        Run run = Run.of(query.replaceAll("\\{(\\w+)}", "buckets.$1"), settings);
        assertThat(run.rows())
                .isNotEmpty()
                .isEqualTo(EXPECTED.computeIfAbsent(
                        query.replaceAll("\\{(\\w)\\w*}", "buckets.$1"),
                        plain -> Run.of(plain, PLAIN_SPARK).rows()));
        return run;
    }

    @ParameterizedTest(name = "{0} {1} JOIN {2} ON {3}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            l4     | INNER | r4        | a.k = b.k                 | 0
            l4     | LEFT  | r4        | a.k = b.k                 | 0
            l4     | INNER | r16       | a.k = b.k                 | 0
            r16    | INNER | l4        | a.k = b.k                 | 0
            l4     | LEFT  | r16       | a.k = b.k                 | 0
            l4     | RIGHT | r16       | a.k = b.k                 | 0
            l4     | FULL  | r16       | a.k = b.k                 | 0
            l4     | SEMI  | r16       | a.k = b.k                 | 0
            l4     | ANTI  | r16       | a.k = b.k                 | 0
            l4     | INNER | r16       | a.g = b.g AND b.k = a.k   | 0
            l4     | FULL  | r4        | a.g = b.g AND b.k = a.k   | 0
            l4     | ANTI  | r4        | a.g = b.g AND b.k = a.k   | 0
            l4     | FULL  | r_changed | a.k = b.k                 | 0
            l4     | LEFT  | r16       | a.k = b.k AND b.id = 1500 | 0
            l_date | FULL  | r_date    | a.d = b.d                 | 0
            l_pair | FULL  | r_pair    | a.ts = b.ts AND a.s = b.s | 0
            l4     | FULL  | r_flat    | a.k = b.k                 | 1
            r_flat | INNER | l4        | a.k = b.k                 | 1
            l4     | INNER | r_flat    | a.g = b.g AND b.k = a.k   | 1
            l_date | FULL  | r_flat    | a.d = b.d                 | 1
            l_pair | FULL  | r_flat    | a.ts = b.ts AND a.s = b.s | 1
            l_pair | FULL  | r_swapped | a.ts = b.ts AND a.s = b.s | 1
            l4     | FULL  | r6        | a.k = b.k                 | 1
            l4     | INNER | r_wide    | a.k = b.wide              | 1
            l4     | INNER | r4        | a.k = b.g AND a.g = b.k   | 1
            l_pair | INNER | r_pair    | a.s = b.s                 | 2
            l4     | INNER | r4        | a.k <=> b.k               | 2
            """)
    void shufflesOnlyWhatIsNotInPlace(String left, String type, String right, String condition, int shuffles) {
        String columns = Set.of("SEMI", "ANTI").contains(type) ? "a.id" : "a.id, b.id";
        Run run = check(
                "SELECT %s FROM {%s} a %s JOIN {%s} b ON %s".formatted(columns, left, type, right, condition),
                Run.NO_BROADCASTS);
        assertThat(run.plan()).isInstanceOf(AdaptiveSparkPlanExec.class);
        assertThat(run.shuffles()).as("%s", run.plan()).isEqualTo(shuffles);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            SELECT g, k, count(*), count(DISTINCT id) FROM {r16} GROUP BY g, k                                        | 0
            SELECT id, rank() OVER (PARTITION BY k, g ORDER BY id) FROM {l4}                                          | 0
            SELECT b.k, count(*) FROM {l4} a JOIN {r16} b ON a.k = b.k JOIN {r4} c ON c.k = b.k GROUP BY b.k          | 0
            SELECT id, n FROM {l4} a JOIN (SELECT k j, count(*) n FROM {r16} GROUP BY k) ON k = j                     | 0
            SELECT b.k, count(*) FROM {l4} a JOIN {r4} b ON a.k = b.k JOIN {r_flat} c ON c.k = b.k GROUP BY b.k       | 1
            SELECT b.k, count(*) FROM {l4} a LEFT JOIN {r4} b ON a.k = b.k GROUP BY b.k                               | 1
            SELECT a.k, count(*) FROM {l4} a FULL JOIN {r4} b ON a.k = b.k GROUP BY a.k                               | 1
            SELECT s, count(*) FROM {l_pair} GROUP BY s                                                               | 1
            """)
    void keepsBucketsThroughOtherOperators(String query, int shuffles) {
        for (String adaptive : List.of("true", "false")) {
            // A report as small as these would otherwise be given one task, and need no shuffle with or without
            // buckets.
            Map<String, String> untuned = Run.with(Run.NO_BROADCASTS, "carbide.tune_plans", "false");
            Run run = check(query, Run.with(untuned, "spark.sql.adaptive.enabled", adaptive));
            assertThat(run.shuffles()).as("%s", run.plan()).isEqualTo(shuffles);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "16"})
    void restoresWhatAnOperatorFurtherUpReliedOn(String partitions) {
        Map<String, String> settings = Run.with(Run.NO_BROADCASTS, "spark.sql.shuffle.partitions", partitions);
        check("SELECT count(*), sum(a.id * b.id) FROM {l4} a JOIN {r16} b ON a.k = b.k", settings);
        check(
                "SELECT a.id, c.id FROM {l4} a JOIN {r4} b ON a.k = b.k AND a.g = b.g FULL JOIN {r_flat} c ON c.k = a.k AND c.g = a.g",
                settings);
    }

    @Test
    void joinsAnEmptyTable() {
        Run run = Run.of("SELECT a.id FROM buckets.l4 a FULL JOIN buckets.empty b ON a.k = b.k", Run.NO_BROADCASTS);
        assertThat(run.rows()).hasSize(300);
        assertThat(run.shuffles()).isZero();
    }

    @Test
    void dividesBySizeWhereBucketsGainNothing() {
        String join = "SELECT a.id, b.id FROM {l4} a JOIN {r4} b ON a.k = b.k";
        for (Run run : List.of(
                check("SELECT k FROM {r16}", Map.of()),
                check(join, Map.of()),
                check(join, Run.with(Run.NO_BROADCASTS, "spark.sql.sources.bucketing.enabled", "false")))) {
            assertThat(run.find(ScanExec.class))
                    .isNotEmpty()
                    .allMatch(scan -> scan.executeColumnar().getNumPartitions() == 1);
        }
    }

    @Test
    void hashesASideThatIsKnownToFitAndKeepsAnAskedOrder() {
        for (String tables : List.of("{l4} a JOIN {r16} b", "{l_date} a JOIN {r_flat} b")) {
            String join = " a.id, b.id FROM " + tables + " ON a.k = b.k";
            assertThat(check("SELECT" + join, Run.NO_BROADCASTS).find(ShuffledHashJoinExec.class))
                    .hasSize(1);
            assertThat(check("SELECT /*+ MERGE(a) */" + join, Run.NO_BROADCASTS).find(ShuffledHashJoinExec.class))
                    .isEmpty();
        }
        Run sorted = check("SELECT a.k FROM {l_date} a JOIN {r_flat} b ON a.k = b.k SORT BY a.k", Run.NO_BROADCASTS);
        assertThat(sorted.find(ShuffledHashJoinExec.class)).hasSize(1);
        assertThat(sorted.find(SortExec.class)).hasSize(1);
    }
}
