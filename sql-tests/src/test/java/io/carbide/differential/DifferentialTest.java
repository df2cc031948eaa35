package io.carbide.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Lists;
import io.carbide.differential.Differential.Outcome;
import io.carbide.partition.scheme.Level;
import io.carbide.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Other rows, schemes and predicates can be tried with {@code -Dseed=N}. */
@Tag("random")
class DifferentialTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final List<String> ZONES = List.of("UTC", "Europe/Berlin");

    private static Differential differential;

    @BeforeAll
    static void writeRows() {
        differential = new Differential(SEED);
    }

    private static String create(String name, String columns, String clauses) {
        String table = "diff_" + name;
        TestWarehouse.sql("CREATE TABLE " + table + " (" + Differential.columnsSql() + columns + ") " + clauses);
        // Where it may, the text becomes long halfway through a third of the tables, so their files hold it in both
        // ways.
        boolean lengthens = !Pattern.compile("(BY \\(|_COLUMNS'=')[^')]*\\bs\\b")
                        .matcher(clauses)
                        .find()
                && new Random(SEED * 43 + name.hashCode() * 7919L).nextInt(3) == 0;
        if (lengthens) {
            TestWarehouse.sql("INSERT INTO " + table + " " + differential.rowsSql("id % 2 = 0"));
            TestWarehouse.sql("ALTER TABLE " + table + " SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='s')");
        }
        TestWarehouse.sql("INSERT INTO " + table + " " + differential.rowsSql(lengthens ? "id % 2 = 1" : "true"));
        if (new Random(SEED * 41 + name.hashCode() * 7919L).nextInt(5) == 0) {
            TestWarehouse.sql("ALTER TABLE " + table + " ALTER COLUMN ts TYPE TIMESTAMP(6)");
        }
        return table;
    }

    /** A sort by the column, or as often a Z-order of it and up to three others. */
    private static String orderWith(TestColumn column, Random random) {
        List<String> names = new ArrayList<>(Lists.transform(TestColumn.ALL, TestColumn::name));
        names.remove(column.name());
        Collections.shuffle(names, random);
        int others = random.nextBoolean() ? 0 : 1 + random.nextInt(3);
        names.add(random.nextInt(others + 1), column.name());
        return "'SORT_COLUMNS'='%s', 'SORT_ORDER'='%s'"
                .formatted(String.join(", ", names.subList(0, others + 1)), others > 0 ? "ZORDER" : "LINEAR");
    }

    private static List<String> times(int count, Supplier<String> condition) {
        return Stream.generate(condition).limit(count).toList();
    }

    @TestFactory
    Stream<DynamicTest> schemesKeepTheFewestPartitionsAndChangeNoAnswer() {
        return TestColumn.ALL.stream()
                .filter(column -> column.values().size() > 2)
                .map(column -> dynamicTest(column.type(), () -> {
                    Random random = new Random(SEED * 31 + column.name().hashCode());
                    Predicates predicates = new Predicates(random);
                    List<Integer> bounds = new ArrayList<>(column.oddPositions());
                    bounds.remove(random.nextInt(bounds.size()));
                    boolean isRange = column.isTime() || random.nextBoolean();
                    String kind = isRange ? "RANGE" : "LIST";
                    String table = create(
                            "scheme_" + column.name(),
                            "",
                            "PARTITIONED BY (%s) TBLPROPERTIES ('PARTITION_TYPE'='%s', '%2$s_INFO'='%s', %s)"
                                    .formatted(
                                            column.name(),
                                            kind,
                                            bounds.stream()
                                                    .map(column.values()::get)
                                                    .collect(Collectors.joining(", ")),
                                            orderWith(predicates.pick(TestColumn.ALL), random)));

                    // Every value is stored, so a partition has to be read exactly if a matching row lies in it.
                    List<Row> positions = differential.positionsOf(column);
                    for (Outcome outcome :
                            differential.check(table, times(10, () -> predicates.simple(column)), "UTC", "spark")) {
                        long needed = outcome.ids().stream()
                                .map(id -> positions.get(id.intValue()).getInt(1))
                                .map(position -> isRange
                                        ? bounds.stream()
                                                .filter(bound -> bound <= position)
                                                .count()
                                        : bounds.indexOf(position))
                                .distinct()
                                .count();
                        assertThat(outcome.stats().partitionsRead())
                                .as("partitions of %s %s for %s", kind, bounds, outcome.condition())
                                .isEqualTo(needed);
                    }
                    differential.check(
                            table, times(10, () -> predicates.any(column, 2)), predicates.pick(ZONES), "spark");
                }));
    }

    /** One table takes each kind of scheme in turn, above another that changes with the seed. */
    @Test
    void twoLevelsPruneAtBothAndChangeNoAnswer() {
        String table = create("levels", "", "TBLPROPERTIES ('AUTO_ANALYZE'='false')");
        Random random = new Random(SEED * 41);
        Predicates predicates = new Predicates(random);
        RandomSchemes.Kind[] kinds = RandomSchemes.Kind.values();
        for (RandomSchemes.Kind kind : kinds) {
            RandomSchemes.Drawn upper = new RandomSchemes(random).draw(kind, List.of());
            RandomSchemes.Drawn lower = new RandomSchemes(random)
                    .draw(kinds[Math.floorMod(SEED + kind.ordinal(), kinds.length)], List.of(upper.column()));
            String statement = "ALTER TABLE %s REPARTITION BY (%s, %s) TBLPROPERTIES (%s, %s)"
                    .formatted(
                            table,
                            upper.column().name(),
                            lower.column().name(),
                            upper.sqlAt(Level.FIRST),
                            lower.sqlAt(Level.SECOND));
            TestWarehouse.sql(statement);
            Supplier<String> pair = () -> Stream.of(upper.column(), lower.column())
                    .map(column -> column.name() + " = " + predicates.anyLiteral(column))
                    .collect(Collectors.joining(" AND "));
            List<String> conditions = new ArrayList<>(List.of(pair.get(), pair.get() + " OR " + pair.get()));
            conditions.addAll(times(
                    6,
                    () -> predicates.any(upper.column(), 1)
                            + predicates.pick(List.of(" AND ", " OR "))
                            + predicates.any(lower.column(), 1)));
            List<Outcome> outcomes = differential.check(table, conditions, predicates.pick(ZONES), "spark");
            assertThat(outcomes.get(0).stats().partitionsRead()).as(statement).isOne();
            assertThat(outcomes.get(1).stats().partitionsRead()).as(statement).isBetween(1, 2);
        }
    }

    @TestFactory
    Stream<DynamicTest> otherSchemesAndMappingsPruneAndChangeNoAnswer() {
        record Case(String name, TestColumn filtered, String partitionColumn, String properties) {
            /** A case for the plain timestamp may be given to the other. */
            Case withAnyPrecision() {
                return filtered == TestColumn.TIME && new Random(SEED * 43 + name.hashCode()).nextInt(3) > 0
                        ? new Case(
                                name,
                                TestColumn.MICROS,
                                partitionColumn.replace("ts", "us"),
                                properties.replaceAll("\\bts\\b", "us"))
                        : this;
            }
        }
        return Stream.of(
                        new Case("hash", TestColumn.TEXT, "s", "'PARTITION_TYPE'='HASH', 'NUM_PARTITIONS'='4'"),
                        new Case("hive", TestColumn.NUMBER, "i, b", "'SORT_COLUMNS'='i'"),
                        new Case(
                                "interval",
                                TestColumn.TIME,
                                "ts",
                                "'PARTITION_INTERVAL'='1 day', 'PARTITION_ZONE'='Europe/Berlin'"),
                        new Case(
                                "learned",
                                TestColumn.TIME,
                                "p INT",
                                "'MAPPING.ts'='pmod(hash(ts), 5)', 'LEARNED_MAPPINGS'='s, i, d, w'"),
                        new Case(
                                "day",
                                TestColumn.TIME,
                                "p DATE",
                                "'MAPPING.ts'='to_date(ts)', 'MAPPING_ZONE.ts'='Etc/GMT0'"),
                        new Case(
                                "minute",
                                TestColumn.TIME,
                                "p STRING",
                                "'MAPPING.ts'='date_format(ts, \"yyyy-MM-dd HH:mm\")', 'MAPPING_ZONE.ts'='Europe/Berlin'"),
                        new Case("prefix", TestColumn.TEXT, "p STRING", "'MAPPING.s'='substring(s, 1, 1)'"),
                        new Case(
                                "quotient",
                                TestColumn.NUMBER,
                                "p INT",
                                "'MAPPING.i'='i div 100', 'PARTITION_TYPE'='RANGE', 'RANGE_INFO'='-1, 0, 1'"))
                .map(Case::withAnyPrecision)
                .map(each -> dynamicTest(each.name(), () -> {
                    Predicates predicates =
                            new Predicates(new Random(SEED * 31 + each.name().hashCode()));
                    String table = create(
                            each.name(),
                            "",
                            "PARTITIONED BY (" + each.partitionColumn() + ") TBLPROPERTIES (" + each.properties()
                                    + ")");
                    List<Outcome> outcomes = new ArrayList<>();
                    for (String zone : ZONES) {
                        List<String> conditions = new ArrayList<>(times(12, () -> predicates.any(each.filtered(), 1)));
                        conditions.add(each.filtered().name() + " = " + predicates.anyLiteral(each.filtered()));
                        outcomes.addAll(differential.check(table, conditions, zone, "spark"));
                    }
                    assertThat(outcomes)
                            .anyMatch(outcome -> !outcome.ids().isEmpty()
                                    && outcome.stats().partitionsRead()
                                            < outcome.stats().partitionsTotal());
                }));
    }

    @TestFactory
    Stream<DynamicTest> lookupsOnEveryTypeEqualSparkOnBothRoutes() {
        return TestColumn.ALL.stream()
                .map(key -> dynamicTest(key.type(), () -> {
                    Predicates predicates =
                            new Predicates(new Random(SEED * 37 + key.name().hashCode()));
                    TestColumn second = TestColumn.ALL.get((TestColumn.ALL.indexOf(key) + 1) % TestColumn.ALL.size());
                    String table = create(
                            "lookup_" + key.name(),
                            "",
                            "TBLPROPERTIES ("
                                    + orderWith(
                                            key,
                                            new Random(SEED * 41 + key.name().hashCode() * 7919L))
                                    + ", 'INDEX.second'='" + second.name() + "')");
                    Supplier<String> byKey = () -> key.name() + " = " + predicates.anyLiteral(key);
                    Supplier<String> bySecond = () -> second.name() + " IN (" + predicates.anyLiteral(second) + ", "
                            + predicates.anyLiteral(second) + ")";
                    List<String> conditions = List.of(
                            byKey.get(),
                            byKey.get(),
                            bySecond.get(),
                            key.name() + " BETWEEN " + key.literal(1) + " AND "
                                    + key.literal(key.values().size() - 1) + " AND id < 500",
                            byKey.get() + " AND (" + predicates.any(key, 2) + ")",
                            "(" + byKey.get() + " OR " + bySecond.get() + ") AND "
                                    + predicates.simple(TestColumn.TIME));
                    String zone = predicates.pick(ZONES);
                    List<Outcome> outcomes = differential.check(table, conditions, zone, "auto");
                    assertThat(outcomes.subList(0, 3))
                            .allSatisfy(outcome -> assertThat(outcome.stats().route())
                                    .as(outcome.condition())
                                    .isEqualTo("lookup"));
                    differential.check(table, conditions, zone, "spark");
                }));
    }

    @Test
    void textIndexesSkipPagesAndChangeNoAnswer() {
        Random random = new Random(SEED * 43);
        RandomSearches searches = new RandomSearches(random);
        Predicates predicates = new Predicates(random);
        Differential noted = new Differential(SEED, List.of(searches.noteSql()));
        boolean isBuiltLater = random.nextBoolean();
        TestWarehouse.sql("CREATE TABLE diff_text (" + Differential.columnsSql()
                + ", note STRING) PARTITIONED BY (id) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='3000',"
                + " 'TEXT_INDEX.letters'='s', 'INDEX.numbers'='i', "
                + orderWith(predicates.pick(TestColumn.ALL), random)
                + (random.nextBoolean() ? ", 'LONG_STRING_COLUMNS'='note'" : "")
                + (isBuiltLater ? "" : ", 'TEXT_INDEX.words'='note'") + ")");
        TestWarehouse.sql("INSERT INTO diff_text " + noted.rowsSql("true"));
        if (isBuiltLater) {
            TestWarehouse.sql("CREATE INDEX words ON diff_text (note) AS 'text'");
        }
        Supplier<String> condition =
                () -> searches.condition(random.nextInt(3), () -> predicates.any(TestColumn.TEXT, 0));
        for (String route : List.of("auto", "spark")) {
            List<String> conditions = new ArrayList<>(times(Integer.getInteger("searches", 12), condition));
            conditions.add("note ILIKE '%timeout%'");
            assertThat(noted.check("diff_text", conditions, "UTC", route))
                    .anyMatch(outcome -> outcome.stats().rowsScanned() < 9000
                            && outcome.stats().route().equals(route.equals("auto") ? "lookup" : route));
        }
    }

    /** A key has at most 16 values, NULL among them, so some of 32 buckets are empty. DOUBLE cannot be a bucket column. */
    @TestFactory
    Stream<DynamicTest> bucketsOnEveryTypeSpareTheShuffleAndChangeNoAnswer() {
        List<TestColumn> keys = TestColumn.ALL.stream()
                .filter(column -> !column.type().equals("DOUBLE"))
                .toList();
        List<String> kinds = List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI");
        String flat = createBucketed("flat", "", "id < 12");
        return IntStream.range(0, keys.size())
                .mapToObj(i -> dynamicTest(keys.get(i).type(), () -> {
                    // Each kind of join meets other types and cases with each seed.
                    int turn = Math.floorMod(SEED + i, kinds.size());
                    String key = keys.get(i).name();
                    String more = keys.get((i + 1) % keys.size()).name();
                    List<String> hashed = turn % 3 == 0 ? List.of(key, more) : List.of(key);
                    String buckets = "'BUCKET_COLUMNS'='" + String.join(",", hashed) + "', 'BUCKET_NUMBER'=";
                    String few =
                            createBucketed("few_" + key, "TBLPROPERTIES (" + buckets + "'4')", "id BETWEEN 8 AND 27");
                    String many = createBucketed(
                            "many_" + key,
                            "PARTITIONED BY (id) TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='20', " + buckets
                                    + (turn % 2 == 0 ? "'32')" : "'4')"),
                            "id < 30");
                    if (turn < 2) {
                        // The rows end as they began, in files that each kind of write has made.
                        TestWarehouse.sql("DELETE FROM " + many + " WHERE id < 5");
                        TestWarehouse.sql("INSERT INTO " + many + " " + differential.rowsSql("id < 5"));
                        TestWarehouse.sql("UPDATE " + many + " SET id = 29 - id");
                        TestWarehouse.sql("UPDATE " + many + " SET id = 29 - id");
                        TestWarehouse.sql("ALTER TABLE " + many + " COMPACT 'major'");
                    }
                    String equal = hashed.stream()
                            .map(name -> "a." + name + " = b." + name)
                            .collect(Collectors.joining(" AND "));
                    IntFunction<String> join = step -> {
                        String kind = kinds.get((turn + step) % kinds.size());
                        return "SELECT a.id" + (kind.matches("SEMI|ANTI") ? "" : ", b.id") + " FROM %s a " + kind
                                + " JOIN %s b ON " + equal;
                    };
                    List<String> tables = List.of(many, few);
                    List<String> held = List.of("id < 30", "id BETWEEN 8 AND 27");

                    assertThat(differential.checkQuery(join.apply(0), tables, held))
                            .isZero();
                    assertThat(differential.checkQuery(join.apply(1) + " AND a.d = b.d", tables, held))
                            .isZero();
                    assertThat(differential.checkQuery(
                                    join.apply(2), List.of(many, flat), List.of("id < 30", "id < 12")))
                            .isOne();
                    assertThat(differential.checkQuery(
                                    "SELECT min(id), count(*) FROM %s GROUP BY id DIV 16, " + String.join(", ", hashed),
                                    List.of(many),
                                    List.of("id < 30")))
                            .isZero();
                }));
    }

    private static String createBucketed(String name, String clauses, String condition) {
        String table = "diff_buckets_" + name;
        TestWarehouse.sql("CREATE TABLE " + table + " (" + Differential.columnsSql() + ") " + clauses);
        TestWarehouse.sql("INSERT INTO " + table + " " + differential.rowsSql(condition));
        return table;
    }
}
