package io.carbide.engine.sql;

/** The kinds of SQL that clients send and that fallback engines take. */
public enum SqlDialect {
    SPARK,
    HIVE,
    PRESTO,
    TRINO
}
