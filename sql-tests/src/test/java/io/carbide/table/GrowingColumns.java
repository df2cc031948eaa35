package io.carbide.table;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.carbide.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A step of the {@link ModelTest}: the table gets a struct and a string for a while, and they change as a feed's would, in a random
 * order and among other steps. All rows of one key have the same values in them.
 */
final class GrowingColumns {
    private static final int LONG = 40_000;

    /** @param length of the string, or null */
    private record Values(Map<String, Integer> detail, Integer length) {}

    private final Random random;
    private final Consumer<String> run;
    private final Supplier<List<Integer>> keys;
    private final List<String> fields = new ArrayList<>(List.of("f0"));
    private final Map<Integer, Values> written = new HashMap<>();
    private boolean isLong;
    private boolean isNullable;

    /** @param keys that of each row in the table */
    GrowingColumns(Random random, Consumer<String> run, Supplier<List<Integer>> keys) {
        this.random = random;
        this.run = run;
        this.keys = keys;
    }

    /** @param others steps that add no row and change no key */
    void runAmong(List<Runnable> others) {
        alter("ADD COLUMNS IF NOT EXISTS (key INT, detail STRUCT<f0: INT>, note STRING NOT NULL DEFAULT 'n')");
        List<Runnable> steps =
                new ArrayList<>(List.of(this::addField, this::addField, this::lengthen, this::allowNulls));
        steps.add(others.get(random.nextInt(others.size())));
        Collections.shuffle(steps, random);
        Map<Object, List<List<Object>>> versions = new HashMap<>();
        for (Runnable step : steps) {
            write();
            step.run();
            assertRows("", expected());
            versions.put(TestWarehouse.value("SHOW VERSIONS FOR TABLE model"), expected());
        }
        Object earlier = Iterables.get(versions.keySet(), random.nextInt(versions.size()));
        assertRows("VERSION AS OF " + earlier, versions.get(earlier));
        alter("DROP COLUMNS IF EXISTS (detail, note, never)");
    }

    private void alter(String change) {
        run.accept("ALTER TABLE " + (random.nextBoolean() ? "IF EXISTS" : "") + " model " + change);
    }

    private void addField() {
        String name = "f" + fields.size();
        int at = random.nextInt(fields.size() + 1);
        alter("ADD COLUMN IF NOT EXISTS detail." + name + " INT" + (random.nextBoolean() ? " COMMENT 'new'" : "")
                + (at == 0 ? " FIRST" : " AFTER " + fields.get(at - 1)));
        fields.add(at, name);
    }

    private void lengthen() {
        alter(
                random.nextBoolean()
                        ? "SET TBLPROPERTIES ('LONG_STRING_COLUMNS'='note')"
                        : "ALTER COLUMN IF EXISTS note TYPE VARCHAR(50000)");
        isLong = true;
    }

    private void allowNulls() {
        alter("ALTER COLUMN note DROP NOT NULL");
        isNullable = true;
    }

    /** What the columns do not allow yet is refused, and then a plain value is written. */
    private void write() {
        if (keys.get().isEmpty()) {
            return;
        }
        int key = keys.get().get(random.nextInt(keys.get().size()));
        Map<String, Integer> detail = Maps.toMap(fields, field -> random.nextInt(100));
        Values values = new Values(detail, random.nextBoolean() ? null : LONG);
        if (values.length == null ? !isNullable : !isLong) {
            String refused = update(key, values);
            assertThatThrownBy(() -> sql(refused)).hasMessageContaining("Column note");
            values = new Values(detail, random.nextInt(9));
        }
        run.accept(update(key, values));
        written.put(key, values);
    }

    private static String update(int key, Values values) {
        return "UPDATE model SET detail = named_struct(%s), note = repeat('n', CAST(%s AS INT)) WHERE key = %d"
                .formatted(
                        values.detail.entrySet().stream()
                                .map(field -> "'" + field.getKey() + "', " + field.getValue())
                                .collect(Collectors.joining(", ")),
                        values.length,
                        key);
    }

    private List<List<Object>> expected() {
        return keys.get().stream()
                .map(key -> {
                    Values values = written.get(key);
                    return values == null
                            ? Arrays.<Object>asList(key, null, 1)
                            : Arrays.<Object>asList(
                                    key,
                                    Lists.transform(fields, values.detail::get).toString(),
                                    values.length);
                })
                .toList();
    }

    private static void assertRows(String asOf, List<List<Object>> expected) {
        List<List<Object>> rows = sql("SELECT key, detail, length(note) FROM model " + asOf).stream()
                .map(row -> Arrays.asList(row.get(0), Objects.toString(row.get(1), null), row.get(2)))
                .toList();
        assertThat(rows).containsExactlyInAnyOrderElementsOf(expected);
    }
}
