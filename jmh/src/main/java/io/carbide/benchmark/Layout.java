package io.carbide.benchmark;

import io.carbide.benchmark.Copy.Help;

/** The ways in which a peer keeps the main table. Carbide has the first only, for all work. */
enum Layout {
    /** A partition for each month, sorted by caller. */
    BY_MONTH(CallTables.NAME, "by month", Help.MONTH),
    /** No partitions, sorted by caller. It suits lookups. */
    BY_CALLER("cdr_by_caller", "by caller", Help.DAY),
    /** No partitions, in order of time. It suits reports on a range of days. */
    BY_TIME("cdr_by_time", "by time", Help.DAY);

    private final String table;
    private final String label;
    private final Help help;

    Layout(String table, String label, Help help) {
        this.table = table;
        this.label = label;
        this.help = help;
    }

    String table() {
        return table;
    }

    /** Builds the peer's table unless an earlier run has. */
    Copy on(String name, Peer peer, Runnable build) {
        peer.ensure(table, build);
        return new Copy(name + ", " + label, peer, table, help);
    }
}
