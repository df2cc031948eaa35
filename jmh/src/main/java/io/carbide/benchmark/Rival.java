package io.carbide.benchmark;

import java.util.Locale;

/** The peers that a run can do without. */
enum Rival {
    STOCK,
    /** Stock's tables that have no partitions. */
    FLAT,
    /** Plain Spark on Parquet. */
    PARQUET,
    TRINO,
    DUCKDB;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
