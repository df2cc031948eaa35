package io.carbide.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.router.Request;
import io.carbide.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random writes and added columns, on a table with Hive-style partitions and on a Parquet table of the same DDL. */
@Tag("random")
class HiveStyleWritesTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int STEPS = Integer.getInteger("steps", 8);
    private static final String MODE = "spark.sql.sources.partitionOverwriteMode";
    private static final List<String> PARTITIONS = List.of("day", "region");

    private final List<String> columns = new ArrayList<>(List.of("id"));
    private final List<String> history = new ArrayList<>();
    private Random random;
    private String table;

    /** Unless its DDL comes from Hive, the table has its columns in another order than Parquet, as older tables have. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothHoldTheSameRows(boolean hasDdlFromHive) {
        random = new Random(2 * SEED + (hasDdlFromHive ? 1 : 0));
        table = "hive_style_" + hasDdlFromHive;
        Function<String, Request> ddl = hasDdlFromHive ? HiveStyleWritesTest::fromHive : Request::of;
        String create = "CREATE TABLE %s (region STRING, id STRING, day STRING) USING %s PARTITIONED BY (day, region)";
        TestWarehouse.rows(ddl.apply(create.formatted(table, "carbondata")));
        TestWarehouse.rows(ddl.apply(create.formatted(table + "_parquet", "parquet")));
        onBoth(
                "INSERT INTO $t VALUES ('0', 'a', 'a'), ('1', 'a', NULL), ('2', 'b', 'a')",
                HiveStyleWritesTest::fromHive);

        for (int step = 0; step < STEPS; step++) {
            if (step % 4 == 1) {
                columns.add("added" + step);
                onBoth("ALTER TABLE $t ADD COLUMNS (added" + step + " STRING)", ddl);
            }
            write();
            String list = hasDdlFromHive ? "*" : String.join(", ", columns) + ", day, region";
            assertThat(TestWarehouse.sql("SELECT " + list + " FROM " + table))
                    .as("seed %d: %s", SEED, String.join("\n", history))
                    .containsExactlyInAnyOrderElementsOf(
                            TestWarehouse.sql("SELECT " + list + " FROM " + table + "_parquet"));
        }
    }

    private void write() {
        String mode = pick("", "", "dynamic", "static");
        boolean overwrites = random.nextInt(4) > 0;
        int fixed = random.nextInt(2) == 0 ? 0 : 1 + random.nextInt(2);
        List<String> clause = new ArrayList<>(PARTITIONS);
        for (int i = 0; i < fixed; i++) {
            clause.set(i, clause.get(i) + " = " + partitionValue());
        }
        Collections.shuffle(clause, random);
        String head = (overwrites ? "INSERT OVERWRITE TABLE $t" : "INSERT INTO $t")
                + (fixed > 0 || random.nextBoolean() ? " PARTITION (" + String.join(", ", clause) + ")" : "");
        List<String> targets = new ArrayList<>(columns);
        targets.addAll(PARTITIONS.subList(fixed, 2));
        // Spark cannot empty a table that it is reading.
        boolean mayReadItself = fixed == 0 && !(overwrites && mode.equals("static"));
        onBoth(
                head + " " + source(targets, mayReadItself),
                sql -> mode.isEmpty() ? fromHive(sql) : Request.of(sql).withSettings(Map.of(MODE, mode)));
    }

    private String source(List<String> targets, boolean mayReadItself) {
        String form = pick("position", "position", "list", "name", mayReadItself ? "itself" : "position");
        if (form.equals("itself")) {
            return "SELECT * FROM $t WHERE region = 'a'";
        }
        if (!form.equals("position")) {
            Collections.shuffle(targets, random);
            targets.removeIf(column -> column.startsWith("added") && random.nextBoolean());
        }
        String names = "(" + String.join(", ", targets) + ")";
        String rows = Stream.generate(() -> targets.stream()
                        .map(column -> PARTITIONS.contains(column) ? partitionValue() : "'" + random.nextInt(999) + "'")
                        .collect(Collectors.joining(", ", "(", ")")))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining(", ", "SELECT * FROM VALUES ", form.equals("name") ? " v " + names : ""));
        return (form.equals("list") ? names + " " : form.equals("name") ? "BY NAME " : "")
                + rows
                + (random.nextInt(6) == 0 ? " WHERE false" : "");
    }

    private String partitionValue() {
        return pick("'a'", "'a'", "'b'", "NULL");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void onBoth(String sql, Function<String, Request> sender) {
        history.add(sql + " " + sender.apply(sql).settings());
        TestWarehouse.rows(sender.apply(sql.replace("$t", table + "_parquet")));
        TestWarehouse.rows(sender.apply(sql.replace("$t", table)));
    }

    private static Request fromHive(String sql) {
        return Request.of(sql).withOriginal(sql, SqlDialect.HIVE);
    }
}
