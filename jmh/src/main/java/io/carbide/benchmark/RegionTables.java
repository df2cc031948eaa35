package io.carbide.benchmark;

import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import io.carbide.sample.SampleTables;

/** The calls in a partition for each of 16 regions, and the cells. A cell's region is known only from the rows. */
record RegionTables(SampleData data, Peers peers) {
    static final String NAME = "cdr_region";

    static RegionTables of(CallTables build) {
        return new RegionTables(build.data(), build.peers());
    }

    Copy carbide() {
        peers.carbide().ensure(NAME, this::buildCarbide);
        ensureCells(peers.carbide());
        return peers.copy(NAME);
    }

    Copy stock() {
        Peer stock = peers.stock();
        stock.ensure(NAME, () -> {
            stock.query("CREATE TABLE " + NAME + " (" + SampleTables.CALL_COLUMNS.replace(" region STRING,", "")
                    + ") PARTITIONED BY (region STRING) STORED AS carbondata TBLPROPERTIES (" + CallTables.STOCK_SORTING
                    + ")");
            stock.query("INSERT INTO " + NAME + " SELECT "
                    + CallTables.COLUMNS.replace(" region,", "") + ", region FROM ("
                    + new SampleSelects(data).calls() + ")");
        });
        ensureCells(stock);
        return new Copy(Copy.STOCK, stock, NAME);
    }

    Figure buildCarbide() {
        peers.carbide().query(SampleTables.callsByRegion(NAME));
        peers.carbide().query("CREATE MAPPING ON " + NAME + " (cell_id)");
        return fill(NAME);
    }

    Figure buildUnmapped(String table) {
        peers.carbide().query(SampleTables.callsByRegion(table));
        return fill(table);
    }

    /** Returns the time of the load alone, and waits for its background work, which would slow what is timed next. */
    private Figure fill(String table) {
        Figure load = Stopwatch.once(
                () -> peers.carbide().query("INSERT INTO " + table + " " + new SampleSelects(data).calls()));
        BackgroundCompaction.awaitSettled(peers.carbide(), table);
        return load;
    }

    void ensureCells(Peer peer) {
        peer.ensure("cells", () -> {
            peer.query(SampleTables.CELLS);
            peer.query("INSERT INTO cells " + new SampleSelects(data).cells());
            peer.query("ANALYZE TABLE cells COMPUTE STATISTICS FOR ALL COLUMNS");
        });
    }
}
