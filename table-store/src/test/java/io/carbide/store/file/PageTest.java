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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Values that CarbonData's encoders put into each layout of page come back as they were written. */
class PageTest {
    private static final int ROWS = 2500;

    private record Case(String name, DataType type, Class<? extends Page> layout, IntFunction<Object> value) {
        IntFunction<Object> withNulls() {
            return row -> row / 40 % 7 == 3 ? null : value.apply(row);
        }
    }

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> everyLayoutGivesBackItsValues() {
        List<Case> cases = new ArrayList<>();
        for (long span : List.of(100L, 30_000L, 8_000_000L, 2_000_000_000L, Long.MAX_VALUE)) {
            cases.add(new Case("around 0 by " + span, DataTypes.LongType, Page.Numbers.class, row -> mix(row) % span));
            cases.add(new Case(
                    "below the largest by " + span,
                    DataTypes.LongType,
                    Page.Numbers.class,
                    row -> Long.MAX_VALUE - Math.abs(mix(row) % span)));
            cases.add(new Case(
                    "above the smallest by " + span,
                    DataTypes.LongType,
                    Page.Numbers.class,
                    row -> Long.MIN_VALUE + Math.abs(mix(row) % span)));
            cases.add(new Case("integers within " + span, DataTypes.IntegerType, Page.Numbers.class, row ->
                    (int) (1_000_000_000 + mix(row) % span)));
            cases.add(new Case(
                    "decimals within " + span,
                    new DecimalType(18, 3),
                    Page.Numbers.class,
                    row -> Decimal.apply((500_000_000_000L + mix(row) % span) % 1_000_000_000_000_000_000L, 18, 3)));
            cases.add(new Case(
                    "money within " + span,
                    new DecimalType(9, 2),
                    Page.Numbers.class,
                    row -> Decimal.apply(mix(row) % span % 1_000_000_000, 9, 2)));
        }
        cases.addAll(List.of(
                new Case("shorts", DataTypes.ShortType, Page.Numbers.class, row -> (short) mix(row)),
                new Case(
                        "times",
                        DataTypes.TimestampType,
                        Page.Numbers.class,
                        row -> 1000 * (1_700_000_000_000L + mix(row) % 86_400_000)),
                new Case("dates", DataTypes.DateType, Page.Codes.class, row -> (int) (mix(row) % 700_000)),
                new Case("runs of dates", DataTypes.DateType, Page.Codes.class, row -> row / 300 - 2),
                new Case(
                        "words",
                        DataTypes.StringType,
                        Page.Codes.class,
                        row -> UTF8String.fromString("é".repeat(row % 5))),
                new Case(
                        "runs of words",
                        DataTypes.StringType,
                        Page.Codes.class,
                        row -> UTF8String.fromString("w" + row / 300)),
                new Case(
                        "texts",
                        DataTypes.StringType,
                        Page.Texts.class,
                        row -> UTF8String.fromString("x".repeat(row % 400) + row)),
                new Case("flags", DataTypes.BooleanType, Page.Other.class, row -> row % 3 == 0),
                new Case("true flags", DataTypes.BooleanType, Page.Other.class, row -> true),
                new Case("false flags", DataTypes.BooleanType, Page.Other.class, row -> false),
                new Case(
                        "wide decimals",
                        new DecimalType(30, 2),
                        Page.Other.class,
                        row -> Decimal.apply(BigDecimal.valueOf(mix(row), 2).abs())),
                new Case("doubles", DataTypes.DoubleType, Page.Other.class, row -> mix(row) / 7.0)));
        return cases.stream()
                .flatMap(each -> Stream.of(
                        DynamicTest.dynamicTest(each.name(), () -> check(each, false, each.value())),
                        DynamicTest.dynamicTest(
                                each.name() + ", as a sort column", () -> check(each, true, each.value())),
                        DynamicTest.dynamicTest(
                                each.name() + ", with NULLs", () -> check(each, false, each.withNulls())),
                        DynamicTest.dynamicTest(
                                each.name() + ", as a sort column with NULLs",
                                () -> check(each, true, each.withNulls()))));
    }

    private static long mix(int row) {
        return new SplittableRandom(row).nextLong();
    }

    private void check(Case tested, boolean isSortColumn, IntFunction<Object> value) throws IOException {
        Column number = Column.of(1, "number", DataTypes.IntegerType);
        Column column = Column.of(2, "tested", tested.type());
        TableDefinition table = TableDefinition.of(new TableName("default", "t"), List.of(number, column))
                .withLayout(new Layout(isSortColumn ? List.of(2) : List.of(), List.of(), 0));
        DataFile file;
        try (DataFileWriter writer = new DataFileWriter(
                table,
                List.of(),
                new Destination(new TableFolder(Location.of(Files.createTempDirectory(folder, "t"))), 0, 1),
                0,
                0,
                0)) {
            for (int row = 0; row < ROWS; row++) {
                writer.write(Expressions.row(row, value.apply(row)));
            }
            file = writer.finish();
        }
        assertThat(IndexFromFooter.of(file)).isEqualTo(file.indexPath().read());
        assertThat(IndexFromFooter.verified(file, file.indexPath().read()).rows())
                .isEqualTo(ROWS);
        FileCache cache = FileCache.standalone();
        try (Location.Reader reader = file.path().open()) {
            FileIndex index = FileIndex.of(file, cache);
            assertThat(new ColumnChunk(reader, index, 0, index.positionOf(2)).layoutOf(0))
                    .isInstanceOf(tested.layout());
        }
        // All rows; part of a page; and across the end of one.
        for (int[] span : new int[][] {{0, ROWS}, {310, 311}, {1000, 1100}}) {
            Constraint constraint =
                    new Constraint.Within(1, ValueSet.range(new Key.Whole(span[0]), new Key.Whole(span[1])));
            ReadRequest request = ReadRequest.of(table, List.of(column), constraint, cache);
            List<FilePart> parts = FilePart.matching(List.of(file), constraint, cache);
            List<Object> expected =
                    IntStream.range(span[0], span[1]).mapToObj(value).toList();
            assertThat(valuesOf(BatchReader.forScan(request, parts), tested.type()))
                    .isEqualTo(expected);
            assertThat(valuesOf(BatchReader.forReport(request, parts), tested.type()))
                    .isEqualTo(expected);
            // From the file, and then packed.
            for (int read = 0; read < 2; read++) {
                assertThat(valuesOf(BatchReader.forLookup(request, parts, ROWS), tested.type()))
                        .isEqualTo(expected);
            }
        }
        checkBounds(
                new FileBounds(file, cache),
                column,
                IntStream.range(0, ROWS).mapToObj(value).toList());
    }

    private static List<Object> valuesOf(BatchReader batches, DataType type) {
        List<Object> found = new ArrayList<>();
        try (batches) {
            batches.forEachRemaining(batch -> batch.rowIterator()
                    .forEachRemaining(
                            row -> found.add(row.isNullAt(0) ? null : InternalRow.copyValue(row.get(0, type)))));
        }
        return found;
    }

    /** Reports take these for answers. */
    private static void checkBounds(FileBounds bounds, Column column, List<Object> values) {
        if (values.stream().anyMatch(Objects::isNull)) {
            assertThat(bounds.mayHoldNull(column.id())).isTrue();
            return;
        }
        List<Key> keys = values.stream().map(column.domain()::keyOf).sorted().toList();
        Optional<MinMax> exact = bounds.exactly(column);
        if (exact.isPresent()
                || !List.of(DataTypes.DoubleType, DataTypes.StringType).contains(column.type())) {
            assertThat(exact).contains(new MinMax(keys.get(0), keys.get(keys.size() - 1)));
        }
    }
}
