package io.carbide.benchmark;

import java.util.List;

/**
 * One peer's table of the call records.
 *
 * @param name how the report calls it
 */
record Copy(String name, Peer peer, String table) {
    static final String CARBIDE = "Carbide";
    static final String STOCK = "stock";
    static final String STOCK_FLAT = "stock flat";
    static final String PARQUET = "Parquet";
    static final String DUCKDB = "DuckDB";

    /** Runs a statement in which {@code $calls} stands for the table. */
    List<List<String>> query(String sql) {
        return peer.query(sql.replace("$calls", table));
    }

    boolean hasMonthColumn() {
        return name.equals(STOCK) || name.equals(PARQUET);
    }
}
