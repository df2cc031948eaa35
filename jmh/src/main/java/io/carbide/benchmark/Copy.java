package io.carbide.benchmark;

import java.util.List;

/**
 * One peer's table of the call records.
 *
 * @param name how the report calls it: the peer, and after a comma the layout if the peer has several
 */
record Copy(String name, Peer peer, String table, Help help) {
    static final String CARBIDE = "Carbide";
    static final String STOCK = "stock";
    static final String SPARK = "Spark";
    static final String TRINO = "Trino";
    static final String DUCKDB = "DuckDB";
    /** The peers that are not Carbide. */
    static final List<String> RIVALS = List.of(STOCK, SPARK, TRINO, DUCKDB);

    /** What a user who knows the layout puts into a report's filter, so that the peer can skip rows. */
    enum Help {
        NONE,
        /** The day, in place of a function of the time. */
        DAY,
        /** That, and the partition column {@code call_month}. */
        MONTH
    }

    Copy(String name, Peer peer, String table) {
        this(name, peer, table, Help.NONE);
    }

    /** The peer in a copy's name. */
    static String peerOf(String name) {
        return name.split(",", 2)[0];
    }

    static List<String> namesOf(List<Copy> copies) {
        return copies.stream().map(Copy::name).toList();
    }

    /** Runs a statement in which {@code $calls} stands for the table. */
    List<List<String>> query(String sql) {
        return peer.query(sql.replace("$calls", table));
    }
}
