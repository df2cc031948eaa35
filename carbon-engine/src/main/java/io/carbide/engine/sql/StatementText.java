package io.carbide.engine.sql;

/** A statement as a client wrote it. */
public record StatementText(String sql, SqlDialect dialect) {}
