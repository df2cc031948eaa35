package io.carbide.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** DuckDB in the benchmark's own process, on a database file. */
final class DuckDbPeer extends JdbcPeer {
    private final Map<String, PreparedStatement> lookups = new HashMap<>();

    DuckDbPeer(Path folder, String memory) {
        super(folder, "jdbc:duckdb:" + fileIn(folder));
        query("SET memory_limit = '" + memory + "'");
        query("SET autoinstall_known_extensions = false");
        query("CREATE OR REPLACE MACRO to_date(t) AS CAST(t AS DATE)");
    }

    private static Path fileIn(Path folder) {
        try {
            return Files.createDirectories(folder).resolve("calls.duckdb");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As a prepared statement, which is faster here. */
    @Override
    public synchronized List<List<String>> lookUp(String start, String key) {
        PreparedStatement statement = lookups.computeIfAbsent(start + "?", this::prepare);
        try {
            statement.setString(1, key);
            try (ResultSet rows = statement.executeQuery()) {
                return Answers.read(rows);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** With that of the benchmark's JVM. */
    @Override
    public Optional<Long> peakMegabytes() {
        return ServerJvm.peakMegabytes(ProcessHandle.current());
    }
}
