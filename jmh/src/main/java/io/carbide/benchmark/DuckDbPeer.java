package io.carbide.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** DuckDB in the benchmark's own process, through its JDBC driver, on a database file. */
final class DuckDbPeer implements Peer {
    private final Path folder;
    private final Connection connection;

    DuckDbPeer(Path folder, String memory) {
        this.folder = folder;
        try {
            connection = DriverManager.getConnection(
                    "jdbc:duckdb:" + Files.createDirectories(folder).resolve("calls.duckdb"));
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Cannot open DuckDB in " + folder, e);
        }
        query("SET memory_limit = '" + memory + "'");
        query("SET autoinstall_known_extensions = false");
        query("CREATE OR REPLACE MACRO to_date(t) AS CAST(t AS DATE)");
    }

    @Override
    public List<List<String>> query(String sql) {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? Answers.read(statement.getResultSet()) : List.of();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Path folder() {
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
