package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.carbide.partition.scheme.Level;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.Running;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random writes, alone and side by side, with marks, shared commits, reshapes, restores and restarts, against a list of rows. Other sequences can be tried with {@code -Dseed=N}. */
@Tag("random")
class ModelTest {
    /** How often each kind of step is taken. */
    private static final int ROUNDS = 2;

    private static final int KEYS = 8;
    private static final String PROPERTIES =
            "TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='20, 40', 'SORT_COLUMNS'='key',"
                    + " 'BUCKET_NUMBER'='2', 'BUCKET_COLUMNS'='key', 'LEARNED_MAPPINGS'='peer, at', 'INDEX.peers'='peer')";

    /** The partition column is c. */
    private record Record(int key, int peer, Integer extra, Integer c, LocalDateTime at) {
        List<Object> values() {
            return Arrays.asList(key, peer, extra, c, at);
        }

        Record withExtra(Integer value) {
            return new Record(key, peer, value, c, at);
        }

        Record withTime(LocalDateTime time) {
            return new Record(key, peer, extra, c, time);
        }
    }

    /** The model at one version of the table. */
    private record State(
            List<Record> rows, List<Integer> bounds, Level levelOfRanges, Integer defaultExtra, ChronoUnit precision) {}

    private final NavigableMap<Long, State> versions = new TreeMap<>();
    private final Random random = new Random(Long.getLong("seed", 1));
    private final List<Record> rows = new ArrayList<>();
    private final TreeSet<Integer> bounds = new TreeSet<>(List.of(20, 40));
    private final List<String> log = new ArrayList<>();
    private Level levelOfRanges = Level.FIRST;
    private Integer defaultExtra = 5;
    private ChronoUnit precision = ChronoUnit.MILLIS;
    private int stepsWithMarks;
    private int sharedCommits;

    @Test
    void theTableFollowsTheModel() {
        run("CREATE TABLE model (key INT, peer INT, extra INT DEFAULT 5, at TIMESTAMP) PARTITIONED BY (c INT) "
                + PROPERTIES);
        run("CREATE MATERIALIZED VIEW model_keys AS SELECT key, sum(peer), max(c), min(at) FROM model GROUP BY key");
        // Only a file that keeps most of its rows is marked.
        write("INSERT INTO model (key, peer, extra, c)", newRows(200, () -> random.nextInt(100)), 4);
        stamp();
        remember();
        List<Runnable> steps = List.of(
                this::insert,
                this::insertWithDefaults,
                this::insertByName,
                this::changeDefault,
                this::update,
                this::delete,
                this::merge,
                this::changeFew,
                this::overwrite,
                this::add,
                this::split,
                this::drop,
                this::repartition,
                this::replaceColumn,
                this::search,
                this::widen,
                () -> run("ALTER TABLE model COMPACT 'major'"),
                this::reorder,
                this::purge,
                this::writeSideBySide,
                this::restore,
                this::replace,
                () -> {
                    run("DROP TABLE model");
                    run("UNDROP TABLE model");
                });
        // Shuffled rather than drawn, so that every kind of step occurs.
        List<Runnable> order = new ArrayList<>(Collections.nCopies(ROUNDS, steps).stream()
                .flatMap(List::stream)
                .toList());
        Collections.shuffle(order, random);
        order.add(random.nextInt(order.size()), this::growColumns);
        order.add(order.size() / 2, TestWarehouse::restart);
        order.add(TestWarehouse::restart);
        for (Runnable step : order) {
            step.run();
            check();
            remember();
            checkVersion(anyVersion());
        }
        assertThat(sql("CHECK TABLE model")).isEmpty();
        assertThat(stepsWithMarks).isGreaterThan(order.size() / 10);
        for (int tries = 0; sharedCommits == 0 && tries < 10; tries++) {
            writeSideBySide();
        }
        assertThat(sharedCommits).isPositive();
    }

    /** A local folder with the table's export. */
    Path export() {
        return TableFiles.folder("model");
    }

    private void run(String statement) {
        log.add(statement);
        sql(statement);
    }

    /** Upkeep may have added a version, which has the same rows. */
    private long remember() {
        long version = (Long) TestWarehouse.value("SHOW VERSIONS FOR TABLE model");
        versions.put(
                version, new State(List.copyOf(rows), List.copyOf(bounds), levelOfRanges, defaultExtra, precision));
        return version;
    }

    private long anyVersion() {
        return Iterables.get(versions.keySet(), random.nextInt(versions.size()));
    }

    private void checkVersion(long version) {
        assertThat(sql("SELECT key, peer, extra, c, at FROM model VERSION AS OF " + version
                        + " WHERE key BETWEEN 0 AND " + KEYS))
                .as("version %d after %s", version, log)
                .containsExactlyInAnyOrderElementsOf(versions.get(version).rows().stream()
                        .map(Record::values)
                        .toList());
    }

    /** Each order serves lookups by the key. Earlier versions, and so restores, have the others. */
    private void reorder() {
        List<String> columns = new ArrayList<>(List.of("key", "at", "peer", "c").subList(0, 1 + random.nextInt(4)));
        Collections.shuffle(columns, random);
        run("ALTER TABLE model SET TBLPROPERTIES ('SORT_COLUMNS'='%s', 'SORT_ORDER'='%s')"
                .formatted(String.join(", ", columns), columns.size() > 1 ? "ZORDER" : "LINEAR"));
    }

    private void purge() {
        run("PURGE TABLE model");
        versions.clear();
    }

    private void restore() {
        long version = anyVersion();
        run("RESTORE TABLE model TO VERSION AS OF " + version);
        State state = versions.get(version);
        rows.clear();
        rows.addAll(state.rows());
        bounds.clear();
        bounds.addAll(state.bounds());
        levelOfRanges = state.levelOfRanges();
        defaultExtra = state.defaultExtra();
        precision = state.precision();
    }

    private void replace() {
        boolean narrows = random.nextBoolean();
        run("CREATE OR REPLACE TABLE model PARTITIONED BY (c) " + PROPERTIES + " AS SELECT key, peer, extra, c, "
                + (narrows ? "CAST(at AS TIMESTAMP(3)) AS at" : "at") + " FROM model WHERE peer > 9");
        precision = narrows ? ChronoUnit.MILLIS : precision;
        rows.replaceAll(row -> row.at == null ? row : row.withTime(row.at.truncatedTo(precision)));
        rows.removeIf(row -> row.peer <= 9);
        bounds.clear();
        bounds.addAll(List.of(20, 40));
        levelOfRanges = Level.FIRST;
        defaultExtra = null;
    }

    /**
     * Whatever order they commit in, each version must hold what the writes up to it leave. The size of each insert is another
     * power of two, so the rows that a version adds tell which ones share it.
     */
    private void writeSideBySide() {
        long before = remember();
        Map<Long, List<Record>> inserts = new HashMap<>();
        List<String> statements = new ArrayList<>(
                List.of("ALTER TABLE model COMPACT 'major'", "UPDATE model SET peer = 49 - peer WHERE peer % 8 = 0"));
        for (int size = 1; size <= 32; size *= 2) {
            List<Record> added = newRows(size, () -> random.nextInt(100));
            inserts.put((long) size, added);
            statements.add("INSERT INTO model (key, peer, extra, c) " + valuesOf(added, 4));
        }
        List<String> failing = Stream.of(", (1, 3000000000, 1, 1)", ", (1, 1, 1, -3000000000)")
                .map(bad -> "INSERT INTO model (key, peer, extra, c) " + valuesOf(newRows(() -> random.nextInt(100)), 4)
                        + bad)
                .toList();
        statements.addAll(failing);
        Collections.shuffle(statements, random);
        log.add("side by side: " + statements);
        Maps.toMap(statements, Running::start).forEach((statement, running) -> {
            if (failing.contains(statement)) {
                assertThat(running.failure()).as(statement).isEqualTo(ErrorCode.INVALID_VALUE);
            } else {
                running.result();
            }
        });
        for (List<Object> commit : Lists.reverse(sql("SHOW VERSIONS FOR TABLE model"))) {
            long version = (Long) commit.get(0);
            if (version > before) {
                if (commit.get(2).equals("INSERT")) {
                    long sizes = (Long) commit.get(4);
                    sharedCommits += Long.bitCount(sizes) > 1 ? 1 : 0;
                    for (long left = sizes; left > 0; left -= Long.lowestOneBit(left)) {
                        rows.addAll(inserts.remove(Long.lowestOneBit(left)));
                    }
                } else if (commit.get(2).equals("UPDATE")) {
                    rows.replaceAll(row ->
                            row.peer % 8 == 0 ? new Record(row.key, 49 - row.peer, row.extra, row.c, row.at) : row);
                }
                versions.put(
                        version,
                        new State(List.copyOf(rows), List.copyOf(bounds), levelOfRanges, defaultExtra, precision));
                checkVersion(version);
            }
        }
        assertThat(inserts).isEmpty();
    }

    private void check() {
        int key = random.nextInt(KEYS);
        int peer = random.nextInt(50);
        int low = random.nextInt(100);
        // Most files are read in vain, and so get key filters, which the other statements then pass.
        for (int other = 0; other < 12; other++) {
            int sought = (peer + 4 * other) % 50;
            compare("key = " + key + " AND peer = " + sought, row -> row.key == key && row.peer == sought, "lookup");
        }
        compare("true", row -> true, "spark");
        compare("key < 9 AND key >= 0 AND extra = " + key, row -> Objects.equals(row.extra, key), "lookup");
        compare("key = " + key + " OR peer = " + peer, row -> row.key == key || row.peer == peer, "spark");
        compare(
                "c BETWEEN " + low + " AND " + (low + 15) + " OR peer = " + peer,
                row -> (row.c != null && row.c >= low && row.c <= low + 15) || row.peer == peer,
                "spark");
        compare("key = " + key + " OR peer = " + peer, row -> row.key == key || row.peer == peer, "lookup");

        checkSummary();
        checkDeltas();
        // Each row lies in the partition that its value says.
        List<Long> sizes = new ArrayList<>(Collections.nCopies(bounds.size() + 1, 0L));
        for (Record row : rows) {
            int position = row.c == null || row.c >= bounds.last()
                    ? 0
                    : bounds.headSet(row.c, true).size() + 1;
            sizes.set(position, sizes.get(position) + 1);
        }
        assertThat(sql("SHOW PARTITIONS model LEVEL " + (levelOfRanges.ordinal() + 1)).stream()
                        .map(partition -> partition.get(1))
                        .toList())
                .as("after %s", log)
                .isEqualTo(sizes);
    }

    /** Upkeep may apply marks meanwhile. */
    private void checkDeltas() {
        stepsWithMarks += TableFiles.markedRows("model") > 0 ? 1 : 0;
        Running.until(() -> TableFiles.rowsInDeltas(export()) == TableFiles.markedRows("model"));
    }

    private void checkSummary() {
        // A file with marks is read instead of its summary.
        boolean isAllSummarized = TableFiles.markedRows("model") == 0;
        try (Reply reply =
                TestWarehouse.shared().execute(Request.of("SELECT key, sum(peer) FROM model GROUP BY key"))) {
            assertThat(Streams.stream(reply.rows()).collect(Collectors.toMap(row -> row.get(0), row -> row.get(1))))
                    .as("after %s", log)
                    .isEqualTo(rows.stream()
                            .collect(Collectors.groupingBy(Record::key, Collectors.summingLong(Record::peer))));
            if (isAllSummarized) {
                assertThat(reply.stats().summaries()).as("after %s", log).containsExactly("default.model_keys");
            }
        }
    }

    private void compare(String condition, Predicate<Record> matches, String route) {
        Request request = Request.of("SELECT key, peer, extra, c, at FROM model WHERE " + condition)
                .withSettings(Map.of(
                        "carbide.result_cache", "false", "carbide.route", route.equals("spark") ? route : "auto"));
        try (Reply reply = TestWarehouse.shared().execute(request)) {
            assertThat(Lists.newArrayList(reply.rows()))
                    .as("%s after %s", condition, log)
                    .containsExactlyInAnyOrderElementsOf(
                            rows.stream().filter(matches).map(Record::values).toList());
            assertThat(reply.stats().route()).isEqualTo(route);
        }
    }

    private List<Record> newRows(Supplier<Integer> c) {
        return newRows(1 + random.nextInt(12), c);
    }

    private List<Record> newRows(int count, Supplier<Integer> c) {
        return Stream.generate(
                        () -> new Record(random.nextInt(KEYS), random.nextInt(50), random.nextInt(9), c.get(), null))
                .limit(count)
                .toList();
    }

    private void write(String statement, List<Record> added, int columns) {
        run(statement + " " + valuesOf(added, columns));
        rows.addAll(added);
    }

    private static String valuesOf(List<Record> added, int columns) {
        return added.stream()
                .map(row -> row.values().subList(0, columns).stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "VALUES ", ""));
    }

    private void insert() {
        write(
                "INSERT INTO model (key, peer, extra, c)",
                newRows(() -> random.nextInt(10) == 0 ? null : random.nextInt(100)),
                4);
    }

    private void insertWithDefaults() {
        List<String> values = new ArrayList<>();
        for (Record row : newRows(() -> random.nextInt(100))) {
            boolean isDefault = random.nextBoolean();
            values.add("(%d, %d, %s, %d)".formatted(row.key, row.peer, isDefault ? "DEFAULT" : row.extra, row.c));
            rows.add(isDefault ? row.withExtra(defaultExtra) : row);
        }
        run("INSERT INTO model (key, peer, extra, c) VALUES " + String.join(", ", values));
    }

    /** The columns come in any order, and the one with a default may be left out. */
    private void insertByName() {
        List<String> names = new ArrayList<>(List.of("key", "peer", "extra", "c"));
        Collections.shuffle(names, random);
        boolean leavesOut = random.nextBoolean() && names.remove("extra");
        List<Record> added = newRows(() -> random.nextInt(100));
        run("INSERT INTO model BY NAME SELECT %s FROM %s AS v (key, peer, extra, c)"
                .formatted(String.join(", ", names), valuesOf(added, 4)));
        added.forEach(row -> rows.add(leavesOut ? row.withExtra(defaultExtra) : row));
    }

    private void changeDefault() {
        defaultExtra = random.nextInt(4) == 0 ? null : random.nextInt(KEYS);
        run("ALTER TABLE model ALTER COLUMN extra "
                + (defaultExtra == null ? "DROP DEFAULT" : "SET DEFAULT " + defaultExtra));
        int key = random.nextInt(KEYS);
        run("UPDATE model SET extra = DEFAULT WHERE key = " + key);
        rows.replaceAll(row -> row.key == key ? row.withExtra(defaultExtra) : row);
    }

    private void overwrite() {
        Integer c = rows.isEmpty() ? null : rows.get(random.nextInt(rows.size())).c;
        rows.removeIf(row -> Objects.equals(row.c, c));
        write("INSERT OVERWRITE model PARTITION (c = " + c + ") (key, peer, extra)", newRows(() -> c), 3);
    }

    private void update() {
        int key = random.nextInt(KEYS);
        run("UPDATE model SET c = (c + 37) % 100, key = (key + 1) % " + KEYS + ", peer = 49 - peer WHERE key = " + key);
        rows.replaceAll(row -> row.key != key
                ? row
                : new Record(
                        (key + 1) % KEYS, 49 - row.peer, row.extra, row.c == null ? null : (row.c + 37) % 100, row.at));
    }

    private void delete() {
        int low = random.nextInt(100);
        run("DELETE FROM model WHERE c >= " + low + " AND peer < 15");
        rows.removeIf(row -> row.c != null && row.c >= low && row.peer < 15);
    }

    /** So few rows that their files are only marked, and a second time too. */
    private void changeFew() {
        int peer = random.nextInt(50);
        run("DELETE FROM model WHERE peer = " + peer);
        rows.removeIf(row -> row.peer == peer);
        remember();
        int other = random.nextInt(50);
        run("UPDATE model SET extra = 0 WHERE peer = " + other);
        rows.replaceAll(row -> row.peer == other ? row.withExtra(0) : row);
    }

    /** The source has each pair of key and peer once, and the table any number of times. */
    private void merge() {
        Map<List<Integer>, Record> source = new LinkedHashMap<>();
        newRows(30, () -> random.nextInt(10) == 0 ? null : random.nextInt(100))
                .forEach(row -> source.put(List.of(row.key, row.peer), row));
        int unwanted = random.nextBoolean() ? random.nextInt(50) : -1;
        run("MERGE INTO model t USING (SELECT *, NULL AS at FROM " + valuesOf(List.copyOf(source.values()), 4)
                + " AS v (key, peer, extra, c)) s ON t.key = s.key AND t.peer = s.peer"
                + " WHEN MATCHED AND s.extra < 2 THEN DELETE WHEN MATCHED AND s.extra < 7 THEN UPDATE SET *"
                + " WHEN NOT MATCHED AND s.extra > 0 THEN INSERT *"
                + (unwanted < 0 ? "" : " WHEN NOT MATCHED BY SOURCE AND t.peer = " + unwanted + " THEN DELETE"));
        List<Record> before = List.copyOf(rows);
        rows.clear();
        for (Record row : before) {
            Record change = source.get(List.of(row.key, row.peer));
            if (change == null ? row.peer != unwanted : change.extra >= 7) {
                rows.add(row);
            } else if (change != null && change.extra >= 2) {
                rows.add(change);
            }
        }
        before.forEach(row -> source.remove(List.of(row.key, row.peer)));
        source.values().stream().filter(row -> row.extra > 0).forEach(rows::add);
    }

    private void add() {
        int bound = bounds.last() + 2 + random.nextInt(12);
        run("ALTER TABLE model ADD %s ('%d')".formatted(levelOfRanges.keyword(), bound));
        bounds.add(bound);
    }

    /** The ranges of c go above or below some scheme on the key, at times by way of no partitions at all. */
    private void repartition() {
        if (random.nextInt(3) == 0) {
            run("ALTER TABLE model REPARTITION BY ()");
            compare("true", row -> true, "spark");
        }
        levelOfRanges = Level.values()[random.nextInt(2)];
        Level other = Level.values()[1 - levelOfRanges.ordinal()];
        Map<String, String> properties = new TreeMap<>(Map.of(
                levelOfRanges.property("PARTITION_TYPE"),
                "RANGE",
                levelOfRanges.property("RANGE_INFO"),
                Joiner.on(", ").join(bounds)));
        List.of(
                        Map.of("PARTITION_TYPE", "HASH", "NUM_PARTITIONS", "2"),
                        Map.of("PARTITION_TYPE", "LIST", "LIST_INFO", "(1, 2, 5)"),
                        Map.of("PARTITION_INTERVAL", "4"))
                .get(random.nextInt(3))
                .forEach((key, value) -> properties.put(other.property(key), value));
        run("ALTER TABLE model REPARTITION BY (%s) TBLPROPERTIES ('%s')"
                .formatted(
                        other == Level.FIRST ? "key, c" : "c, key",
                        Joiner.on("', '").withKeyValueSeparator("'='").join(properties)));
    }

    private void split() {
        int at = random.nextInt(bounds.last());
        if (!bounds.contains(at)) {
            run("ALTER TABLE model SPLIT %s FOR ('%d') INTO ('%2$d', '%3$d')"
                    .formatted(levelOfRanges.keyword(), at, bounds.higher(at)));
            bounds.add(at);
        }
    }

    private void drop() {
        if (bounds.size() > 2) {
            int high = List.copyOf(bounds).get(random.nextInt(bounds.size()));
            int low = Objects.requireNonNullElse(bounds.lower(high), Integer.MIN_VALUE);
            boolean withData = random.nextBoolean();
            run("ALTER TABLE model DROP %s FOR ('%d')%s"
                    .formatted(levelOfRanges.keyword(), high - 1, withData ? " WITH DATA" : ""));
            rows.removeIf(row -> withData && row.c != null && row.c >= low && row.c < high);
            bounds.remove(high);
        }
    }

    private void growColumns() {
        new GrowingColumns(random, this::run, () -> Lists.transform(rows, Record::key))
                .runAmong(List.of(
                        this::delete, this::split, this::reorder, () -> run("ALTER TABLE model COMPACT 'major'")));
    }

    private void replaceColumn() {
        run("ALTER TABLE model DROP COLUMNS (extra)");
        defaultExtra = random.nextBoolean() ? null : random.nextInt(KEYS);
        run("ALTER TABLE model ADD COLUMNS (extra INT"
                + (defaultExtra == null ? ")" : " DEFAULT " + defaultExtra + ")"));
        rows.replaceAll(row -> row.withExtra(defaultExtra));
    }

    /** A column with a text index comes, lives through another step, finds and deletes rows, and goes. */
    private void search() {
        run("ALTER TABLE model ADD COLUMNS (note STRING)");
        List<String> statements = Arrays.asList(
                "CREATE INDEX words ON model (note) AS 'text'",
                "UPDATE model SET note = concat('Key<', key, '>对方', peer, '号')");
        Collections.shuffle(statements, random);
        statements.forEach(this::run);
        List<Runnable> others =
                List.of(this::delete, this::split, this::drop, () -> run("ALTER TABLE model COMPACT 'major'"));
        others.get(random.nextInt(others.size())).run();
        int key = random.nextInt(KEYS);
        int peer = random.nextInt(50);
        run("DELETE FROM model WHERE note LIKE '%方" + peer + "号%'");
        rows.removeIf(row -> row.peer == peer);
        compare("note ILIKE '%KEY<" + key + ">%'", row -> row.key == key, "lookup");
        compare("note RLIKE '方(" + peer + "号|" + key + "号)'", row -> row.peer == key, "spark");
        run("DROP INDEX words ON model");
        run("ALTER TABLE model DROP COLUMNS (note)");
    }

    /** A restore or a replacement may have made the column plain again. */
    private void widen() {
        run("ALTER TABLE model " + (random.nextBoolean() ? "ALTER COLUMN at TYPE" : "CHANGE at at") + " TIMESTAMP(6)");
        precision = ChronoUnit.MICROS;
        remember();
        stamp();
    }

    /** Gives half of the rows times on either side of 1970, several to a millisecond, and looks for some. */
    private void stamp() {
        int parity = random.nextInt(2);
        int first = -random.nextInt(9000);
        LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
        run("UPDATE model SET at = timestamp_micros(%d + 301 * peer) WHERE key %% 2 = %d".formatted(first, parity));
        rows.replaceAll(row -> row.key % 2 != parity
                ? row
                : row.withTime(
                        epoch.plus(first + 301 * row.peer, ChronoUnit.MICROS).truncatedTo(precision)));
        LocalDateTime bound = epoch.plus(first + 301 * random.nextInt(50), ChronoUnit.MICROS);
        compare("at >= TIMESTAMP '" + bound + "'", row -> row.at != null && !row.at.isBefore(bound), "spark");
        assertThat(TestWarehouse.value("SELECT min(at) FROM model"))
                .as("after %s", log)
                .isEqualTo(rows.stream()
                        .map(Record::at)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null));
    }
}
