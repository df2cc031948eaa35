package io.carbide.optimizer;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.interop.Scala;
import io.carbide.testing.Run;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinChoicesTest {
    /** Adaptive execution would correct a choice, and so hide whether the statistics made it. */
    private static final Map<String, String> STATISTICS_ALONE =
            Map.of("spark.sql.adaptive.enabled", "false", "spark.sql.autoBroadcastJoinThreshold", "20000");

    @BeforeAll
    static void createTables() {
        sql("CREATE DATABASE choices");
        fill("facts", "SELECT id, id % 100 a, id % 101 b, id % 103 c FROM range(20000)");
        fill("halved", "SELECT id, id % 2 v FROM range(100)");
        fill("named", "SELECT id, concat('n', id, 'x') name FROM range(101)");
    }

    private static void fill(String table, String rows) {
        sql("DROP TABLE IF EXISTS choices." + table);
        sql("CREATE TABLE choices." + table + " AS " + rows);
        sql("ANALYZE TABLE choices." + table + " COMPUTE STATISTICS FOR ALL COLUMNS");
    }

    private static void change(String table, String assignment) {
        sql("UPDATE choices." + table + " SET " + assignment);
        sql("ANALYZE TABLE choices." + table + " COMPUTE STATISTICS");
    }

    private static List<Set<String>> broadcastBy(String query, Map<String, String> settings) {
        return Run.of(query, settings).find(BroadcastExchangeExec.class).stream()
                .map(Run::tablesBelow)
                .toList();
    }

    @Test
    void broadcastsASideOnlyWhileItsFilterKeepsFewRows() {
        fill("calls", "SELECT id, if(id < 20, 'failed', 'done') status FROM range(20000)");
        String query =
                "SELECT count(*) FROM choices.facts f JOIN choices.calls c ON f.id = c.id WHERE status = 'failed'";
        assertThat(broadcastBy(query, STATISTICS_ALONE)).containsExactly(Set.of("calls"));
        assertThat(broadcastBy(query, Run.with(STATISTICS_ALONE, "spark.sql.cbo.enabled", "false")))
                .isEmpty();
        change("calls", "status = if(id < 20, 'done', 'failed')");
        assertThat(broadcastBy(query, STATISTICS_ALONE)).isEmpty();
    }

    @Test
    void buildsTheSideThatIsSmallerAfterItsFilter() {
        fill("x", "SELECT id, id v FROM range(200)");
        fill("y", "SELECT id, id v FROM range(500)");
        String query = "SELECT count(*) FROM choices.x JOIN choices.y ON x.id = y.id WHERE y.v < 50";
        assertThat(broadcastBy(query, STATISTICS_ALONE)).containsExactly(Set.of("y"));
        change("y", "v = v % 55");
        assertThat(broadcastBy(query, STATISTICS_ALONE)).containsExactly(Set.of("x"));
    }

    @Test
    void joinsTheMostSelectiveTableFirst() {
        fill("a", "SELECT id, 0L v FROM range(100)");
        fill("b", "SELECT id, id % 4 v FROM range(101)");
        fill("c", "SELECT id, id v FROM range(103)");
        String query =
                "SELECT sum(f.id) FROM choices.facts f JOIN choices.a ON f.a = a.id JOIN choices.b ON f.b = b.id JOIN choices.c ON f.c = c.id"
                        + " WHERE a.v = 0 AND b.v = 0 AND c.v = 0";
        Run run = Run.of(query, Map.of());
        assertThat(run.joins()).startsWith(Set.of("facts", "c"), Set.of("facts", "c", "b"));
        Run asWritten = Run.of(query, Map.of("spark.sql.cbo.joinReorder.enabled", "false"));
        assertThat(asWritten.joins()).startsWith(Set.of("facts", "a"));
        assertThat(run.rows()).isEqualTo(asWritten.rows());
        change("b", "v = id");
        change("c", "v = id % 4");
        assertThat(Run.of(query, Map.of()).joins()).startsWith(Set.of("facts", "b"), Set.of("facts", "b", "c"));
    }

    @ParameterizedTest
    @CsvSource({
        "LIKE '%77%', named",
        "LIKE '%77x', named",
        "LIKE '%7%7%', named",
        "NOT LIKE '%77%', halved",
        "LIKE 'n%', halved",
        "LIKE '%%', halved"
    })
    void takesASearchInsideTextToBeSelective(String condition, String joinedFirst) {
        String query =
                "SELECT sum(f.id) FROM choices.facts f JOIN choices.halved h ON f.a = h.id JOIN choices.named n ON f.b = n.id"
                        + " WHERE h.v = 1 AND name " + condition;
        Run run = Run.of(query, Map.of());
        assertThat(run.joins()).startsWith(Set.of("facts", joinedFirst));
        assertThat(run.rows())
                .isEqualTo(
                        Run.of(query, Map.of("spark.sql.cbo.enabled", "false")).rows());
    }

    @Test
    void coalescesSmallShufflePartitions() {
        Run run = Run.of("SELECT a, count(*) FROM choices.facts GROUP BY a", Map.of("carbide.tune_plans", "false"));
        assertThat(run.rows()).hasSize(100);
        assertThat(run.find(ShuffleExchangeExec.class).get(0).numPartitions()).isEqualTo(8);
        assertThat(run.find(AQEShuffleReadExec.class))
                .singleElement()
                .matches(reader -> reader.partitionSpecs().size() < 8);
    }

    @Test
    void splitsASkewedJoin() {
        // A partition is split between the tasks that wrote it, and a scan has two from this size on.
        fill("skewed", "SELECT id, if(id % 10 = 0, id % 1000, 7) k FROM range(0, 220000, 1, 2)");
        Run run = Run.of(
                "SELECT count(*), sum(abs(s.id)) FROM choices.skewed s JOIN choices.facts f ON s.k = f.id",
                Run.with(
                        Run.with(
                                Run.NO_BROADCASTS,
                                "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes",
                                "100KB"),
                        "spark.sql.adaptive.advisoryPartitionSizeInBytes",
                        "100KB"));
        assertThat(run.rows()).containsExactly("220000|" + 220_000L * 219_999 / 2);
        assertThat(run.find(SortMergeJoinExec.class)).singleElement().matches(SortMergeJoinExec::isSkewJoin);
        assertThat(run.find(AQEShuffleReadExec.class))
                .anyMatch(reader -> Scala.list(reader.partitionSpecs()).stream()
                                .filter(PartialReducerPartitionSpec.class::isInstance)
                                .count()
                        > 1);
    }
}
