package io.carbide.benchmark;

import io.carbide.engine.sql.SqlText;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One peer's TPC-H tables, whose names have a prefix. */
record TpchTables(String name, Peer peer, String prefix) {
    private static final String PREFIX = "tpch_";
    private static final String SOURCE = "tpch_parquet_";
    private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(?:E-?\\d+)?");

    /** DuckDB gives averages and quotients of decimals as doubles. Spark rounds them to six places, and Trino to two or more. */
    private static final double TOLERANCE = 1e-6;

    static TpchTables onDuckDb(TpchFiles files) {
        for (String table : TpchFiles.tables()) {
            String rows =
                    "SELECT * FROM " + JdbcPeer.quoted(files.parquet(table).resolve("rows.parquet"));
            files.duckDb().ensure(PREFIX + table, () -> files.duckDb()
                    .query("CREATE TABLE " + PREFIX + table + " AS " + rows));
        }
        return new TpchTables(Copy.DUCKDB, files.duckDb(), PREFIX);
    }

    static TpchTables onSpark(Peer spark, TpchFiles files) {
        for (String table : TpchFiles.tables()) {
            spark.ensure(PREFIX + table, () -> {
                attach(spark, PREFIX, table, files);
                analyze(spark, table);
            });
        }
        return new TpchTables(Copy.SPARK, spark, PREFIX);
    }

    static TpchTables onTrino(TrinoPeer trino, TpchFiles files) {
        for (String table : TpchFiles.tables()) {
            trino.ensure(
                    PREFIX + table,
                    () -> trino.attach(PREFIX + table, TpchFiles.columnsOf(table), files.parquet(table)));
        }
        return new TpchTables(Copy.TRINO, trino, PREFIX);
    }

    /** Carbide and the stock peer get the same statements: no partitions, sort columns or buckets, and full statistics. */
    static TpchTables onCarbonData(String name, Peer peer, TpchFiles files) {
        for (String table : TpchFiles.tables()) {
            peer.ensure(SOURCE + table, () -> attach(peer, SOURCE, table, files));
            peer.ensure(PREFIX + table, () -> {
                peer.query("CREATE TABLE %s (%s) STORED AS carbondata"
                        .formatted(PREFIX + table, TpchFiles.columnsOf(table)));
                peer.query("INSERT INTO " + PREFIX + table + " SELECT * FROM " + SOURCE + table);
                analyze(peer, table);
            });
        }
        return new TpchTables(name, peer, PREFIX);
    }

    private static void attach(Peer spark, String prefix, String table, TpchFiles files) {
        String location = SqlText.string(files.parquet(table).toString());
        spark.query("CREATE TABLE %s (%s) USING parquet LOCATION %s"
                .formatted(prefix + table, TpchFiles.columnsOf(table), location));
    }

    private static void analyze(Peer spark, String table) {
        spark.query("ANALYZE TABLE " + PREFIX + table + " COMPUTE STATISTICS FOR ALL COLUMNS");
    }

    List<List<String>> run(Query query) {
        // Two queries also have a column named nation, which may as well be renamed.
        return peer.query(
                query.text().replaceAll("\\b(" + String.join("|", TpchFiles.tables()) + ")\\b", prefix + "$1"));
    }

    /** Rows may come in any order, since the queries leave ties open. */
    void requireAnswer(Query query, List<List<String>> expected) {
        Comparator<List<String>> byKeys = Comparator.comparing(row -> row.stream()
                .filter(FRACTION.asMatchPredicate().negate())
                .toList()
                .toString());
        List<String> wanted =
                expected.stream().sorted(byKeys).flatMap(List::stream).toList();
        List<String> found =
                run(query).stream().sorted(byKeys).flatMap(List::stream).toList();
        if (found.size() != wanted.size()) {
            throw new IllegalStateException(
                    "%s has %d values on %s, not %d".formatted(query.name(), found.size(), name, wanted.size()));
        }
        for (int i = 0; i < found.size(); i++) {
            if (!isSame(found.get(i), wanted.get(i))) {
                throw new IllegalStateException(
                        "%s has %s on %s, not %s".formatted(query.name(), found.get(i), name, wanted.get(i)));
            }
        }
    }

    private boolean isSame(String found, String wanted) {
        if (!Stream.of(found, wanted).allMatch(FRACTION.asMatchPredicate())) {
            return found.equals(wanted);
        }
        BigDecimal value = new BigDecimal(found);
        double rounding = name.equals(Copy.TRINO) ? value.ulp().doubleValue() / 2 : 0;
        return value.subtract(new BigDecimal(wanted)).abs().doubleValue() <= TOLERANCE + rounding;
    }
}
