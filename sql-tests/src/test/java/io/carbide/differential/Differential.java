package io.carbide.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.carbide.engine.interop.Scala;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.router.result.Stats;
import io.carbide.testing.ExecutedPlans;
import io.carbide.testing.TestWarehouse;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Seeded rows in a Parquet file, and the check that a Carbide table of the same rows answers as plain Spark does on it. */
public final class Differential {
    /** More than two pages. */
    private static final int ROWS = 9000;

    private final long seed;
    private final List<String> otherColumns;
    private final SparkSession plain;

    public Differential(long seed) {
        this(seed, List.of());
    }

    /** @param otherColumns expressions of {@code id}, each with its name */
    Differential(long seed, List<String> otherColumns) {
        this.seed = seed;
        this.otherColumns = otherColumns;
        plain = TestWarehouse.shared().engine().newSession(noRules -> {});
        for (String kind : List.of("datetime", "int96")) {
            plain.conf().set("spark.sql.legacy.parquet." + kind + "RebaseModeInWrite", "CORRECTED");
        }
        String file = TestWarehouse.newFolder().resolve("rows").toString();
        plain.sql(rowsSql("true")).write().parquet(file);
        plain.read().parquet(file).createOrReplaceTempView("rows");
    }

    public static String columnsSql() {
        return "id BIGINT, "
                + TestColumn.ALL.stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(Collectors.joining(", "));
    }

    public String rowsSql(String condition) {
        return "SELECT id, "
                + TestColumn.ALL.stream().map(column -> column.valueSql(seed)).collect(Collectors.joining(", "))
                + otherColumns.stream().map(column -> ", " + column).collect(Collectors.joining())
                + " FROM range(" + ROWS + ") WHERE " + condition;
    }

    /** For each row, by id, the values of some expressions, evaluated with no filter to push down. */
    public List<Row> evaluate(List<String> expressions, String zone) {
        plain.conf().set("spark.sql.session.timeZone", zone);
        plain.conf().set("spark.sql.codegen.wholeStage", false);
        return plain.sql("SELECT id, " + String.join(", ", expressions) + " FROM rows").collectAsList().stream()
                .sorted(Comparator.comparingLong(row -> row.getLong(0)))
                .toList();
    }

    public List<Row> positionsOf(TestColumn column) {
        return evaluate(List.of(column.positionSql(seed)), "UTC");
    }

    /** What Carbide answered for one condition. */
    public record Outcome(String condition, List<Long> ids, Stats stats) {
        @Override
        public String toString() {
            return condition + ": " + ids.size() + " rows, " + stats;
        }
    }

    /** Checks that each condition selects the same rows, with the same values, from the table as from the file. */
    public List<Outcome> check(String table, List<String> conditions, String zone, String route) {
        String values = "hash("
                + TestColumn.ALL.stream()
                        .map(column -> "CAST(" + column.name() + " AS STRING)")
                        .collect(Collectors.joining(", '|', "))
                + ")";
        List<Row> expected = evaluate(
                Stream.concat(Stream.of(values), conditions.stream().map(condition -> "(" + condition + ") <=> true"))
                        .toList(),
                zone);
        Map<String, String> settings =
                Map.of("spark.sql.session.timeZone", zone, "carbide.route", route, "carbide.result_cache", "false");
        List<Outcome> outcomes = new ArrayList<>();
        for (String condition : conditions) {
            int position = outcomes.size() + 2;
            // Reading every column is slow, so only some conditions do.
            boolean readsValues = route.equals("auto") || outcomes.size() % 8 == 0;
            List<Row> matching =
                    expected.stream().filter(row -> row.getBoolean(position)).toList();
            String sql = "SELECT id, " + (readsValues ? values : "0") + " FROM " + table + " WHERE " + condition;
            try (Reply reply = TestWarehouse.shared().execute(Request.of(sql).withSettings(settings))) {
                Set<List<Object>> wanted = matching.stream()
                        .map(row -> List.<Object>of(row.getLong(0), readsValues ? row.getInt(1) : 0))
                        .collect(Collectors.toSet());
                List<List<Object>> actual = Lists.newArrayList(reply.rows());
                assertThat(Sets.symmetricDifference(wanted, new HashSet<>(actual)).stream()
                                .limit(5))
                        .as("rows that differ, with seed %d in %s, for %s on %s", seed, zone, condition, table)
                        .isEmpty();
                assertThat(reply.stats().route())
                        .as("a fallback would hide a fault")
                        .isIn("spark", "lookup");
                assertThat(actual.size()).as(condition).isEqualTo(wanted.size());
                outcomes.add(new Outcome(
                        condition, matching.stream().map(row -> row.getLong(0)).toList(), reply.stats()));
            }
        }
        return outcomes;
    }

    /** Checks that a query of {@code $rows} has the same types and rows on the table as on the file, and gives its executed plan. */
    public String checkReport(String table, String sql) {
        plain.conf().set("spark.sql.session.timeZone", "UTC");
        plain.conf().set("spark.sql.codegen.wholeStage", false);
        plain.conf().set("spark.sql.shuffle.partitions", 1);
        plain.conf().set("spark.sql.datetime.java8API.enabled", true);
        Dataset<Row> expected = plain.sql(sql.replace("$rows", "rows"));
        Request request = Request.of(sql.replace("$rows", table)).withSettings(Map.of("carbide.route", "spark"));
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            assertThat(Lists.newArrayList(reply.rows()))
                    .as("with seed %d, %s", seed, sql)
                    .containsExactlyInAnyOrderElementsOf(expected.collectAsList().stream()
                            .map(Differential::valuesOf)
                            .toList());
            assertThat(reply.stats().route())
                    .as("a fallback would hide a fault")
                    .isEqualTo("spark");
        }
        return ExecutedPlans.textOf(request);
    }

    /**
     * Checks that a query gives the same rows from tables as from the file, with broadcasts and single tasks off.
     *
     * @param query has a {@code %s} for each table
     * @param conditions for each table, which of the file's rows it holds
     * @return how many shuffles it took
     */
    public long checkQuery(String query, List<String> tables, List<String> conditions) {
        plain.conf().set("spark.sql.session.timeZone", "UTC");
        Object[] files = conditions.stream()
                .map(condition -> "(SELECT * FROM rows WHERE " + condition + ")")
                .toArray();
        List<List<Object>> expected = plain.sql(query.formatted(files)).collectAsList().stream()
                .map(Differential::valuesOf)
                .toList();
        String sql = query.formatted(tables.toArray());
        Map<String, String> settings = Map.of(
                "spark.sql.autoBroadcastJoinThreshold", "-1", "carbide.route", "spark", "carbide.tune_plans", "false");
        String id;
        try (Reply reply = TestWarehouse.shared().execute(Request.of(sql).withSettings(settings))) {
            id = reply.id();
            assertThat(reply.stats().route())
                    .as("a fallback would hide a fault")
                    .isEqualTo("spark");
            assertThat(HashMultiset.create(Lists.newArrayList(reply.rows())))
                    .as("with seed %d, %s", seed, sql)
                    .isEqualTo(HashMultiset.create(expected));
        }
        String plan = String.valueOf(
                TestWarehouse.value("SELECT plan.operator FROM system.query_profiles WHERE id = '" + id + "'"));
        assertThat(plan).contains("Scan").doesNotContain("Broadcast");
        return StringUtils.countMatches(plan, "ShuffleExchange");
    }

    private static List<Object> valuesOf(Row row) {
        return Scala.list(row.toSeq()).stream()
                .map(value -> value instanceof Instant time ? LocalDateTime.ofInstant(time, ZoneOffset.UTC) : value)
                .toList();
    }
}
