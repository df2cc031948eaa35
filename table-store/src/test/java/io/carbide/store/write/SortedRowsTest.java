package io.carbide.store.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterators;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sort and the shuffle of a write, against a stable sort by Spark's interpreted ordering. */
@Tag("random")
class SortedRowsTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final List<DataType> TYPES = List.of(
            DataTypes.StringType,
            DataTypes.StringType,
            DataTypes.StringType,
            DataTypes.LongType,
            DataTypes.IntegerType,
            DataTypes.ShortType,
            DataTypes.DateType,
            DataTypes.TimestampType,
            DataTypes.DoubleType,
            DataTypes.BooleanType,
            new DecimalType(12, 2),
            new DecimalType(30, 2));
    private static final List<String> LETTERS =
            List.of("0", "9", "5", "/", ":", "\0", "é", "@", "the same for a while");

    @TempDir
    static Path folder;

    private static JavaSparkContext spark;

    /** Rows of some keys, their number, and a text that is sometimes larger than a block. */
    private record Sample(long seed, List<DataType> keys, int count) implements Serializable {
        static Sample of(Random random, int mostRows) {
            return new Sample(
                    random.nextLong(),
                    random.ints(1 + random.nextInt(3), 0, TYPES.size())
                            .mapToObj(TYPES::get)
                            .toList(),
                    random.nextInt(mostRows));
        }

        int fields() {
            return keys.size() + 2;
        }

        List<BoundReference> columns() {
            return IntStream.range(0, keys.size())
                    .mapToObj(at -> new BoundReference(at, keys.get(at), true))
                    .toList();
        }

        List<InternalRow> rows() {
            Random random = new Random(seed);
            List<List<Object>> choices =
                    keys.stream().map(type -> choicesOf(type, random)).toList();
            UnsafeProjection compact = UnsafeProjection.create(
                    Stream.concat(keys.stream(), Stream.of(DataTypes.IntegerType, DataTypes.StringType))
                            .toArray(DataType[]::new));
            List<InternalRow> rows = new ArrayList<>();
            for (int number = 0; number < count; number++) {
                List<Object> values = new ArrayList<>();
                choices.forEach(each -> values.add(each.get(random.nextInt(each.size()))));
                values.add(number);
                values.add(UTF8String.fromString("x".repeat(random.nextInt(random.nextInt(500) == 0 ? 200_000 : 30))));
                rows.add(compact.apply(Expressions.row(values.toArray())).copy());
            }
            return rows;
        }

        List<InternalRow> sorted() {
            return rows().stream()
                    .sorted(new InterpretedOrdering(FileOrder.ascending(
                            columns().stream().map(FileOrder::sortKey).toList())))
                    .toList();
        }
    }

    private record Outcome(List<InternalRow> rows, long spilledBytes, long heldAfterwards) implements Serializable {}

    /** Another of the task's operators, which wants all of its memory for a moment. */
    private static final class Rival extends MemoryConsumer {
        Rival() {
            super(TaskContext.get().taskMemoryManager(), MemoryMode.ON_HEAP);
        }

        void press() {
            freeMemory(acquireMemory(Runtime.getRuntime().maxMemory()));
        }

        @Override
        public long spill(long size, MemoryConsumer trigger) {
            return 0;
        }
    }

    @BeforeAll
    static void startSpark() {
        spark = new JavaSparkContext(new SparkConf(false)
                .setMaster("local[1]")
                .setAppName("sort")
                .set("spark.ui.enabled", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.local.dir", folder.toString()));
    }

    @AfterAll
    static void stopSpark() {
        spark.close();
    }

    @Test
    void sortsInMemory() {
        Random random = new Random(SEED);
        for (int round = 0; round < 150; round++) {
            Sample sample = Sample.of(random, round % 10 == 0 ? 3 : 2000);
            RowPages rows = new RowPages(sample.fields());
            sample.rows().forEach(row -> rows.add((UnsafeRow) row));
            PrefixSort.sort(
                    rows,
                    sample.columns(),
                    new InterpretedOrdering(FileOrder.ascending(
                            sample.columns().stream().map(FileOrder::sortKey).toList())),
                    () -> {});
            assertThat(IntStream.range(0, rows.count()).<InternalRow>mapToObj(at -> rows.read(rows.newRow(), at)))
                    .as("%s", sample)
                    .isEqualTo(sample.sorted());
        }
    }

    @Test
    void comparesNoPhoneNumbers() {
        Random random = new Random(SEED);
        UnsafeProjection compact = UnsafeProjection.create(new DataType[] {DataTypes.StringType});
        List<String> numbers = random.longs(3000, 0, 99_999_999_999L)
                .mapToObj(number -> "tel:+86" + number)
                .toList();
        RowPages rows = new RowPages(1);
        numbers.forEach(number -> rows.add(compact.apply(Expressions.row(UTF8String.fromString(number)))));

        PrefixSort.sort(
                rows,
                List.of(new BoundReference(0, DataTypes.StringType, true)),
                (left, right) -> {
                    throw new AssertionError("Rows were compared");
                },
                () -> {});

        assertThat(IntStream.range(0, rows.count())
                        .mapToObj(at -> rows.read(rows.newRow(), at).getString(0)))
                .isEqualTo(numbers.stream().sorted().toList());
    }

    @Test
    void givesItsMemoryUpAtAnyMomentAndLeavesNoFile() throws IOException {
        Random random = new Random(SEED);
        for (int round = 0; round < 12; round++) {
            Sample drawn = Sample.of(random, 3000);
            Sample sample = new Sample(drawn.seed(), drawn.keys(), drawn.count() + 1000);
            int whileAdding = round % 2 == 0 ? Integer.MAX_VALUE : 100 + random.nextInt(800);
            int whileReading = round % 4 < 2 ? Integer.MAX_VALUE : 1 + random.nextInt(900);

            Outcome outcome = spark.parallelize(List.of(sample), 1)
                    .map(each -> sort(each, whileAdding, whileReading))
                    .first();

            assertThat(outcome.rows()).as("%s", sample).isEqualTo(sample.sorted());
            assertThat(outcome.spilledBytes() > 0).isEqualTo(round % 4 > 0);
            assertThat(outcome.heldAfterwards()).isZero();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith("temp_local"));
        }
    }

    @Test
    void writesRunsOfAFairSizeWhileAnotherOperatorKeepsTheMemory() {
        for (long left : List.of(0L, 100_000L)) {
            long runs = spark.parallelize(List.of(left), 1)
                    .map(SortedRowsTest::runsOfFortyMegabytes)
                    .first();

            assertThat(runs).as("with %d bytes left", left).isBetween(3L, 10L);
        }
    }

    private static long runsOfFortyMegabytes(long bytesLeft) throws IOException {
        Rival rival = new Rival();
        rival.acquireMemory(Runtime.getRuntime().maxMemory());
        rival.freeMemory(bytesLeft);
        UnsafeProjection compact =
                UnsafeProjection.create(new DataType[] {DataTypes.IntegerType, DataTypes.StringType});
        UTF8String text = UTF8String.blankString(10_000);
        int count = 4000;
        Iterator<InternalRow> sorted = SortedRows.of(
                IntStream.range(0, count)
                        .<InternalRow>mapToObj(at -> compact.apply(Expressions.row(count - 1 - at, text)))
                        .iterator(),
                2,
                List.of(new BoundReference(0, DataTypes.IntegerType, true)));
        long runs;
        try (Stream<Path> files = Files.walk(folder)) {
            runs = files.filter(file -> file.getFileName().toString().startsWith("temp_local"))
                    .count();
        }
        assertThat(Iterators.transform(sorted, row -> row.getInt(0)))
                .toIterable()
                .containsExactlyElementsOf(IntStream.range(0, count).boxed().toList());
        rival.freeMemory(rival.getUsed());
        return runs;
    }

    /** The rival presses each time that so many rows have been added, or read. */
    private static Outcome sort(Sample sample, int whileAdding, int whileReading) throws IOException {
        Rival rival = new Rival();
        Iterator<InternalRow> input = Iterators.transform(sample.rows().iterator(), row -> {
            if ((row.getInt(sample.keys().size()) + 1) % whileAdding == 0) {
                rival.press();
            }
            return row;
        });
        List<InternalRow> rows = new ArrayList<>();
        SortedRows.of(input, sample.fields(), sample.columns()).forEachRemaining(row -> {
            if ((rows.size() + 1) % whileReading == 0) {
                rival.press();
            }
            rows.add(row.copy());
        });
        TaskContext task = TaskContext.get();
        return new Outcome(
                rows,
                task.taskMetrics().diskBytesSpilled(),
                task.taskMemoryManager().getMemoryConsumptionForThisTask());
    }

    @Test
    void blocksBringEachRowToThePartitionOfItsKeysAndAreCountedAsRows() {
        Random random = new Random(SEED);
        for (int round = 0; round < 6; round++) {
            Sample sample = Sample.of(random, 5000);
            int partitions = 1 + random.nextInt(5);
            JavaRDD<InternalRow> rows = spark.parallelize(List.of(sample), 2)
                    .flatMap(each -> each.rows().iterator());

            List<List<InternalRow>> gathered = ShuffleTasks.of(
                            RowBlocks.shuffle(rows.rdd(), sample.columns(), partitions), false)
                    .toJavaRDD()
                    .mapPartitions(blocks -> List.of(unpack(blocks, sample)).iterator())
                    .collect();

            Expression target = new HashPartitioning(Scala.seq(sample.columns()), partitions).partitionIdExpression();
            assertThat(gathered)
                    .containsExactlyInAnyOrderElementsOf(sample.rows().stream()
                            .collect(Collectors.groupingBy(target::eval))
                            .values());
        }
    }

    private static List<InternalRow> unpack(Iterator<InternalRow> blocks, Sample sample) {
        List<InternalRow> rows = new ArrayList<>();
        RowBlocks.rowsIn(blocks, sample.fields()).forEachRemaining(row -> rows.add(row.copy()));
        assertThat(TaskContext.get().taskMetrics().shuffleReadMetrics().recordsRead())
                .isEqualTo(rows.size());
        return rows;
    }

    private static List<Object> choicesOf(DataType type, Random random) {
        String start = random.nextBoolean() ? "" : "86130";
        List<Object> choices = new ArrayList<>();
        for (int left = 1 << random.nextInt(11); left > 0; left--) {
            choices.add(valueOf(type, start, random));
        }
        if (random.nextBoolean()) {
            choices.add(null);
        }
        return choices;
    }

    private static Object valueOf(DataType type, String start, Random random) {
        long number = random.nextInt(4) == 0
                ? List.of(Long.MIN_VALUE, Long.MAX_VALUE, 0L).get(random.nextInt(3))
                : random.nextLong() >> random.nextInt(Long.SIZE);
        if (type instanceof DecimalType decimal) {
            return Decimal.apply(BigDecimal.valueOf(number % 1_000_000_000_000L, 2), decimal.precision(), 2);
        }
        return switch (type.typeName()) {
            case "string" ->
                UTF8String.fromString(random.ints(random.nextInt(20), 0, 1 + random.nextInt(LETTERS.size()))
                        .mapToObj(LETTERS::get)
                        .collect(Collectors.joining("", start + "the same".repeat(random.nextInt(6) / 4 * 9), "")));
            case "integer", "date" -> (int) number;
            case "short" -> (short) number;
            case "double" -> Double.longBitsToDouble(number);
            case "boolean" -> number > 0;
            default -> number;
        };
    }
}
