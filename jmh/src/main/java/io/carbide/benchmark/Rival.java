package io.carbide.benchmark;

import java.util.Locale;

/** The peers that a run can do without. */
enum Rival {
    STOCK,
    FLAT,
    PARQUET,
    DUCKDB;

    /** Whether its tables are in the stock peer's process. */
    boolean needsStock() {
        return this != DUCKDB;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
