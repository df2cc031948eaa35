package io.carbide.benchmark;

import io.carbide.engine.sql.SqlText;
import io.carbide.sample.SampleData;
import io.carbide.sample.SampleSelects;
import io.carbide.sample.SampleTables;
import java.nio.file.Path;

/** The main table, a year of calls sorted by caller, as each peer keeps it best. Each copy is built on first use. */
record CallTables(SampleData data, Peers peers, CsvFiles files) {
    static final String NAME = "cdr";
    static final String COLUMNS =
            "call_id, msisdn, peer, cell_id, region, call_type, start_time, duration, charge, call_day";
    /** Carbide always sorts; stock CarbonData has to be asked. */
    static final String STOCK_SORTING = "'SORT_COLUMNS'='msisdn', 'SORT_SCOPE'='LOCAL_SORT'";

    Copy carbide() {
        peers.carbide().ensure(NAME, this::buildCarbide);
        return peers.copy(NAME);
    }

    Copy stock() {
        peers.stock().ensure(NAME, () -> loadStock(NAME, data));
        return new Copy(Copy.STOCK, peers.stock(), NAME);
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

    Figure loadStock(String table, SampleData rows) {
        Peer stock = peers.stock();
        stock.query("CREATE TABLE " + table + " (" + SampleTables.CALL_COLUMNS
                + ") PARTITIONED BY (call_month INT) STORED AS carbondata TBLPROPERTIES (" + STOCK_SORTING + ")");
        String file = SqlText.string(files.callsWithMonth(rows).toString());
        return Stopwatch.once(() -> stock.query("LOAD DATA INPATH " + file + " INTO TABLE " + table));
    }

    Copy stockFlat() {
        Peer stock = peers.stock();
        stock.ensure("cdr_flat", () -> {
            stock.query("CREATE TABLE cdr_flat (" + SampleTables.CALL_COLUMNS + ") STORED AS carbondata TBLPROPERTIES ("
                    + STOCK_SORTING + ")");
            stock.query("INSERT INTO cdr_flat " + new SampleSelects(data).calls());
        });
        return new Copy(Copy.STOCK_FLAT, stock, "cdr_flat");
    }

    Copy parquet() {
        Peer stock = peers.stock();
        stock.ensure(
                "cdr_parquet",
                () -> stock.query("CREATE TABLE cdr_parquet USING parquet PARTITIONED BY (call_month)"
                        + " AS SELECT *, month(call_day) AS call_month FROM (" + new SampleSelects(data).calls()
                        + ") SORT BY call_month, msisdn"));
        return new Copy(Copy.PARQUET, stock, "cdr_parquet");
    }

    Copy duckDb() {
        Peer duckDb = peers.duckDb();
        duckDb.ensure(NAME, () -> loadDuckDb(NAME, data, "ORDER BY msisdn"));
        return new Copy(Copy.DUCKDB, duckDb, NAME);
    }

    /** @param order empty for that of the file, which is by time */
    void loadDuckDb(String table, SampleData rows, String order) {
        Peer duckDb = peers.duckDb();
        String file = files.calls(rows).toString().replace("'", "''");
        duckDb.query("CREATE TABLE " + table + " (" + SampleTables.CALL_COLUMNS + ")");
        duckDb.query("INSERT INTO " + table + " SELECT * FROM read_csv('" + file
                + "', header = true, all_varchar = true) " + order);
        duckDb.query("CHECKPOINT");
    }
}
