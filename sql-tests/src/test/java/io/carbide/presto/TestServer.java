package io.carbide.presto;

import io.carbide.router.Warehouse;
import io.carbide.testing.TestWarehouse;
import io.javalin.Javalin;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The front end on a free local port, over the test JVM's one warehouse. */
final class TestServer implements AutoCloseable {
    private static TestServer shared;

    private final Warehouse served = warehouse();
    private final PrestoFrontend frontend;
    private final Javalin app;

    TestServer(ClientQueries queries) {
        frontend = new PrestoFrontend(served, queries);
        app = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.jetty.modifyHttpConfiguration(http -> {
                http.setRequestHeaderSize(PrestoFrontend.MAX_HEADER_BYTES);
                http.setMaxResponseHeaderSize(PrestoFrontend.MAX_HEADER_BYTES);
            });
            frontend.accept(config.routes);
        });
        app.start("127.0.0.1", 0);
    }

    static Warehouse warehouse() {
        return TestWarehouse.shared();
    }

    static synchronized TestServer shared() {
        // Another test may have restarted the warehouse.
        if (shared != null && shared.served != warehouse()) {
            shared.close();
            shared = null;
        }
        if (shared == null) {
            shared = new TestServer(new ClientQueries(Duration.ofMinutes(5), 1000));
        }
        return shared;
    }

    /** Connects the real driver of {@code presto} or {@code trino}. */
    static Connection connect(String driver) throws SQLException {
        return connect(driver, "");
    }

    static Connection connect(String driver, String options) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:%s://127.0.0.1:%d/carbide/default%s"
                        .formatted(driver, shared().app.port(), options),
                "tester",
                null);
    }

    static int update(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    static List<List<Object>> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    /** The values in these columns, or in all if none is named. */
    static List<List<Object>> rows(ResultSet result, String... columns) throws SQLException {
        try (result) {
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 0;
                        i < (columns.length == 0 ? result.getMetaData().getColumnCount() : columns.length);
                        i++) {
                    row.add(columns.length == 0 ? result.getObject(i + 1) : result.getObject(columns[i]));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    static Object value(Connection connection, String sql) throws SQLException {
        return rows(connection, sql).get(0).get(0);
    }

    URI statementUri() {
        return URI.create("http://127.0.0.1:" + app.port() + "/v1/statement");
    }

    @Override
    public void close() {
        app.stop();
        frontend.close();
    }
}
