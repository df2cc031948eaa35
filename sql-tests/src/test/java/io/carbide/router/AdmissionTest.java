package io.carbide.router;

import static io.carbide.testing.Running.until;
import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.sql.SparkGrammar;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.admission.AdmissionConfig;
import io.carbide.router.command.SparkQuery;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Author;
import io.carbide.store.Transaction;
import io.carbide.store.manifest.Version;
import io.carbide.store.table.TableName;
import io.carbide.testing.Running;
import io.carbide.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionTest {
    private static final String HANG = Faults.call("hang", "id");

    private final Warehouse warehouse = TestWarehouse.shared();
    private final List<Running> started = new ArrayList<>();

    @BeforeAll
    static void createTable() {
        sql("CREATE TABLE admitted (k INT, v STRING) TBLPROPERTIES ('SORT_COLUMNS'='k')");
        sql("INSERT INTO admitted VALUES (1, 'one')");
    }

    @AfterEach
    void stopEverything() {
        started.forEach(statement -> statement.query().cancel());
        until(() -> started.stream().allMatch(statement -> statement.rows().isDone()) && Faults.HANGING.get() == 0);
    }

    private Running start(Query query) {
        started.add(Running.start(query));
        return started.get(started.size() - 1);
    }

    private Running start(String sql) {
        return start(warehouse.newQuery(Request.of(sql)));
    }

    /** A statement that keeps its place until it is cancelled. */
    private Running idle() {
        return start(warehouse.newQuery(Request.of("idle"), context -> {
            try {
                context.cancellation().await(new CountDownLatch(1)::await);
                return Result.none();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }));
    }

    private void takeAllSlots() {
        for (int i = 0; i < AdmissionConfig.DEFAULT.maxRunning(); i++) {
            Query query = idle().query();
            until(() -> query.state() == Query.State.RUNNING);
        }
    }

    private Running queue(Supplier<Running> statement) {
        int before = warehouse.queuedStatements();
        Running queued = statement.get();
        until(() -> warehouse.queuedStatements() == before + 1);
        return queued;
    }

    private Running startOnSpark(String sql) {
        return start(warehouse.newQuery(Request.of(sql).withSettings(Map.of("carbide.route", "spark"))));
    }

    private static Request withTimeout(String sql) {
        return Request.of(sql).withSettings(Map.of("carbide.timeout_seconds", "1", "carbide.route", "spark"));
    }

    @Test
    void aFullQueueRefusesReportsButNotLookupsUpkeepOrOperators() {
        Request cached = Request.of("SELECT max(k) FROM admitted").withSettings(Map.of("carbide.result_cache", "true"));
        TestWarehouse.rows(cached);
        takeAllSlots();
        Running first = queue(() -> startOnSpark("SELECT count(*) FROM admitted WHERE v = 'one'"));
        while (warehouse.queuedStatements() < AdmissionConfig.DEFAULT.maxQueued()) {
            queue(this::idle);
        }

        assertThat(startOnSpark("SELECT count(*) FROM admitted").failure()).isEqualTo(ErrorCode.TOO_MANY_REQUESTS);
        assertThat(start("SELECT nothing FROM admitted").failure()).isEqualTo(ErrorCode.COLUMN_NOT_FOUND);
        assertThat(value("SELECT v FROM admitted WHERE k = 1")).isEqualTo("one");
        assertThat(TestWarehouse.rows(cached)).containsExactly(List.of(1));
        assertThat(value("SELECT min(k) FROM admitted")).isEqualTo(1);
        assertThat(sql("SHOW TABLES LIKE 'admitted'")).hasSize(1);
        assertThat(value("SELECT count(*) FROM system.query_history WHERE error_code = 'TOO_MANY_REQUESTS'"))
                .isEqualTo(1L);
        assertThat(start(warehouse.newUpkeep(query("SELECT " + Faults.call("pool", "id") + " FROM range(1)")))
                        .result())
                .containsExactly(List.of("carbide-upkeep"));
        assertThat(first.query().state()).isEqualTo(Query.State.QUEUED);

        started.get(0).query().cancel();
        assertThat(first.result()).containsExactly(List.of(1L));
    }

    private static Command query(String sql) {
        return context -> new SparkQuery(SparkGrammar.parse(new Tokens(sql), List.of())).run(context);
    }

    @Test
    void aQueuedStatementPinsNothingAndCanBeCancelledOrTimeOut() {
        sql("CREATE TABLE unpinned AS SELECT 1 AS k");
        takeAllSlots();
        Running reader = queue(() -> startOnSpark("SELECT sum(k) FROM unpinned"));
        Running cancelled = queue(() -> startOnSpark("SELECT sum(k) FROM unpinned"));

        cancelled.query().cancel();
        assertThat(cancelled.failure()).isEqualTo(ErrorCode.CANCELLED);
        assertThat(start(warehouse.newQuery(withTimeout("SELECT sum(k) FROM unpinned")))
                        .failure())
                .isEqualTo(ErrorCode.TIMED_OUT);

        TableName table = new TableName("default", "unpinned");
        start(warehouse.newUpkeep(context -> {
                    try (Transaction transaction =
                            warehouse.store().begin(table, Author.of(Version.Kind.ALTER, context))) {
                        transaction.retire(transaction.keptFiles());
                        transaction.commit();
                    }
                    warehouse.store().history().eraseVersions(table, context.control());
                    return Result.none();
                }))
                .result();
        started.get(0).query().cancel();
        assertThat(reader.result().get(0)).containsOnlyNulls();
        assertThat((Double) value("SELECT queued_ms FROM system.query_history WHERE id = '"
                        + reader.query().id() + "'"))
                .isPositive();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT %s FROM range(1)",
                "SELECT /*+ BROADCAST(b) */ * FROM admitted JOIN (SELECT %s AS v FROM range(1)) b USING (v)",
                "SELECT * FROM admitted WHERE v > (SELECT %s FROM range(1))",
                "SELECT h, count(*) FROM (SELECT %s AS h FROM range(2)) GROUP BY h",
                "INSERT INTO admitted SELECT 2, %s FROM range(1)"
            })
    void cancellingStopsEveryKindOfJob(String template) {
        for (String adaptive : List.of("true", "false")) {
            Running statement = start(warehouse.newQuery(
                    Request.of(template.formatted(HANG)).withSettings(Map.of("spark.sql.adaptive.enabled", adaptive))));
            until(() -> Faults.HANGING.get() > 0 || statement.rows().isDone());

            statement.query().cancel();

            assertThat(statement.failure()).isEqualTo(ErrorCode.CANCELLED);
            until(() -> Faults.HANGING.get() == 0);
        }
        assertThat(sql("SELECT v FROM admitted WHERE k = 2")).isEmpty();
    }

    @Test
    void aJobSubmittedAfterTheCancelIsStopped() {
        AtomicReference<Query> self = new AtomicReference<>();
        self.set(warehouse.newQuery(Request.of("late"), context -> {
            self.get().cancel();
            return query("SELECT " + HANG + " FROM range(1)").run(context);
        }));

        assertThat(start(self.get()).failure()).isEqualTo(ErrorCode.CANCELLED);
    }

    @Test
    void aTimeOutStopsTheJobs() {
        assertThat(start(warehouse.newQuery(withTimeout("SELECT " + HANG + " FROM range(1)")))
                        .failure())
                .isEqualTo(ErrorCode.TIMED_OUT);
        assertThatThrownBy(() -> sql("SET carbide.timeout_seconds = soon"))
                .hasMessageContaining("a whole number of seconds");
    }

    @Test
    void aWriterWaitingForTheLockCanBeStopped() {
        try (Transaction holder =
                warehouse.store().begin(new TableName("default", "admitted"), Author.unmanaged(Version.Kind.ALTER))) {
            Query insert = warehouse.newQuery(withTimeout("INSERT INTO admitted VALUES (3, 'three')"));

            assertThatThrownBy(insert::run).hasMessageContaining("time limit of 1 s");
            assertThat(Thread.interrupted()).isFalse();
            assertThat(warehouse.store().isCurrent(holder.base())).isTrue();
        }
        sql("INSERT INTO admitted VALUES (3, 'again')");
        assertThat(sql("SELECT v FROM admitted WHERE k = 3")).containsExactly(List.of("again"));
    }

    /** Holds the table's turn, one place and one core until it is cancelled. */
    private Running hangingInsert(String table) {
        Running insert = start("INSERT OVERWRITE " + table + " SELECT length(" + HANG + ") FROM range(1)");
        until(() -> Faults.HANGING.get() > 0 || insert.rows().isDone());
        return insert;
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "USING parquet", "STORED AS orc"})
    void writersWaitForTheirTableInOrderWithoutPlaces(String format) {
        sql("CREATE TABLE lined (k INT) " + format);
        Running first = hangingInsert("lined");
        List<Running> given = new ArrayList<>();
        for (int i = 0; i < AdmissionConfig.DEFAULT.maxRunning(); i++) {
            given.add(queue(() -> start("INSERT INTO lined VALUES (0)")));
        }
        queue(() -> start("INSERT INTO lined VALUES (1)"));
        queue(() -> start("TRUNCATE TABLE lined"));
        Running last = queue(() -> start("INSERT INTO lined VALUES (2)"));

        assertThat(startOnSpark("SELECT count(*) FROM admitted WHERE v = 'one'").result())
                .containsExactly(List.of(1L));
        assertThat(last.query().state()).isEqualTo(Query.State.QUEUED);
        assertThat(warehouse.runningStatements()).isEqualTo(1);
        given.forEach(writer -> writer.query().cancel());
        assertThat(given).extracting(Running::failure).containsOnly(ErrorCode.CANCELLED);

        first.query().cancel();
        last.result();
        assertThat(sql("SELECT k FROM lined")).containsExactly(List.of(2));
        sql("DROP TABLE lined");
    }

    @Test
    void aFullLineRefusesOnlyTheWritersOfItsTable() {
        sql("CREATE TABLE crowded (k INT)");
        hangingInsert("crowded");
        while (warehouse.queuedStatements()
                < AdmissionConfig.DEFAULT.maxQueued() + AdmissionConfig.DEFAULT.maxRunning()) {
            queue(() -> start("ALTER TABLE crowded COMPACT"));
        }

        assertThat(start("DROP TABLE crowded").failure()).isEqualTo(ErrorCode.TOO_MANY_REQUESTS);
        assertThat(startOnSpark("SELECT count(*) FROM admitted WHERE v = 'one'").result())
                .containsExactly(List.of(1L));
        start("DELETE FROM admitted WHERE k = 9").result();
    }

    @Test
    void aStatementThatMeetsALockedTableGivesUpItsPlaceAndTakesOneAgain() {
        sql("CREATE TABLE locked (k INT)");
        Running insert;
        try (Transaction holder =
                warehouse.store().begin(new TableName("default", "locked"), Author.unmanaged(Version.Kind.ALTER))) {
            insert = queue(() -> start("INSERT INTO locked VALUES (1)"));
            takeAllSlots();
            assertThat(holder.base().files()).isEmpty();
        }
        assertThat(start(warehouse.newQuery(withTimeout("SELECT sum(k) FROM locked")))
                        .failure())
                .isEqualTo(ErrorCode.TIMED_OUT);
        assertThat(insert.query().state()).isEqualTo(Query.State.QUEUED);

        started.get(1).query().cancel();
        assertThat(insert.result()).containsExactly(List.of(1L));
    }

    @Test
    void aShortReportOvertakesALongOne() {
        Query slow = start("SELECT " + Faults.call("dawdle", "id") + " FROM range(0, 4000, 1, 4000)")
                .query();
        until(() -> slow.progress() > 0 || slow.state() == Query.State.FAILED);

        assertThat(start("SELECT sum(id) FROM range(4)").result()).containsExactly(List.of(6L));
        assertThat(slow.state()).isEqualTo(Query.State.RUNNING);
        assertThat(slow.progress()).isLessThan(0.9);
    }
}
