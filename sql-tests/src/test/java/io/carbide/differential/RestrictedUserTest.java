package io.carbide.differential;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import io.carbide.engine.statement.Identity;
import io.carbide.router.Request;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.result.Reply;
import io.carbide.scripts.SqlScript;
import io.carbide.state.error.CarbideException;
import io.carbide.testing.TestWarehouse;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Each random statement of a restricted user gives what it gives on copies of the tables that were filtered and masked
 * beforehand. Some statements have traps, which fail on any hidden row or true value. {@code -Dseed=N} tries others.
 */
@Tag("random")
class RestrictedUserTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROUNDS = Integer.getInteger("rounds", 1);
    private static final Identity READER = new Identity("kept_out", false, "");
    private static final String WHOLE = "restricted_whole";
    private static final String COPY = "restricted_copy";
    private static final List<Map<String, String>> SETTINGS = List.of(
            Map.of(),
            Map.of("carbide.result_cache", "true"),
            Map.of("carbide.route", "spark", "spark.sql.shuffle.partitions", "2"),
            Map.of("spark.sql.ansi.enabled", "true", "spark.sql.session.timeZone", "Asia/Kolkata"));

    /** A row with the key 3 is always hidden, and every true value is above 100. */
    private static final List<String> PAIR_FILTERS = List.of(
            "k <> 3",
            "k IS NULL OR abs(k) <> 3",
            "k IN (SELECT k FROM allowed WHERE reader = current_user())",
            "EXISTS (SELECT 1 FROM allowed WHERE allowed.k = $T.k AND reader = current_user)");

    private static final List<String> PAIR_MASKS = List.of("v % 4", "if(k = 1, NULL, abs(v - 102))", "NULL");

    private static final List<String> TRAPS = List.of(
            "assert_true(NOT k <=> 3) IS NULL",
            "if(k = 3 OR v > 100, raise_error('seen'), 1) IS NOT NULL",
            "(k = 3 AND raise_error('seen') IS NULL) IS NOT TRUE");

    private static final List<String> FACT_FILTERS = List.of(
            "small > 0",
            "day < DATE '2010-11-02' AND flag",
            "date_format(at, 'yyyy-MM') = '2010-11'",
            "word IN ('a', 'B') OR id % 3 = 0");

    private static final Map<String, String> FACT_MASKS = ImmutableMap.of(
            "word", "concat(left(word, 1), '***')",
            "price", "round(price, -1)",
            "at", "date_trunc('day', at)",
            "small", "small % 2");

    private final Random random = new Random(SEED);
    private final RandomReports draw = new RandomReports(random);
    private final Multiset<String> ways = HashMultiset.create();

    @BeforeAll
    static void createDatabases() {
        sql("CREATE DATABASE " + WHOLE);
        sql("CREATE DATABASE " + COPY);
        sql("GRANT SELECT, UPDATE, DELETE ON DATABASE " + WHOLE + " TO kept_out");
        onWhole(
                "CREATE TABLE allowed AS VALUES (0, 'kept_out'), (1, 'kept_out'), (2, 'kept_out'), (3, 'other') AS t (k, reader)");
    }

    @AfterAll
    static void dropDatabases() {
        sql("DROP DATABASE " + WHOLE + " CASCADE");
        sql("DROP DATABASE " + COPY + " CASCADE");
    }

    @Test
    void subqueriesJoinsAndDeletesSeeOnlyTheCopy() {
        String rows = "SELECT CAST(nullif(id % 5, 4) AS INT) AS k, CAST(101 + id % 3 AS INT) AS v FROM range(9)";
        onWhole("CREATE TABLE stored AS " + rows);
        onWhole("CREATE TABLE plain USING parquet PARTITIONED BY (k) AS SELECT v, k FROM stored");
        onWhole("CREATE VIEW viewed AS " + rows);
        List<String> tables = List.of("stored", "plain", "viewed");
        for (String table : tables) {
            restrict(table, draw.pick(PAIR_FILTERS).replace("$T", table), Map.of("v", draw.pick(PAIR_MASKS)));
        }
        List<String> sources = tables.stream()
                .flatMap(table -> Stream.of(
                        "(SELECT k, v FROM %s)".formatted(table),
                        "(SELECT k, v FROM %s WHERE %s)".formatted(table, draw.pick(TRAPS))))
                .toList();
        RandomQueries queries = new RandomQueries(random, sources);
        for (int i = 0; i < 14 * ROUNDS; i++) {
            compare(queries.query());
        }
        assertThat(ways.count("failed")).as("%s", ways).isLessThan(ways.size() / 4);

        String hidden = "SELECT k, v FROM stored WHERE k = 3 ORDER BY v";
        List<List<Object>> before = onWhole(hidden);
        compare("DELETE FROM stored WHERE %s AND (%s)".formatted(draw.pick(TRAPS), queries.condition("stored")));
        compare("SELECT * FROM stored");
        compare("DELETE FROM stored");
        assertThat(onWhole(hidden)).isNotEmpty().isEqualTo(before);
    }

    @Test
    void reportsAndLookupsSeeOnlyTheCopy() {
        onWhole("CREATE TABLE facts (" + RandomReports.COLUMNS + ") PARTITIONED BY (day) TBLPROPERTIES ("
                + "'PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2010-10-29, 2010-11-02', 'SORT_COLUMNS'='id')");
        onWhole("INSERT INTO facts " + draw.rows(0, 2000));
        onWhole("INSERT INTO facts " + draw.rows(2000, 2000));
        for (String database : List.of(WHOLE, COPY)) {
            sql("CREATE TABLE " + database
                    + ".codes AS VALUES (0, 'x'), (1, 'x'), (1, 'y'), (9, 'z') AS t (code, label)");
        }
        for (int round = 0; round < 2 * ROUNDS; round++) {
            RandomReports.Summary summary = draw.summary();
            onWhole("CREATE MATERIALIZED VIEW kept AS " + summary.query("facts"));
            String masked = draw.pick(FACT_MASKS.keySet());
            restrict("facts", draw.pick(FACT_FILTERS), Map.of(masked, FACT_MASKS.get(masked)));
            sql("CREATE OR REPLACE VIEW " + COPY + ".kept AS " + summary.query(COPY + ".facts"));
            compare("SELECT * FROM kept", Map.of());
            for (int i = 0; i < 8; i++) {
                compare(draw.report(summary, "facts", "codes"));
                compare("SELECT * FROM facts WHERE id IN (%d, %d) AND (%s)"
                        .formatted(random.nextInt(4000), random.nextInt(4000), draw.condition()));
            }
            compare(draw.firstRows("facts"));
            onWhole("DROP MATERIALIZED VIEW kept");
        }
        assertThat(ways.elementSet()).as("%s", ways).contains("lookup", "direct", "spark");
        assertThat(ways.count("failed")).as("%s", ways).isLessThan(ways.size() / 4);
    }

    private static List<List<Object>> onWhole(String sql) {
        return TestWarehouse.rows(Request.of(sql).withDatabase(WHOLE));
    }

    private static void restrict(String table, String filter, Map<String, String> masks) {
        onWhole("CREATE OR REPLACE ROW FILTER some ON %s FOR kept_out AS %s".formatted(table, filter));
        masks.forEach((column, mask) ->
                onWhole("CREATE OR REPLACE MASK one ON %s (%s) FOR kept_out AS %s".formatted(table, column, mask)));
        String columns = onWhole("DESCRIBE QUERY SELECT * FROM " + table).stream()
                .map(column -> "CAST(%s AS %s) AS %s"
                        .formatted(
                                masks.getOrDefault(column.get(0), "`" + column.get(0) + "`"),
                                column.get(1),
                                column.get(0)))
                .collect(Collectors.joining(", "));
        onWhole("CREATE OR REPLACE TABLE %s.%s AS SELECT %s FROM %2$s WHERE %s"
                .formatted(COPY, table, columns, filter.replaceAll("current_user(\\(\\))?", "'kept_out'")));
    }

    private void compare(String sql) {
        compare(sql, draw.pick(SETTINGS));
    }

    private void compare(String sql, Map<String, String> settings) {
        Request request = Request.of(sql).withSettings(settings);
        if (settings.containsKey("carbide.result_cache") && sql.startsWith("SELECT")) {
            // A plan or a result of the true rows is there to be taken by mistake.
            outcomeOf(request.withDatabase(WHOLE), HashMultiset.create());
        }
        assertThat(outcomeOf(request.withDatabase(WHOLE).withIdentity(READER), ways))
                .as("with seed %d and %s, %s", SEED, settings, sql)
                .isEqualTo(outcomeOf(request.withDatabase(COPY), HashMultiset.create()));
        assertThat(ways).as(sql).doesNotContain(Fallback.CAUTIOUS);
    }

    private static List<String> outcomeOf(Request request, Multiset<String> ways) {
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            ways.add(reply.stats().route());
            return Stream.concat(
                            reply.columns().stream().map(column -> String.valueOf(column.type())),
                            Streams.stream(reply.rows()).map(SqlScript::format).sorted())
                    .toList();
        } catch (CarbideException failure) {
            ways.add("failed");
            return List.of(failure.code().name());
        }
    }
}
