package io.carbide.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.state.storage.Location;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Layout;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableFolder;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.carbondata.core.datastore.row.CarbonRow;
import org.apache.carbondata.core.datastore.row.WriteStepRowUtil;
import org.apache.carbondata.processing.store.CarbonDataFileAttributes;
import org.apache.carbondata.processing.store.CarbonFactDataHandlerModel;
import org.apache.carbondata.processing.store.TablePage;
import org.apache.carbondata.processing.store.writer.v3.CarbonFactDataWriterImplV3;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.ReflectionSupport;

/** A file has the same bytes as one whose pages CarbonData has filled itself, row by row. */
@Tag("random")
class PageWriterTest {
    private static final List<DataType> TYPES = List.of(
            DataTypes.StringType,
            DataTypes.StringType,
            DataTypes.StringType,
            DataTypes.BinaryType,
            DataTypes.LongType,
            DataTypes.IntegerType,
            DataTypes.ShortType,
            DataTypes.DateType,
            DataTypes.TimestampType,
            DataTypes.TimestampType,
            DataTypes.DoubleType,
            DataTypes.BooleanType,
            new DecimalType(9, 2),
            new DecimalType(18, 4),
            new DecimalType(30, 2));
    private static final List<Integer> DISTINCT = List.of(1, 2, 40, 999, 1000, 1001, 1300, 100_000);

    @TempDir
    Path folder;

    @Test
    void writesTheBytesThatCarbonDatasOwnPagesGive() throws Exception {
        Random random = new Random(Long.getLong("seed", 1));
        for (int round = 0; round < 30; round++) {
            TableDefinition table = anyTable(random);
            List<IntFunction<Object>> values = table.columns().stream()
                    .map(column -> valuesOf(column, random))
                    .toList();
            List<InternalRow> rows = IntStream.rangeClosed(0, round < 3 ? round * 1023 : random.nextInt(5000))
                    .mapToObj(row -> Expressions.row(
                            values.stream().map(value -> value.apply(row)).toArray()))
                    .toList();
            UnsafeProjection compact = UnsafeProjection.create(
                    table.columns().stream().map(Column::storedType).toArray(DataType[]::new));

            DataFile file;
            try (DataFileWriter writer = new DataFileWriter(
                    table, List.of(), new Destination(new TableFolder(newFolder()), 0, 1), 0, 0, 0)) {
                for (InternalRow row : rows) {
                    writer.write(round % 2 == 0 ? row : compact.apply(row));
                }
                file = writer.finish();
            }

            Location expected = writeRowByRow(table, rows);
            assertThat(file.path().read())
                    .as("round %d", round)
                    .isEqualTo(expected.resolve(file.path().name()).read());
            assertThat(file.indexPath().read())
                    .isEqualTo(expected.resolve(file.indexPath().name()).read());
        }
    }

    private Location newFolder() throws IOException {
        return Location.of(Files.createTempDirectory(folder, "t"));
    }

    private static TableDefinition anyTable(Random random) {
        List<Column> columns = new ArrayList<>();
        for (DataType type : TYPES) {
            int id = columns.size() + 1;
            boolean isOdd = id % 2 == 1;
            columns.add(
                    new Column(id, "c" + id, type, isOdd && type instanceof TimestampType, true, id == 1, null, null));
        }
        Collections.shuffle(columns, random);
        List<Column> kept = columns.subList(0, 1 + random.nextInt(columns.size()));
        List<Integer> sorted = kept.stream()
                .filter(column -> !column.isStoredAsLongText() && random.nextInt(4) == 0)
                .map(Column::id)
                .toList();
        return TableDefinition.of(new TableName("default", "t"), kept).withLayout(new Layout(sorted, List.of(), 0));
    }

    /** Few values or many, in runs or not, near to one another or far apart, and with no NULLs, some or only those. */
    private static IntFunction<Object> valuesOf(Column column, Random random) {
        long seed = random.nextLong();
        int distinct = DISTINCT.get(random.nextInt(DISTINCT.size()));
        int run = random.nextBoolean() ? 1 : 1 + random.nextInt(10);
        int shift = random.nextInt(Long.SIZE);
        long base = random.nextBoolean() ? 0 : random.nextLong();
        int nulls = List.of(0, 0, 1, 20).get(random.nextInt(4));
        return row -> {
            int choice = row / run % distinct;
            long number = base + (new SplittableRandom(seed + choice).nextLong() >> shift);
            return nulls > 0 && row % nulls == 0 ? null : valueOf(column, number, choice);
        };
    }

    private static Object valueOf(Column column, long number, int choice) {
        if (column.type() instanceof DecimalType decimal) {
            long unscaled = number % LongMath.pow(10, Math.min(decimal.precision(), Decimal.MAX_LONG_DIGITS()));
            return Decimal.apply(BigDecimal.valueOf(unscaled, decimal.scale()), decimal.precision(), decimal.scale());
        }
        return switch (column.storedType().typeName()) {
            case "string" ->
                UTF8String.fromString(
                        choice == 1 ? "" : number + "é".repeat(choice % 700 == 30 ? 150 : choice % 3) + choice);
            case "date" -> (int) (number % 700_000);
            case "timestamp" -> number % 60_000_000_000_000_000L;
            case "integer" -> (int) number;
            case "short" -> (short) number;
            case "double" -> Double.longBitsToDouble(number);
            case "boolean" -> number > 0;
            default -> number;
        };
    }

    private Location writeRowByRow(TableDefinition table, List<InternalRow> rows) throws Exception {
        Location target = newFolder();
        CarbonFactDataHandlerModel model = DataFileWriter.model(table, target, 0, new CarbonDataFileAttributes(0L, 1));
        CarbonFactDataWriterImplV3 writer = new CarbonFactDataWriterImplV3(model);
        writer.initializeWriter();
        List<List<InternalRow>> pages = Lists.partition(rows, DataFileWriter.PAGE_ROWS);
        for (int number = 0; number < pages.size(); number++) {
            List<InternalRow> part = pages.get(number);
            Constructor<TablePage> constructor =
                    TablePage.class.getDeclaredConstructor(CarbonFactDataHandlerModel.class, int.class);
            constructor.setAccessible(true);
            TablePage page = constructor.newInstance(model, part.size());
            for (int row = 0; row < part.size(); row++) {
                page.addRow(row, carbonRowOf(table, part.get(row)));
            }
            ReflectionSupport.invokeMethod(TablePage.class.getDeclaredMethod("encode"), page);
            page.setIsLastPage(number == pages.size() - 1);
            writer.writeTablePage(page);
            ReflectionSupport.invokeMethod(TablePage.class.getDeclaredMethod("freeMemory"), page);
        }
        writer.writeFooter();
        writer.closeWriter();
        return target;
    }

    private static CarbonRow carbonRowOf(TableDefinition table, InternalRow row) {
        List<Integer> dates = new ArrayList<>();
        List<Object> dimensions = new ArrayList<>();
        List<Object> measures = new ArrayList<>();
        for (Column column : CarbonSchema.inFileOrder(table)) {
            Object value = row.get(table.positionOf(column.id()), column.storedType());
            if (column.type() instanceof DateType) {
                dates.add(value == null ? CarbonValues.NULL_DATE : CarbonValues.date(column, (Integer) value));
            } else {
                (CarbonSchema.isDimension(table, column) ? dimensions : measures)
                        .add(CarbonValues.other(column, value));
            }
        }
        return WriteStepRowUtil.fromColumnCategory(Ints.toArray(dates), dimensions.toArray(), measures.toArray());
    }
}
