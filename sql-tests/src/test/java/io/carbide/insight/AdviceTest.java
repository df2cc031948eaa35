package io.carbide.insight;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.router.result.Stats;
import io.carbide.scripts.SqlScript;
import io.carbide.testing.TestWarehouse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Plants faults, and follows each from its finding through its advice to its end. */
class AdviceTest {
    private static final Map<String, String> NO_BROADCASTS = Map.of("spark.sql.autoBroadcastJoinThreshold", "-1");

    private record Ran(String id, Stats stats, List<List<Object>> rows) {
        String findings() {
            return String.valueOf(value("SELECT findings FROM system.query_history WHERE id = '" + id + "'"));
        }

        String plan() {
            return String.valueOf(value("SELECT plan FROM system.query_profiles WHERE id = '" + id + "'"));
        }
    }

    private static Ran run(String statement, Map<String, String> settings) {
        try (Reply reply = TestWarehouse.shared().execute(Request.of(statement).withSettings(settings))) {
            return new Ran(reply.id(), reply.stats(), Lists.newArrayList(reply.rows()));
        }
    }

    private static Ran run(String statement) {
        return run(statement, NO_BROADCASTS);
    }

    private static Ran runThrice(String statement) {
        run(statement);
        run(statement);
        return run(statement);
    }

    private static List<String> advice(String table) {
        return sql("SHOW ADVICE FOR TABLE " + table).stream()
                .map(SqlScript::format)
                .toList();
    }

    private static void apply(String table) {
        sql("SHOW ADVICE FOR TABLE " + table).forEach(advice -> sql((String) advice.get(5)));
        assertThat(advice(table)).isEmpty();
    }

    /** A cell lies in one region, but the cells of a region are scattered. Every kind of call lies in every region. */
    private static void createCalls(String table, String properties) {
        sql(
                "CREATE TABLE " + table
                        + " PARTITIONED BY (region) TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='0,1,2,3,4,5'"
                        + properties
                        + ") AS SELECT id, int(id % 600) AS cell, concat('p', id % 4999) AS `the peer`, concat('k', id % 5) AS kind, int(id % 6) AS region FROM range(24000)");
    }

    @Test
    void aSkewedJoinIsReportedAndBucketsEndItsShuffle() {
        sql("CREATE TABLE skewed_calls AS SELECT IF(id % 10 < 9, 0, id) AS k, id AS n FROM range(300000)");
        sql("CREATE TABLE skewed_people AS SELECT id AS k, id % 3 AS plan FROM range(60000)");
        String join =
                "SELECT max(c.n + p.plan), count(*) FROM (SELECT k AS caller, n FROM skewed_calls) c JOIN skewed_people p ON c.caller = p.k";

        run(join);
        run(join);
        assertThat(advice("skewed_calls")).as("two statements are no habit").isEmpty();
        // Spark would read so small a shuffle in one task.
        Map<String, String> inSeveralTasks = new HashMap<>(NO_BROADCASTS);
        inSeveralTasks.put("spark.sql.adaptive.coalescePartitions.minPartitionSize", "1b");
        Ran before = run(join, inSeveralTasks);

        assertThat(before.findings())
                .contains("skew, Stage 3 (join on caller): one task read 2", "broadcast the smaller side");
        assertThat(before.plan()).contains("ShuffleExchange, by caller, 300000");
        assertThat(advice("skewed_calls"))
                .singleElement()
                .asString()
                .contains("|buckets|", "3 statements shuffled its rows by k: 300,000 rows", "Lineage has 3", "skewed");
        assertThat(sql("SHOW ADVICE").stream().map(row -> row.get(0)))
                .contains("default.skewed_calls", "default.skewed_people");

        apply("skewed_calls");
        apply("skewed_people");

        Ran after = run(join);
        assertThat(after.rows()).isEqualTo(before.rows()).containsExactly(List.of(299_998L, 276_000L));
        assertThat(after.plan()).contains("by bucket").doesNotContain("ShuffleExchange, by");

        runThrice("SELECT max(c) FROM (SELECT n, count(*) AS c FROM skewed_calls GROUP BY n)");
        assertThat(advice("skewed_calls"))
                .as("buckets that serve more statements stay")
                .isEmpty();
    }

    @Test
    void smallFilesAreReportedAndCompactionMergesThem() {
        sql(
                "CREATE TABLE dribbled (n BIGINT) PARTITIONED BY (p INT) TBLPROPERTIES ('PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='20')");
        String insert = "INSERT INTO dribbled SELECT id, int(id % 20) FROM range(100)";

        assertThat(run(insert).findings()).contains("small_files, Wrote 20 files", "Write larger batches");
        assertThat(advice("dribbled")).as("there is nothing to merge yet").isEmpty();
        run(insert);
        assertThat(advice("dribbled"))
                .singleElement()
                .asString()
                .contains("|compaction|Merge 40 files into 20|2 writes");

        apply("dribbled");

        assertThat(sql("SHOW PARTITION SIZES ON dribbled")).hasSize(20).allSatisfy(row -> assertThat(row.get(4))
                .isEqualTo(1));
        assertThat(value("SELECT count(*) FROM dribbled")).isEqualTo(200L);
    }

    @Test
    void aFilterThatFailsToPruneGetsAMappingEvenIfTheCacheAnswersIt() {
        createCalls("unpruned", "");
        String report = "SELECT count(*) FROM unpruned WHERE cell = 304";
        Map<String, String> cached = Map.of("carbide.result_cache", "true");

        Ran before = run(report, cached);
        run(report, cached);
        assertThat(run(report, cached).stats().route()).isEqualTo("cache");

        assertThat(before.stats().partitionsRead()).isEqualTo(7);
        assertThat(advice("unpruned"))
                .filteredOn(advice -> !advice.contains("|summary|"))
                .singleElement()
                .asString()
                .contains("|mapping|", "3 statements filtered by cell and read 6 partitions", "lie in about 1.");

        apply("unpruned");

        Ran after = run(report, cached);
        assertThat(after.stats().partitionsRead()).isEqualTo(1);
        assertThat(after.rows()).isEqualTo(before.rows()).containsExactly(List.of(40L));
    }

    @Test
    void lookupsGetTheSortOrderAndThenAnIndex() {
        createCalls("unkeyed", ", 'SORT_COLUMNS'='kind'");
        String byPeer = "SELECT id FROM unkeyed WHERE `the peer` = 'p77' ORDER BY id";
        String byId = "SELECT cell FROM unkeyed WHERE id = 1234";

        Ran before = runThrice(byPeer);
        assertThat(advice("unkeyed"))
                .singleElement()
                .asString()
                .contains("|sort_columns|", "'SORT_COLUMNS'='the peer, kind'");
        apply("unkeyed");
        assertThat(run(byPeer))
                .extracting(ran -> ran.stats().route(), Ran::rows)
                .containsExactly("lookup", before.rows());

        runThrice(byId);
        assertThat(advice("unkeyed")).singleElement().asString().contains("|index|", "CREATE INDEX `by_id`");
        apply("unkeyed");
        assertThat(run(byId).stats().route()).isEqualTo("lookup");
    }

    @Test
    void frequentReportsGetOneSummaryAndAnUnusedOneIsNamed() {
        sql("CREATE TABLE watched AS SELECT id, int(id % 6) AS region, concat('k', id % 5) AS kind,"
                + " timestamp_seconds(id * 30) AS at, id % 100 AS charge FROM range(24000)");
        List<String> panels = List.of(
                "SELECT region, avg(charge) FROM watched WHERE kind = 'k1' GROUP BY region ORDER BY 1",
                "SELECT to_date(at), max(charge) FROM watched WHERE region = 2 GROUP BY 1 ORDER BY 1",
                "SELECT count(*) FROM watched WHERE at >= '1970-01-03'");
        List<Ran> before = panels.stream().map(AdviceTest::run).toList();
        runThrice("SELECT id, sum(charge) FROM watched GROUP BY id ORDER BY 2 LIMIT 1");

        assertThat(advice("watched"))
                .singleElement()
                .asString()
                .contains(
                        "|summary|Keep a summary by region, kind, the day of at|",
                        "served 3 statements",
                        "about 270 groups",
                        " kB");
        apply("watched");
        for (int panel = 0; panel < panels.size(); panel++) {
            Ran after = run(panels.get(panel));
            assertThat(after.rows()).isEqualTo(before.get(panel).rows());
            assertThat(after.stats().summaries()).containsExactly("default.watched_summary_1");
        }

        sql("CREATE MATERIALIZED VIEW ignored AS SELECT charge, min(id) FROM watched GROUP BY charge");
        assertThat(advice("watched")).singleElement().asString().contains("|unused_summary|", "default.ignored");
        apply("watched");
    }

    @Test
    void aSummaryIsNotCalledUnusedBeforeItsTableIsRead() {
        sql("CREATE TABLE unread AS SELECT 1 AS k, 2 AS v");
        sql("CREATE MATERIALIZED VIEW unread_totals AS SELECT k, sum(v) FROM unread GROUP BY k");
        assertThat(advice("unread")).isEmpty();

        runThrice("SELECT v, max(k) FROM unread GROUP BY v");
        assertThat(advice("unread")).singleElement().asString().contains("|unused_summary|");
        apply("unread");
    }

    @Test
    void aHealthyWorkloadGetsNoFindingAndNoAdvice() {
        createCalls("healthy", ", 'SORT_COLUMNS'='id'");
        sql("CREATE TABLE healthy_cells AS SELECT int(id) AS cell, id % 7 AS band FROM range(600)");

        for (String statement : List.of(
                "SELECT * FROM healthy WHERE id = 77",
                "SELECT count(*) FROM healthy WHERE id BETWEEN 5 AND 9",
                "SELECT kind, count(*) FROM healthy WHERE region = 2 GROUP BY kind",
                "SELECT count(*) FROM healthy WHERE kind = 'k1' AND cell > 10",
                "SELECT * FROM healthy WHERE kind = 'k1' LIMIT 3",
                "SELECT band, count(*) FROM healthy JOIN healthy_cells USING (cell) GROUP BY band",
                "EXPLAIN SELECT count(*) FROM healthy WHERE cell = 304")) {
            run(statement, Map.of());
            run(statement, Map.of());
            assertThat(run(statement, Map.of()).findings()).as(statement).isEqualTo("[]");
        }

        assertThat(advice("healthy"))
                .as("only its reports could be quicker")
                .allMatch(advice -> advice.contains("|summary|"));
        assertThat(advice("healthy_cells")).isEmpty();
    }
}
