package io.carbide.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.state.storage.Location;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Layout;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Key filters, packed pages and the search in them, against a pass over the values that were written. */
class KeyLookupTest {
    private static final int KEYS = 6000;
    private static final long LARGE_HEAP = 1L << 30;
    private static final Column NUMBER = Column.of(1, "number", DataTypes.IntegerType);
    private static final List<Double> ODD_DOUBLES = List.of(
            -0.0, Double.NaN, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.MIN_VALUE, -Double.NaN);

    private record Case(String name, DataType type, IntFunction<Object> value) {}

    /** A file that is sorted by its second column. The first has the rows' numbers. */
    private record Written(TableDefinition table, DataFile file, List<Key> keys) {
        boolean mayHold(ValueSet values, FileCache cache) {
            return !new SoughtKeys(table, new Constraint.Within(2, values), cache)
                    .filesAmong(new SoughtKeys.Candidates(List.of(file)))
                    .isEmpty();
        }

        List<Integer> lookUp(ValueSet values, FileCache cache) {
            Constraint constraint = new Constraint.Within(2, values);
            SoughtKeys sought = new SoughtKeys(table, constraint, cache);
            List<DataFile> files = sought.filesAmong(new SoughtKeys.Candidates(List.of(file)));
            List<Integer> found = new ArrayList<>();
            Column column = table.column(2);
            try (BatchReader batches = BatchReader.forLookup(
                            ReadRequest.of(table, List.of(NUMBER, column), constraint, cache),
                            FilePart.matching(files, constraint, cache),
                            Long.MAX_VALUE)
                    .onMiss(sought::missedIn)) {
                batches.forEachRemaining(batch -> batch.rowIterator().forEachRemaining(row -> {
                    found.add(row.getInt(0));
                    assertThat(row.isNullAt(1) ? null : column.domain().keyOf(row.get(1, column.type())))
                            .isEqualTo(keys.get(row.getInt(0)));
                }));
            }
            return found;
        }

        void check(ValueSet values, FileCache cache) {
            assertThat(lookUp(values, cache))
                    .as("%s", values)
                    .isEqualTo(IntStream.range(0, keys.size())
                            .filter(row -> keys.get(row) == null ? values.hasNull() : values.contains(keys.get(row)))
                            .boxed()
                            .toList());
        }
    }

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> noRowIsLostAndMostMissesAreSpared() {
        return Stream.of(
                        new Case("longs", DataTypes.LongType, n -> new SplittableRandom(n).nextLong()),
                        new Case("shorts", DataTypes.ShortType, n -> (short) (n - 3000)),
                        new Case("dates", DataTypes.DateType, n -> n - 3000),
                        new Case("times", DataTypes.TimestampType, n -> (n - 3000) * 7_000_000L),
                        new Case("doubles", DataTypes.DoubleType, n -> n < 7 ? ODD_DOUBLES.get(n) : (n - 3000) / 8.0),
                        new Case("money", new DecimalType(9, 2), n -> Decimal.apply(n * 5L - 9000, 9, 2)),
                        new Case("wide", new DecimalType(30, 2), n -> Decimal.apply(BigDecimal.valueOf(n - 99L, -19))),
                        new Case("digits", DataTypes.StringType, n -> UTF8String.fromString("861" + n * 37)),
                        new Case(
                                "texts",
                                DataTypes.StringType,
                                n -> UTF8String.fromString(
                                        n == 0
                                                ? ""
                                                : Integer.toString(n / 3, 36)
                                                        + List.of("", " ", "é\0")
                                                                .get(n % 3))),
                        new Case(
                                "long texts", DataTypes.StringType, n -> UTF8String.fromString(n + "x".repeat(n % 90))))
                .map(each -> DynamicTest.dynamicTest(each.name(), () -> check(each)));
    }

    private void check(Case tested) throws IOException {
        // Every third key is there, up to three times.
        Written written = write(
                tested.type(),
                Stream.concat(
                        Stream.of(null, null),
                        IntStream.range(0, KEYS)
                                .filter(n -> n % 3 == 0 || n < 2)
                                .flatMap(n -> IntStream.generate(() -> n).limit(1 + n % 7 % 3))
                                .mapToObj(tested.value())));
        IntFunction<Key> keyOf =
                n -> written.table().domainOf(2).keyOf(tested.value().apply(n));
        // The second is too small for the pages, and the third for the filter too.
        for (long heap : List.of(LARGE_HEAP, 500_000L, 100_000L)) {
            FileCache cache = FileCache.standalone(heap);
            SplittableRandom random = new SplittableRandom(heap);
            for (int round = 0; round < 40; round++) {
                Key one = keyOf.apply(random.nextInt(KEYS));
                Key other = keyOf.apply(random.nextInt(KEYS));
                written.check(ValueSet.of(one), cache);
                written.check(ValueSet.ofKeys(List.of(one, other, keyOf.apply(round % 8))), cache);
                if (round % 10 == 9) {
                    written.check(ValueSet.of(other).withNull(), cache);
                    written.check(ValueSet.range(one, other), cache);
                    written.check(ValueSet.of(one).complement(), cache);
                }
            }
            assertThat(written.keys().stream().filter(Objects::nonNull))
                    .allMatch(key -> written.mayHold(ValueSet.of(key), cache));
            long passed = IntStream.range(0, KEYS / 3)
                    .filter(n -> written.mayHold(ValueSet.of(keyOf.apply(3 * n + 2)), cache))
                    .count();
            assertThat(passed).isBetween(heap > 100_000 ? 0L : KEYS / 3, heap > 100_000 ? KEYS / 60L : KEYS / 3);
        }
    }

    @Test
    void aFilterIsBuiltOnlyAfterMissesAndGoesWithItsFile() throws IOException {
        Written written = evenNumbers();
        FileCache cache = FileCache.standalone(LARGE_HEAP);
        IntStream.range(0, 50).forEach(n -> written.check(only(2 * n), cache));
        IntStream.range(0, 7).forEach(n -> written.check(only(1), cache));
        assertThat(written.mayHold(only(1), cache)).isTrue();
        written.check(only(1), cache);

        SoughtKeys sought = new SoughtKeys(written.table(), new Constraint.Within(2, only(1)), cache);
        SoughtKeys.Candidates held = new SoughtKeys.Candidates(List.of(written.file()));
        assertThat(sought.filesAmong(held)).isEmpty();
        cache.forget(List.of(written.file()));
        assertThat(sought.filesAmong(held)).hasSize(1);
    }

    @Test
    void damageToAnotherPageFailsNoLookupAndLeavesNoFilter() throws IOException {
        Written written = evenNumbers();
        FileCache cache = FileCache.standalone(LARGE_HEAP);
        written.check(only(1), cache);
        Path path = Path.of(written.file().path().toString());
        Files.write(path, new byte[(int) Files.size(path)]);

        IntStream.range(0, 20).forEach(n -> written.check(only(1), cache));
        assertThat(written.mayHold(only(2 * KEYS - 2), cache)).isTrue();
    }

    @Test
    void aFileOfSeveralBlockletsIsLeftOutOnlyOnceAllAreInItsFilter() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        IntFunction<Object> text = n -> UTF8String.fromString("%05d".formatted(n)
                + random.ints(2000, 33, 127)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append));
        Written written = write(DataTypes.StringType, IntStream.range(0, KEYS).mapToObj(text));
        FileCache cache = FileCache.standalone(LARGE_HEAP);
        int blocklets = FileIndex.of(written.file(), cache).blockletCount();
        assertThat(blocklets).isGreaterThan(1);
        ValueSet absent = ValueSet.of(written.keys().get(5).next());
        for (int miss = 0; miss < 7 + blocklets; miss++) {
            written.check(absent, cache);
            assertThat(written.keys()).allMatch(key -> written.mayHold(ValueSet.of(key), cache));
        }
        assertThat(written.mayHold(absent, cache)).isFalse();
    }

    private static ValueSet only(long key) {
        return ValueSet.of(new Key.Whole(key));
    }

    private Written evenNumbers() throws IOException {
        return write(DataTypes.IntegerType, IntStream.range(0, KEYS).mapToObj(n -> 2 * n));
    }

    private Written write(DataType type, Stream<Object> values) throws IOException {
        Column column = Column.of(2, "tested", type);
        TableDefinition table = TableDefinition.of(new TableName("default", "t"), List.of(NUMBER, column))
                .withLayout(new Layout(List.of(2), List.of(), 0));
        List<Object> sorted = values.sorted(Comparator.nullsFirst(Comparator.comparing(column.domain()::keyOf)))
                .toList();
        TableFolder target = new TableFolder(Location.of(Files.createTempDirectory(folder, "t")));
        try (DataFileWriter writer = new DataFileWriter(table, List.of(), new Destination(target, 0, 1), 0, 0, 0)) {
            for (int row = 0; row < sorted.size(); row++) {
                writer.write(Expressions.row(row, sorted.get(row)));
            }
            return new Written(
                    table,
                    writer.finish(),
                    sorted.stream()
                            .map(value -> value == null ? null : column.domain().keyOf(value))
                            .toList());
        }
    }
}
