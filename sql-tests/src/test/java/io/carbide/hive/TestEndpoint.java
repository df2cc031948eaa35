package io.carbide.hive;

import io.carbide.presto.OwnTypesAsText;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** An endpoint on the shared warehouse, and Hive's own driver to reach it with. */
public final class TestEndpoint implements AutoCloseable {
    private final HiveEndpoint endpoint;

    public TestEndpoint() throws IOException {
        endpoint = new HiveEndpoint(
                TestWarehouse.shared(),
                new OwnTypesAsText(),
                new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        // The engine's pool has set this for the whole JVM, and Hive's driver takes it as a limit on every call.
        DriverManager.setLoginTimeout(0);
    }

    int port() {
        return endpoint.port();
    }

    /** @param rest the database, and whatever follows it in a URL */
    public String url(String rest) {
        return "jdbc:hive2://127.0.0.1:" + port() + "/" + rest;
    }

    public Connection connect(String rest) throws SQLException {
        return DriverManager.getConnection(url(rest), "ana", "");
    }

    /** Each row's values as the driver spells them, with bars between. Null for a statement that has no result. */
    public static List<String> run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? linesOf(statement.getResultSet()) : null;
        }
    }

    static List<String> linesOf(ResultSet rows, String... columns) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            List<String> values = new ArrayList<>();
            for (int i = 1;
                    i
                            <= (columns.length > 0
                                    ? columns.length
                                    : rows.getMetaData().getColumnCount());
                    i++) {
                values.add(columns.length > 0 ? rows.getString(columns[i - 1]) : rows.getString(i));
            }
            lines.add(String.join("|", values));
        }
        return lines;
    }

    /** What beeline would print beside the statement's rows. */
    static List<String> logOf(Statement statement) throws SQLException {
        return ((org.apache.hive.jdbc.HiveStatement) statement).getQueryLog();
    }

    @Override
    public void close() throws IOException {
        endpoint.close();
    }
}
