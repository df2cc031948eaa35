package io.carbide.engine;

import static io.carbide.testing.Running.until;
import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.metastore.Connections;
import io.carbide.engine.metastore.Scope;
import io.carbide.engine.spi.Result;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.TableName;
import io.carbide.testing.Running;
import io.carbide.testing.StuckDrop;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SlowMetastoreTest {
    private static final Map<String, String> ONE_SECOND = Map.of("carbide.timeout_seconds", "1");

    private final Warehouse warehouse = TestWarehouse.shared();
    private final Connections connections = warehouse.engine().metastoreConnections();

    @BeforeAll
    static void createTables() {
        sql("CREATE DATABASE slow");
        sql("CREATE TABLE slow.stored PARTITIONED BY (k) AS SELECT 1 AS v, 1 AS k");
        sql("CREATE TABLE slow.files USING parquet PARTITIONED BY (k) AS SELECT 1 AS v, 1 AS k");
        sql("CREATE VIEW slow.seen AS SELECT v FROM slow.stored");
    }

    private Running start(Request request) {
        return Running.start(warehouse.newQuery(request));
    }

    private List<List<Object>> rows(String sql) {
        return start(Request.of(sql).withDatabase("slow")).result();
    }

    @Test
    void aSlowDropHoldsUpOnlyStatementsOnItsTable() {
        sql("CREATE TABLE slow.stuck PARTITIONED BY (k) AS SELECT 1 AS v, 1 AS k");
        Running drop = Running.start("DROP TABLE slow.stuck");
        try {
            until(StuckDrop.RELEASE::hasQueuedThreads);

            assertThat(rows("SELECT sum(v) FROM seen")).containsExactly(List.of(1L));
            assertThat(rows("SELECT sum(v) FROM files WHERE k = 1")).containsExactly(List.of(1L));
            assertThat(rows("SHOW TABLES LIKE 'files'")).hasSize(1);
            assertThat(warehouse.store().isLeaving(new TableName("slow", "stuck")))
                    .isTrue();
            assertThat(rows("SHOW VIEWS")).hasSize(1);
            assertThat(rows("SHOW DATABASES LIKE 'slow'")).hasSize(1);
            assertThat(rows("USE slow")).isEmpty();
            assertThat(Running.start("SELECT slow.nothing(1)").failure()).isEqualTo(ErrorCode.FUNCTION_NOT_FOUND);
            assertThat(rows("INSERT INTO stored VALUES (0, 2)")).containsExactly(List.of(1L));
            rows("CREATE TABLE brief PARTITIONED BY (k) AS SELECT 1 AS v, 1 AS k");
            rows("DROP TABLE brief");

            assertThat(start(Request.of("SELECT * FROM slow.stuck").withSettings(ONE_SECOND))
                            .failure())
                    .isEqualTo(ErrorCode.TIMED_OUT);
            Running again = Running.start("CREATE TABLE slow.stuck (k INT)");
            until(again.query()::isWaiting);
            assertThat(warehouse.runningStatements()).isEqualTo(1);
            again.query().cancel();
            assertThat(again.failure()).isEqualTo(ErrorCode.CANCELLED);
            drop.query().cancel();
        } finally {
            StuckDrop.RELEASE.release();
        }
        assertThat(drop.result()).isEmpty();
        assertThat(rows("SHOW TABLES LIKE 'stuck'")).isEmpty();
    }

    @Test
    void aStatementTimesOutWhileItsOwnCallHangs() {
        CompletableFuture<Result> reply = new CompletableFuture<>();
        try {
            Query query = warehouse.newQuery(
                    Request.of("hang").withSettings(ONE_SECOND),
                    context -> connections.read(Scope.NONE, hive -> reply.join()));
            assertThat(Running.start(query).failure()).isEqualTo(ErrorCode.TIMED_OUT);
        } finally {
            reply.complete(Result.none());
        }
    }

    @Test
    void aStatementTimesOutBeforeItHasASession() {
        sql("CREATE DATABASE unentered");
        sql("CREATE TABLE unentered.stuck (k INT) USING parquet");
        Running drop = Running.start("DROP DATABASE unentered CASCADE");
        try {
            until(StuckDrop.RELEASE::hasQueuedThreads);
            assertThat(start(Request.of("SELECT 1").withDatabase("unentered").withSettings(ONE_SECOND))
                            .failure())
                    .isEqualTo(ErrorCode.TIMED_OUT);
        } finally {
            StuckDrop.RELEASE.release();
        }
        drop.result();
    }
}
