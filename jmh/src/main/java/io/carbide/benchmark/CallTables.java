package io.carbide.benchmark;

import io.carbide.engine.sql.SqlText;
import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import io.carbide.sample.SampleTables;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The main table, a year of calls, on each peer and in each {@link Layout}. Each copy is built on first use. */
record CallTables(SampleData data, Peers peers, CsvFiles files) {
    static final String NAME = "cdr";
    static final String COLUMNS =
            "call_id, msisdn, peer, cell_id, region, call_type, start_time, duration, charge, call_day";
    /** Carbide always sorts; stock CarbonData has to be asked. */
    static final String STOCK_SORTING = "'SORT_COLUMNS'='msisdn', 'SORT_SCOPE'='LOCAL_SORT'";

    /** Stock reads a column's whole blocklet for one row of it, so small ones suit it where most are skipped. */
    private static final String STOCK_BLOCKLETS = "'TABLE_BLOCKLET_SIZE'='4', 'CACHE_LEVEL'='BLOCKLET'";

    private static final String SMALL_ROW_GROUPS = "'parquet.block.size'='8388608'";

    Copy carbide() {
        peers.carbide().ensure(NAME, this::buildCarbide);
        return peers.copy(NAME);
    }

    /** Another table of Carbide's. Builds it unless an earlier run has, and waits for its background work. */
    Copy ensure(String table, Consumer<Copy> fill) {
        Copy copy = peers.copy(table);
        copy.peer().ensure(table, () -> {
            fill.accept(copy);
            BackgroundCompaction.awaitSettled(peers.carbide(), table);
        });
        return copy;
    }

    /** Returns the time of the load alone. */
    Figure buildCarbide() {
        Figure load = loadCarbide(NAME, data);
        BackgroundCompaction.awaitSettled(peers.carbide(), NAME);
        return load;
    }

    void createOnCarbide(String table) {
        peers.carbide().query(SampleTables.callsByMonth(table));
        peers.carbide().query(SampleTables.dayMapping(table));
    }

    /** Creates a table and returns the time that loading it from CSV took. */
    Figure loadCarbide(String table, SampleData rows) {
        createOnCarbide(table);
        Path file = files.calls(rows);
        return Stopwatch.once(() -> peers.carbide().load(table, file));
    }

    Copy stock(Layout layout) {
        return layout.on(Copy.STOCK, peers.stock(), () -> {
            switch (layout) {
                case BY_MONTH -> loadStock(layout.table(), data);
                case BY_CALLER -> fillStock(layout.table(), STOCK_SORTING);
                case BY_TIME -> fillStock(layout.table(), "'SORT_SCOPE'='NO_SORT'");
            }
        });
    }

    Figure loadStock(String table, SampleData rows) {
        Peer stock = peers.stock();
        stock.query("CREATE TABLE " + table + " (" + SampleTables.CALL_COLUMNS
                + ") PARTITIONED BY (call_month INT) STORED AS carbondata TBLPROPERTIES (" + STOCK_SORTING + ")");
        String file = SqlText.string(files.callsWithMonth(rows).toString());
        return Stopwatch.once(() -> stock.query("LOAD DATA INPATH " + file + " INTO TABLE " + table));
    }

    private void fillStock(String table, String sorting) {
        peers.stock()
                .query("CREATE TABLE %s (%s) STORED AS carbondata TBLPROPERTIES (%s, %s)"
                        .formatted(table, SampleTables.CALL_COLUMNS, sorting, STOCK_BLOCKLETS));
        peers.stock().query("INSERT INTO " + table + " " + new SampleSelects(data).calls());
    }

    /** The files have a page index. They need no Bloom filter on a key that they are sorted by. */
    Copy spark(Layout layout) {
        String calls = " FROM (" + new SampleSelects(data).calls() + ")";
        String definition =
                switch (layout) {
                    case BY_MONTH ->
                        "PARTITIONED BY (call_month) AS SELECT *, month(call_day) AS call_month" + calls
                                + " SORT BY call_month, msisdn";
                    case BY_CALLER -> "OPTIONS (" + SMALL_ROW_GROUPS + ") AS SELECT *" + calls + " ORDER BY msisdn";
                    case BY_TIME -> "OPTIONS (" + SMALL_ROW_GROUPS + ") AS SELECT *" + calls;
                };
        Peer spark = peers.spark();
        return layout.on(Copy.SPARK, spark, () -> {
            spark.query("CREATE TABLE " + layout.table() + " USING parquet " + definition);
            spark.query("ANALYZE TABLE " + layout.table() + " COMPUTE STATISTICS FOR ALL COLUMNS");
        });
    }

    /** On Spark's files, since Trino reads a page index but writes none. */
    Copy trino(Layout layout) {
        Path location = peers.sparkFolder().resolve("warehouse").resolve(layout.table());
        if (!Peer.hasBuilt(peers.sparkFolder(), layout.table())) {
            spark(layout);
        }
        TrinoPeer trino = peers.trino();
        return layout.on(Copy.TRINO, trino, () -> {
            if (layout == Layout.BY_MONTH) {
                trino.attachPartitioned(layout.table(), SampleTables.CALL_COLUMNS, "call_month", location);
            } else {
                trino.attach(layout.table(), SampleTables.CALL_COLUMNS, location);
            }
        });
    }

    Copy duckDbByCaller() {
        return Layout.BY_CALLER.on(
                Copy.DUCKDB, peers.duckDb(), () -> loadDuckDbByCaller(Layout.BY_CALLER.table(), data));
    }

    Copy duckDbByTime() {
        return Layout.BY_TIME.on(Copy.DUCKDB, peers.duckDb(), () -> loadDuckDb(Layout.BY_TIME.table(), data, ""));
    }

    Copy duckDbIndexed() {
        Copy indexed = new Copy(Copy.DUCKDB + ", indexed", peers.duckDb(), "cdr_indexed");
        String sorted = duckDbByCaller().table();
        indexed.peer().ensure(indexed.table(), () -> {
            indexed.query("CREATE TABLE $calls AS FROM " + sorted);
            indexed.query("CREATE INDEX callers ON $calls (msisdn)");
            indexed.query("CHECKPOINT");
        });
        return indexed;
    }

    Figure loadDuckDbByCaller(String table, SampleData rows) {
        return loadDuckDb(table, rows, "ORDER BY msisdn");
    }

    /**
     * Creates a table and returns the time until its rows were on the disk.
     *
     * @param order empty for that of the file, which is by time
     */
    Figure loadDuckDb(String table, SampleData rows, String order) {
        Peer duckDb = peers.duckDb();
        String file = JdbcPeer.quoted(files.calls(rows));
        String types = Stream.of(SampleTables.CALL_COLUMNS.split(",\\s+"))
                .map(column -> "'" + column.replace(" ", "': '") + "'")
                .collect(Collectors.joining(", "));
        duckDb.query("CREATE TABLE " + table + " (" + SampleTables.CALL_COLUMNS + ")");
        return Stopwatch.once(() -> {
            duckDb.query("INSERT INTO %s FROM read_csv(%s, header = true, auto_detect = false, columns = {%s}) %s"
                    .formatted(table, file, types, order));
            duckDb.query("CHECKPOINT");
        });
    }
}
