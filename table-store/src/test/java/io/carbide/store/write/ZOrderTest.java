package io.carbide.store.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.state.Json;
import io.carbide.store.file.DataFileWriter;
import io.carbide.store.table.Column;
import io.carbide.store.table.Layout;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ZOrderTest {
    private static final int PAGE = DataFileWriter.PAGE_ROWS;

    /** @param valueAt ascends with its argument */
    record Kind(String name, DataType type, IntFunction<Object> valueAt) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Kind> kinds() {
        return Stream.of(
                new Kind("narrow, across zero", DataTypes.DoubleType, step -> (step - 100) * 1e-9),
                new Kind("skewed", DataTypes.DoubleType, step -> Math.exp(step)),
                new Kind(
                        "NULL and NaN",
                        DataTypes.DoubleType,
                        step -> step < 32 ? null : step >= 224 ? Double.NaN : (Object) (step * 1.0)),
                new Kind("wide", DataTypes.LongType, step -> (step - 128L) << 55),
                new Kind("times", DataTypes.TimestampType, step -> 1_700_000_000_000_000L + step * 1000),
                new Kind("decimals", DataTypes.createDecimalType(30, 0), step -> Decimal.apply(step - 7L)),
                new Kind(
                        "a common prefix",
                        DataTypes.StringType,
                        step -> UTF8String.fromString("fleet/north/vehicle-" + (1000 + step))));
    }

    private static TableDefinition tableOf(DataType... types) {
        List<Column> columns = IntStream.range(0, types.length)
                .mapToObj(at -> Column.of(at + 1, "c" + at, types[at]))
                .toList();
        return TableDefinition.of(new TableName("d", "t"), columns)
                .withLayout(new Layout(List.of(), List.of(), 0, Lists.transform(columns, Column::id)));
    }

    private static List<List<InternalRow>> pagesOf(IntFunction<InternalRow> rowAt, int count, TableDefinition table) {
        List<InternalRow> rows =
                new ArrayList<>(IntStream.range(0, count).mapToObj(rowAt).toList());
        Collections.shuffle(rows, new Random(1));
        List<InternalRow> arranged = ZOrder.arrange(rows, table);
        Set<InternalRow> distinct = Sets.newIdentityHashSet();
        distinct.addAll(arranged);
        assertThat(distinct.size()).isEqualTo(arranged.size()).isEqualTo(count);
        return Lists.partition(arranged, PAGE);
    }

    private static int spanOf(List<InternalRow> page, int field) {
        IntSummaryStatistics values =
                page.stream().mapToInt(row -> row.getInt(field)).summaryStatistics();
        return values.getMax() - values.getMin() + 1;
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void eachPageOfAGridIsASquareWhateverTheValues(Kind kind) {
        List<List<InternalRow>> pages = pagesOf(
                at -> Expressions.row(kind.valueAt().apply(at / 256), at % 256, at / 256),
                256 * 256,
                tableOf(kind.type(), DataTypes.IntegerType));
        assertThat(pages.stream().map(page -> List.of(spanOf(page, 1), spanOf(page, 2))))
                .containsOnly(List.of(32, 32));
    }

    @Test
    void eachOfFourColumnsIsCut() {
        DataType type = DataTypes.IntegerType;
        List<List<InternalRow>> pages = pagesOf(
                at -> Expressions.row(at & 15, at >> 4 & 15, at >> 8 & 7, at >> 11),
                16 * PAGE,
                tableOf(type, type, type, type));
        assertThat(pages.stream().map(page -> IntStream.range(0, 4)
                        .mapToObj(field -> spanOf(page, field))
                        .toList()))
                .containsOnly(List.of(8, 8, 4, 4));
    }

    @Test
    void aColumnWithFewValuesLeavesItsTurnsToTheOthers() {
        DataType type = DataTypes.IntegerType;
        List<List<InternalRow>> pages =
                pagesOf(at -> Expressions.row(at % 2, at / 2 % 128, at / 256), 32 * PAGE, tableOf(type, type, type));
        assertThat(pages.stream().map(page -> List.of(spanOf(page, 0), spanOf(page, 1), spanOf(page, 2))))
                .containsOnly(List.of(1, 32, 32));
    }

    @Test
    void keepsEveryRowOfAnyNumberAndWithEqualValues() {
        TableDefinition table = tableOf(DataTypes.IntegerType, DataTypes.IntegerType);
        for (int count : List.of(0, 1, 65, PAGE + 1, 5000)) {
            assertThat(pagesOf(at -> Expressions.row(null, at % 3 == 0 ? 1 : null), count, table))
                    .hasSize((count + PAGE - 1) / PAGE);
        }
    }

    @Test
    void aLayoutOfAnEarlierFormatHasNoZOrder() {
        assertThat(Json.read("{\"sortColumns\":[2],\"bucketColumns\":[],\"buckets\":0}", Layout.class))
                .isEqualTo(new Layout(List.of(2), List.of(), 0));
        Layout layout = tableOf(DataTypes.IntegerType, DataTypes.IntegerType).layout();
        assertThat(Json.read(Json.write(layout), Layout.class)).isEqualTo(layout);
    }
}
