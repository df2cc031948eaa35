package io.carbide.engine.sql;

import java.util.Map;

/**
 * A statement as a client wrote it.
 *
 * @param settings those of the client's session that only an engine of that dialect understands
 */
public record StatementText(String sql, SqlDialect dialect, Map<String, String> settings) {
    public StatementText {
        settings = Map.copyOf(settings);
    }

    public StatementText(String sql, SqlDialect dialect) {
        this(sql, dialect, Map.of());
    }
}
