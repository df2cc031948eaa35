package io.carbide.engine;

import static io.carbide.testing.Running.until;
import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.router.Faults;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.state.Health;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.Running;
import io.carbide.testing.TestWarehouse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each statement here would compute for hours, and none looks for its cancellation. */
@Tag("slow")
class RunawayTest {
    private static final String BACKTRACKS = "'(.*a){30}b'";

    private final Warehouse warehouse = TestWarehouse.shared();

    @BeforeAll
    static void createTable() {
        sql("CREATE TABLE runaway (k INT, s STRING) TBLPROPERTIES ('SORT_COLUMNS'='k')");
        sql("INSERT INTO runaway SELECT id, repeat('a', 60) FROM range(20000)");
    }

    /** How many threads are in a class or method whose name holds this pattern. */
    private static long threadsIn(String frame) {
        Pattern pattern = Pattern.compile(frame);
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey() != Thread.currentThread())
                .filter(thread -> Arrays.stream(thread.getValue())
                        .anyMatch(one -> pattern.matcher(one.toString()).find()))
                .count();
    }

    private static void assertNextReportRuns() {
        assertThat(Running.start("SELECT sum(id) FROM range(0, 4, 1, 2)").result())
                .containsExactly(List.of(6L));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "doAggregateWithoutKey | SELECT sum(hash(a.k, b.k, c.k)) FROM runaway a, runaway b, runaway c",
                "SortBasedAggregationIterator | SELECT max(sha2(CAST(id AS STRING), 512)) FROM range(5000000000)",
                "GenerateExec | SELECT count(*) FROM range(2) LATERAL VIEW explode(sequence(id, 99999)) AS a"
                        + " LATERAL VIEW stack(2, a, id) AS b LATERAL VIEW explode(sequence(b, 999999)) AS c",
                "TimSort | SELECT k, s FROM runaway SORT BY s, levenshtein(repeat(s, 50), repeat(k, 600))",
                "ArrayAggregate | SELECT aggregate(sequence(id, 999999), 0L, (a, x) -> aggregate(sequence(x, 999999), a,"
                        + " (b, y) -> b + y)) FROM range(2)",
                "regex.Pattern.Loop | INSERT INTO runaway SELECT -1, try_cast(regexp_extract(s, " + BACKTRACKS
                        + ") AS INT) FROM runaway",
                "ConstantFolding | SELECT repeat('a', 60) RLIKE " + BACKTRACKS,
                "LookupProgram | SELECT k FROM runaway WHERE k = 1 AND s RLIKE " + BACKTRACKS
            })
    void aCancelledStatementLetsGoOfItsCores(String frame, String statement) {
        Running running = Running.start(statement);
        until(() -> threadsIn(frame) > 0 || running.rows().isDone());

        running.query().cancel();

        assertThat(running.failure()).isEqualTo(ErrorCode.CANCELLED);
        until(() -> running.query().state() == Query.State.FAILED);
        assertThat(threadsIn(frame)).isZero();
        assertNextReportRuns();
        assertThat(sql("SELECT k FROM runaway WHERE k BETWEEN -1 AND 0")).containsExactly(List.of(0));
    }

    @Test
    void aLookupHasItsTimeLimitToo() {
        Request lookup = Request.of("SELECT k FROM runaway WHERE k = 1 AND s RLIKE " + BACKTRACKS)
                .withSettings(Map.of("carbide.timeout_seconds", "1"));

        assertThat(Running.start(warehouse.newQuery(lookup)).failure()).isEqualTo(ErrorCode.TIMED_OUT);
    }

    @Test
    void tasksThatNothingStopsShowAsCancellingAndThenInHealth() {
        Health health = warehouse.engine().health();
        Running running = Running.start("SELECT " + Faults.call("refuseToEnd", "id") + " FROM range(0, 2, 1, 2)");
        String state = "SELECT state FROM system.running_queries WHERE id = '"
                + running.query().id() + "'";
        try {
            until(() -> Faults.REFUSING.getQueueLength() == 2);
            running.query().cancel();

            assertThat(running.failure()).isEqualTo(ErrorCode.CANCELLED);
            assertThat(value(state)).isEqualTo("CANCELLING");
            until(() -> health.trouble().isPresent());
            assertThat(health.trouble())
                    .contains("Tasks of statements that were stopped still hold 2 of Spark's 2 cores");

            Faults.REFUSING.release();
            until(() -> health.trouble().isEmpty());
            assertThat(health.problems()).extracting(Health.Problem::name).contains("cores");
        } finally {
            Faults.REFUSING.release(Faults.REFUSING.getQueueLength());
        }
        until(() -> sql(state).isEmpty());
        assertThat(health.problems()).extracting(Health.Problem::name).doesNotContain("cores");
        assertNextReportRuns();
    }

    @Test
    void aTaskThatOverflowsItsStackFailsAlone() {
        assertThat(Running.start("SELECT repeat('ab', 2000000 + id) RLIKE '^(a|b)*$' FROM range(1)")
                        .failure())
                .isEqualTo(ErrorCode.INVALID_REQUEST);
        assertNextReportRuns();
    }
}
