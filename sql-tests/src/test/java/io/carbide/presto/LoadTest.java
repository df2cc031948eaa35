package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static io.carbide.presto.TestServer.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Large results, many clients, and statements that have to be stopped. */
@Tag("slow")
class LoadTest {
    private static final String SPARK = "?sessionProperties=carbide.dialect:spark";
    private static final String ENDLESS = "SELECT max(hash(id)) FROM range(1000000000000000)";

    private final ExecutorService clients = Executors.newCachedThreadPool();

    @AfterEach
    void stopClients() {
        clients.shutdownNow();
    }

    @WithEachDriver
    void aMillionRowsArriveInOrder(String driver) throws SQLException {
        try (Connection connection = connect(driver, SPARK);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT id FROM range(1000000)")) {
            long inPlace = 0;
            for (long row = 0; rows.next(); row++) {
                inPlace += rows.getLong(1) == row ? 1 : -1;
            }
            assertThat(inPlace).isEqualTo(1_000_000);
        }
    }

    @WithEachDriver
    void cancellingStopsSparksJob(String driver) throws Exception {
        try (Connection connection = connect(driver, SPARK);
                Statement statement = connection.createStatement()) {
            Future<?> running = clients.submit(() -> rows(statement.executeQuery(ENDLESS)));
            await().until(() -> activeJobs() > 0);
            await().until(() -> {
                statement.cancel();
                return running.isDone();
            });
            assertThatThrownBy(running::get).hasCauseInstanceOf(SQLException.class);
            await().until(() -> activeJobs() == 0);
        }
    }

    @WithEachDriver
    void aTimeLimitStopsSparksJob(String driver) throws SQLException {
        try (Connection connection = connect(driver, SPARK);
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> rows(statement.executeQuery(ENDLESS)))
                    .hasMessageContaining("past its limit of 1000 ms");
            await().until(() -> activeJobs() == 0);
        }
    }

    @Test
    void thirtyDashboardsSeeWholeLoads() throws Exception {
        String load = "INSERT INTO events SELECT n, n % 10 FROM UNNEST(sequence(1, 10000)) t (n)";
        try (Connection loader = connect("trino")) {
            update(loader, "CREATE TABLE events (id BIGINT, kind BIGINT)");
            update(loader, load);
            List<Future<Object>> dashboards = IntStream.range(0, 30)
                    .mapToObj(i -> clients.submit(() -> {
                        try (Connection connection = connect(i % 2 == 0 ? "presto" : "trino")) {
                            return value(connection, "SELECT count(*) FROM events WHERE \"kind\" = " + i % 10);
                        }
                    }))
                    .toList();
            assertThat(update(loader, load)).isEqualTo(10_000);
            for (Future<Object> dashboard : dashboards) {
                assertThat(dashboard.get()).isIn(1000L, 2000L);
            }
            assertThat(value(loader, "SELECT count(*) FROM events")).isEqualTo(20_000L);
        }
    }

    private static int activeJobs() {
        return TestServer.warehouse().engine().spark().statusTracker().getActiveJobIds().length;
    }
}
