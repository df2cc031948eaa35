package io.carbide.insight;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.spi.Command;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.Faults;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.command.SparkQuery;
import io.carbide.router.result.Reply;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.Running;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ProfileTest {
    @BeforeAll
    static void createTable() {
        sql("CREATE TABLE profiled (k INT, name STRING) PARTITIONED BY (p INT)"
                + " TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='1, 2, 3', 'SORT_COLUMNS'='k')");
        sql("INSERT INTO profiled SELECT id, concat('n', id), id % 3 FROM range(30)");
    }

    private static String run(String statement) {
        try (Reply reply = TestWarehouse.shared().execute(Request.of(statement))) {
            return reply.id();
        }
    }

    private static String read(String column, String table, String id) {
        return String.valueOf(value("SELECT " + column + " FROM system." + table + " WHERE id = '" + id + "'"));
    }

    @Test
    void aKeptPlanHasNamesAndRowCountsButNoValue() {
        sql("CREATE VIEW profiled_view AS SELECT * FROM profiled WHERE name <> 'Xanthippe'");
        String id = run(
                """
                SELECT 'Zebulon', max(CASE WHEN name LIKE 'Quilla%' THEN 987654321 ELSE k END), count(*) AS n
                FROM profiled_view JOIN VALUES ('Yorick', 1), ('Yorick', 2) AS v (who, p) USING (p)
                WHERE name NOT IN ('Wanda1', 'Wanda2', 'Wanda3', 'Wanda4', 'Wanda5', 'Wanda6', 'Wanda7', 'Wanda8', 'Wanda9', 'Wanda10', 'Wanda11')
                  AND k < (SELECT max(k) + 123456789 FROM profiled WHERE name <> 'Ulrike')
                GROUP BY concat(who, 'Vesna') ORDER BY 2""");

        assertThat(read("plan", "query_profiles", id))
                .contains(
                        "Scan, default.profiled, ", "name IN (?)", "BroadcastHashJoin, INNER on p = p, 20]", "count(?)")
                .doesNotContain(
                        "Xanthippe",
                        "Zebulon",
                        "Quilla",
                        "987654321",
                        "Yorick",
                        "Wanda",
                        "123456789",
                        "Ulrike",
                        "Vesna");
        assertThat(read("stages.work", "query_profiles", id)).contains("scan of default.profiled");
    }

    @Test
    void historyTellsWhichPartitionsEachRouteRead() {
        assertThat(read("scans", "query_history", run("SELECT count(*) FROM profiled WHERE p IN (0, 2)")))
                .isEqualTo("[[default.profiled, 1,3, 4]]");
        String lookup = run("SELECT name FROM profiled WHERE k = 4 AND p BETWEEN 1 AND 2");
        assertThat(read("concat(route, to_json(scans.partition_ids))", "query_history", lookup))
                .isEqualTo("lookup[\"2-3\"]");
    }

    @Test
    void aSpillIsReported() {
        String query =
                "SELECT max(n) FROM (SELECT sum(id) OVER (PARTITION BY id % 2) AS n, max(sha2(string(id), 256)) OVER (PARTITION BY id % 2) AS h FROM range(60000)) WHERE h > ''";
        Command spilling = context -> context.withSettings(
                Map.of("spark.sql.windowExec.buffer.spill.threshold", "10000"),
                () -> new SparkQuery(SparkGrammar.parse(new Tokens(query), List.of())).run(context));
        String id;
        try (Reply reply = TestWarehouse.shared().execute(Request.of(query), spilling)) {
            id = reply.id();
        }

        assertThat(read("findings", "query_history", id))
                .contains("spill, Stage 2 (rows shuffled by", "MB to disk", "more memory");
    }

    private static void assertShowsWhatItBegan(String id, String code) {
        assertThat(read("concat_ws(' ', error_code, partitions_read, partitions_total)", "query_history", id))
                .isEqualTo(code + " 2 4");
        assertThat(read("scans", "query_history", id)).isEqualTo("[[default.profiled, 1,3, 4]]");
        assertThat(read("plan", "query_profiles", id)).contains("Scan, default.profiled, 2 of 4 partitions");
        assertThat(read("stages[0].tasks > 0", "query_profiles", id)).isEqualTo("true");
    }

    @Test
    void aCancelledWriteKeepsItsPartitionsPlanAndStages() {
        Running write = Running.start("CREATE TABLE profiled_never AS SELECT " + Faults.call("hang", "k")
                + " AS v FROM profiled WHERE p IN (0, 2) DISTRIBUTE BY k");
        Running.until(() -> Faults.HANGING.get() > 0);
        write.query().cancel();

        assertThat(write.failure()).isEqualTo(ErrorCode.CANCELLED);
        assertShowsWhatItBegan(write.query().id(), "CANCELLED");
        Running.until(() -> Faults.HANGING.get() == 0);
    }

    @Test
    void soDoesAQueryWhoseTasksHaveNotEndedYet() {
        Running stuck =
                Running.start("SELECT " + Faults.call("refuseToEnd", "k") + " AS v FROM profiled WHERE p IN (0, 2)");
        Running.until(Faults.REFUSING::hasQueuedThreads);
        try {
            stuck.query().cancel();
            assertThat(stuck.failure()).isEqualTo(ErrorCode.CANCELLED);
            assertShowsWhatItBegan(stuck.query().id(), "CANCELLED");
        } finally {
            Faults.REFUSING.release(1000);
            Running.until(() -> stuck.query().state() == Query.State.FAILED);
            Faults.REFUSING.drainPermits();
        }
    }

    @Test
    void soDoesOneThatFailsAndItsPartitionsCountOnceThoughItIsTriedAgain() {
        Running broken = Running.start("SELECT " + Faults.call("fail", "k") + " FROM profiled WHERE p IN (0, 2)");

        String code = broken.failure().name();
        assertThat(read("engines_tried", "query_history", broken.query().id())).startsWith("spark, spark");
        assertShowsWhatItBegan(broken.query().id(), code);
    }

    @Test
    void oneThatFailsBeforeItRunsHasReadNoPartition() {
        Running wrong = Running.start("SELECT nothing FROM profiled WHERE p IN (0, 2)");

        assertThat(wrong.failure()).isEqualTo(ErrorCode.COLUMN_NOT_FOUND);
        assertThat(read(
                        "concat(partitions_read, size(scans))",
                        "query_history",
                        wrong.query().id()))
                .isEqualTo("00");
    }

    @Test
    void aRunningStatementIsListedAndCanBeCancelled() {
        Running hanging =
                Running.start("SELECT " + Faults.call("hang", "k") + " FROM profiled WHERE name <> 'Zebulon'");
        Running.until(() -> Faults.HANGING.get() > 0);
        String id = hanging.query().id();

        assertThat(read("concat(state, ' ', statement)", "running_queries", id))
                .startsWith("RUNNING SELECT reflect(?")
                .endsWith("name <> ?");
        sql("CANCEL QUERY '" + id + "'");

        assertThat(hanging.failure()).isEqualTo(ErrorCode.CANCELLED);
        assertThat(read("plan.operator", "query_profiles", id)).contains("Scan");
        assertThatThrownBy(() -> sql("CANCEL QUERY '" + id + "'")).hasMessageContaining("No statement with the id");
        Running.until(() -> Faults.HANGING.get() == 0);
    }
}
