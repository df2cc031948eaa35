package io.carbide.stats.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnSketchTest {
    private static final Domain LONGS = new Domain(DataTypes.LongType);

    private static ColumnSketch sketchOf(List<? extends Key> keys) {
        ColumnSketch.Builder builder = new ColumnSketch.Builder(keys.size());
        keys.forEach(builder::add);
        return builder.build();
    }

    private static ColumnSketch numbers(LongStream values) {
        return sketchOf(values.mapToObj(Key.Whole::new).toList());
    }

    private static ColumnSketch texts(String... values) {
        return sketchOf(Stream.of(values)
                .map(value -> new Key.Text(UTF8String.fromString(value).getBytes()))
                .toList());
    }

    @Test
    void countsFewDistinctValuesExactly() {
        ColumnSketch sketch = numbers(LongStream.range(0, 1000).map(value -> value % 25));
        assertThat(sketch.values()).isEqualTo(1000);
        assertThat(sketch.distinctValues()).isEqualTo(25);
        assertThat(sketch.textBytes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {1_000, 10_000, 100_000})
    void countsManyDistinctValuesWithinThreeStandardErrors(long count) {
        assertThat(numbers(LongStream.range(0, 2 * count).map(value -> value / 2))
                        .distinctValues())
                .isCloseTo(count, withinPercentage(3 * 1.6));
    }

    @Test
    void neverCountsMoreDistinctValuesThanValues() {
        for (long file = 0; file < 10; file++) {
            assertThat(numbers(LongStream.range(file * 2000, (file + 1) * 2000)).distinctValues())
                    .isLessThanOrEqualTo(2000);
        }
    }

    @Test
    void aMergeAddsValuesAndBytesButCountsASharedValueOnce() {
        ColumnSketch merged = ColumnSketch.merge(List.of(texts("", "ab", "é"), texts(), texts("ab", "", "xyz")));
        assertThat(merged.values()).isEqualTo(6);
        assertThat(merged.textBytes()).isEqualTo(9);
        assertThat(merged.distinctValues()).isEqualTo(4);
        assertThat(ColumnStatistics.of(merged, 10, new Domain(DataTypes.StringType))
                        .nulls())
                .isEqualTo(4);
    }

    @Test
    void aSampledFileKeepsItsExactLeastAndGreatestValue() {
        ColumnSketch sketch =
                numbers(LongStream.range(0, 100_000).map(row -> row == 777 ? -5 : row == 778 ? 900 : row % 10));
        assertThat(sketch.boundaries(1, LONGS)).containsExactly(new Key.Whole(-5), new Key.Whole(900));
    }

    @Test
    void theQuartilesOfMergedFilesAreThoseOfAllTheirRows() {
        List<Key> quartiles = ColumnSketch.merge(List.of(
                        numbers(LongStream.range(80_000, 100_000)),
                        numbers(LongStream.range(0, 10_000)),
                        numbers(LongStream.range(10_000, 80_000))))
                .boundaries(4, LONGS);
        assertThat(quartiles).hasSize(5).startsWith(new Key.Whole(0)).endsWith(new Key.Whole(99_999));
        for (int quarter = 1; quarter < 4; quarter++) {
            // KLL tosses coins that cannot be seeded, so this is three times its stated error of 1.3% of the rows.
            assertThat(((Key.Whole) quartiles.get(quarter)).value()).isCloseTo(quarter * 25_000L, within(4_000L));
        }
    }
}
