package io.carbide.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.carbide.router.Request;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.result.Reply;
import io.carbide.scripts.SqlScript;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.TestWarehouse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Subqueries, outer joins, grouping and MERGE against DuckDB, since Spark on Parquet would share Spark's faults. {@code -Dseed=N}
 * tries other statements, and {@code -Dseeds=N} that many seeds in a row.
 */
@Tag("random")
class DuckDbTest {
    private static final long FIRST_SEED = Long.getLong("seed", 1);
    private static final int SEEDS = Integer.getInteger("seeds", 1);
    private static final int QUERIES = 26;
    private static final int WRITES = 4;
    private static final int MERGES = 14;

    private static final List<Map<String, String>> SETTINGS = List.of(
            Map.of(),
            Map.of("spark.sql.autoBroadcastJoinThreshold", "-1", "spark.sql.shuffle.partitions", "2"),
            Map.of("spark.sql.adaptive.enabled", "false", "spark.sql.shuffle.partitions", "2"));

    private final List<String> differences = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();

    @Test
    void queriesAndWritesGiveDuckDbsRows() throws SQLException {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
                new Trial(seed, duck).run();
            }
        }
        assertThat(differences).isEmpty();
        assertThat(refusals).hasSizeLessThanOrEqualTo(SEEDS * (QUERIES + WRITES) / 20);
    }

    @Test
    void mergesGiveDuckDbsRows() throws SQLException {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
                new Trial(seed, duck).merge();
            }
        }
        assertThat(differences).isEmpty();
        assertThat(refusals).isEmpty();
    }

    private final class Trial {
        private final long seed;
        private final Connection duck;
        private final String database;
        private final Random random;

        Trial(long seed, Connection duck) {
            this.seed = seed;
            this.duck = duck;
            this.database = "duck_" + seed;
            this.random = new Random(seed);
        }

        void run() throws SQLException {
            TestWarehouse.sql("CREATE DATABASE IF NOT EXISTS " + database);
            create("vacant", "", 0);
            create("plain", "", 7);
            create("few", "", 2);
            create("buckets", "CLUSTERED BY (k) INTO 2 BUCKETS", 6);
            create("target", "", 0);
            RandomQueries statements = new RandomQueries(
                    random, List.of("vacant", "plain", "plain", "plain", "few", "buckets", "buckets"));
            for (int i = 0; i < QUERIES; i++) {
                String query = statements.query();
                compare(query, query);
            }
            for (int i = 0; i < WRITES; i++) {
                onBoth("INSERT OVERWRITE target SELECT * FROM plain", "CREATE OR REPLACE TABLE target AS FROM plain");
                String write =
                        i % 2 == 0 ? "DELETE FROM target" : "UPDATE target SET v = " + statements.scalar("target", 0);
                compare(write + " WHERE " + statements.condition("target"), "SELECT * FROM target");
            }
        }

        void merge() throws SQLException {
            TestWarehouse.sql("CREATE DATABASE IF NOT EXISTS " + database);
            String columns = " (id INT, part INT, v INT) ";
            onBoth(
                    "CREATE TABLE merged" + columns
                            + "PARTITIONED BY (part) TBLPROPERTIES ('PARTITION_INTERVAL'='2', 'SORT_COLUMNS'='id')",
                    "CREATE TABLE merged" + columns);
            onBoth("CREATE TABLE changes" + columns, "CREATE TABLE changes" + columns);
            RandomMerges draw = new RandomMerges(random);
            for (int i = 0; i < MERGES; i++) {
                if (Integer.parseInt(theirRows("SELECT count(*) FROM merged").get(0)) < 60) {
                    String insert = "INSERT INTO merged VALUES " + draw.rowsOfTarget();
                    onBoth(insert, insert);
                }
                String rows = draw.rowsOfSource();
                onBoth(
                        "INSERT OVERWRITE changes VALUES " + rows,
                        "DELETE FROM changes; INSERT INTO changes VALUES " + rows);
                compare(draw.merge("merged", "changes", 1 + i % 7), "SELECT * FROM merged");
            }
        }

        private void create(String table, String layout, int rows) throws SQLException {
            String create = "CREATE TABLE " + table + " (k INT, v INT) ";
            onBoth(create + layout, create);
            if (rows > 0) {
                String insert = Stream.generate(() -> "(" + value() + ", " + value() + ")")
                        .limit(rows)
                        .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ""));
                onBoth(insert, insert);
            }
        }

        private String value() {
            return random.nextInt(5) == 0 ? "NULL" : String.valueOf(random.nextInt(4));
        }

        private void onBoth(String ours, String theirs) throws SQLException {
            ourRows(ours, Map.of());
            theirRows(theirs);
        }

        /** @param result the statement itself, or a query that shows what it has written */
        private void compare(String statement, String result) throws SQLException {
            Map<String, String> settings = SETTINGS.get(random.nextInt(SETTINGS.size()));
            String label = "seed %s, %s: %s%n  ".formatted(seed, settings, statement);
            try {
                if (!statement.equals(result)) {
                    ourRows(statement, settings);
                    theirRows(statement);
                }
                List<String> actual = ourRows(result, settings);
                List<String> expected = theirRows(result);
                if (!actual.equals(expected)) {
                    differences.add(label + "gave " + actual + " and not " + expected);
                }
            } catch (CarbideException failure) {
                boolean isRefusal =
                        failure.code() == ErrorCode.NOT_SUPPORTED || failure.code() == ErrorCode.INVALID_STATEMENT;
                (isRefusal ? refusals : differences).add(label + failure.code() + " " + failure.getMessage());
            } catch (SQLException failure) {
                refusals.add(label + "DuckDB: " + failure.getMessage());
            }
        }

        private List<String> ourRows(String sql, Map<String, String> settings) {
            Request request = Request.of(sql).withDatabase(database).withSettings(settings);
            try (Reply reply = TestWarehouse.shared().execute(request)) {
                if (reply.stats().route().equals(Fallback.CAUTIOUS)) {
                    differences.add("seed %s: %s%n  %s".formatted(seed, sql, reply.warnings()));
                }
                return Streams.stream(reply.rows())
                        .map(SqlScript::format)
                        .sorted()
                        .toList();
            }
        }

        private List<String> theirRows(String sql) throws SQLException {
            List<String> rows = new ArrayList<>();
            try (Statement statement = duck.createStatement()) {
                ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
                while (result != null && result.next()) {
                    List<Object> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(result.getObject(i));
                    }
                    rows.add(SqlScript.format(row));
                }
            }
            return rows.stream().sorted().toList();
        }
    }
}
