package io.carbide.benchmark;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** An engine that is called through its own JDBC driver. */
abstract class JdbcPeer implements Peer {
    private final Path folder;
    private final Connection connection;

    JdbcPeer(Path folder, String url) {
        this.folder = folder;
        try {
            connection = DriverManager.getConnection(url);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot open " + url, e);
        }
    }

    /** As a string in standard SQL. */
    static String quoted(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    @Override
    public List<List<String>> query(String sql) {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? Answers.read(statement.getResultSet()) : List.of();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** It is closed with the peer. */
    final PreparedStatement prepare(String sql) {
        try {
            return connection.prepareStatement(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public final Path folder() {
        return folder;
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
