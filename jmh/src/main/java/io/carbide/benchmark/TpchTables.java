package io.carbide.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.carbide.engine.sql.SqlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One peer's TPC-H tables, whose names have a prefix. */
record TpchTables(String name, Peer peer, String prefix) {
    static final int QUERIES = 22;

    private static final String PREFIX = "tpch_";
    private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(?:E-?\\d+)?");

    /** Spark rounds averages and quotients of decimals to six places, and DuckDB gives doubles. */
    private static final double TOLERANCE = 1e-6;

    static TpchTables onDuckDb(TpchFiles files) {
        for (String table : TpchFiles.tables()) {
            String rows =
                    "SELECT * FROM " + TpchFiles.quoted(files.parquet(table).resolve("rows.parquet"));
            files.duckDb().ensure(PREFIX + table, () -> files.duckDb()
                    .query("CREATE TABLE " + PREFIX + table + " AS " + rows));
        }
        return new TpchTables(Copy.DUCKDB, files.duckDb(), PREFIX);
    }

    static TpchTables onParquet(Peer spark, TpchFiles files) {
        String prefix = "tpch_parquet_";
        for (String table : TpchFiles.tables()) {
            String location = SqlText.string(files.parquet(table).toString());
            spark.ensure(
                    prefix + table,
                    () -> spark.query("CREATE TABLE %s (%s) USING parquet LOCATION %s"
                            .formatted(prefix + table, TpchFiles.columnsOf(table), location)));
        }
        return new TpchTables(Copy.PARQUET, spark, prefix);
    }

    /** Carbide and the stock peer get the same statements: no partitions, sort columns or buckets, and full statistics. */
    static TpchTables onCarbonData(String name, Peer peer, TpchFiles files) {
        String source = onParquet(peer, files).prefix;
        for (String table : TpchFiles.tables()) {
            peer.ensure(PREFIX + table, () -> {
                peer.query("CREATE TABLE %s (%s) STORED AS carbondata"
                        .formatted(PREFIX + table, TpchFiles.columnsOf(table)));
                peer.query("INSERT INTO " + PREFIX + table + " SELECT * FROM " + source + table);
                peer.query("ANALYZE TABLE " + PREFIX + table + " COMPUTE STATISTICS FOR ALL COLUMNS");
            });
        }
        return new TpchTables(name, peer, PREFIX);
    }

    List<List<String>> run(int query) {
        // Two queries also have a column named nation, which may as well be renamed.
        return peer.query(
                textOf(query).replaceAll("\\b(" + String.join("|", TpchFiles.tables()) + ")\\b", prefix + "$1"));
    }

    /** The generator's own text, in SQL that all peers accept. */
    private static String textOf(int query) {
        try {
            return Resources.toString(Resources.getResource("io/trino/tpch/queries/q" + query + ".sql"), UTF_8)
                    .replaceAll("--.*", "")
                    .replaceAll("decimal '([\\d.]+)'", "$1")
                    .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
                    .replaceAll("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
                    .replace(";", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Rows may come in any order, since the queries leave ties open. */
    void requireAnswer(int query, List<List<String>> expected) {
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
                    "Q%d has %d values on %s, not %d".formatted(query, found.size(), name, wanted.size()));
        }
        for (int i = 0; i < found.size(); i++) {
            if (!isSame(found.get(i), wanted.get(i))) {
                throw new IllegalStateException(
                        "Q%d has %s on %s, not %s".formatted(query, found.get(i), name, wanted.get(i)));
            }
        }
    }

    private static boolean isSame(String found, String wanted) {
        return found.equals(wanted)
                || (Stream.of(found, wanted).allMatch(FRACTION.asMatchPredicate())
                        && new BigDecimal(found)
                                        .subtract(new BigDecimal(wanted))
                                        .abs()
                                        .doubleValue()
                                <= TOLERANCE);
    }
}
