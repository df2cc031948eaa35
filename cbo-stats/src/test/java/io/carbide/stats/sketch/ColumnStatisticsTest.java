package io.carbide.stats.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class ColumnStatisticsTest {
    private static final Domain LONGS = new Domain(DataTypes.LongType);

    private static ColumnSketch sketchOf(List<? extends Key> keys) {
        ColumnSketch.Builder builder = new ColumnSketch.Builder(keys.size());
        keys.forEach(builder::add);
        return builder.build();
    }

    private static ColumnSketch range(long from, long to) {
        return sketchOf(LongStream.range(from, to).mapToObj(Key.Whole::new).toList());
    }

    @Test
    void weighsASampledFileAndAWholeOneByTheirRows() {
        ColumnStatistics merged = ColumnStatistics.of(
                ColumnSketch.merge(List.of(range(-200_000, 0), range(-5_000, 10_000))), 430_000, LONGS);
        assertThat(merged.nulls()).isEqualTo(215_000);
        assertThat(merged.distinct()).isCloseTo(210_000, withinPercentage(5));
        assertThat(merged.span()).isEqualTo(ValueSet.range(new Key.Whole(-200_000), new Key.Whole(10_000)));
        assertThat(merged.shareOf(LONGS.lessThan(-100_000L))).isCloseTo(100 / 430.0, within(0.02));
        assertThat(merged.shareOf(ValueSet.NULL)).isEqualTo(0.5);
        assertThat(merged.shareOf(LONGS.equalTo(10_000L))).isZero();
        assertThat(merged.shareOf(LONGS.equalTo(9_999L))).isPositive().isLessThan(0.001);
    }

    @Test
    void describesAColumnOfNulls() {
        ColumnStatistics none = ColumnStatistics.of(ColumnSketch.merge(List.of(range(0, 0), range(0, 0))), 3, LONGS);
        assertThat(none.distinct()).isZero();
        assertThat(none.shareOf(ValueSet.NOT_NULL)).isZero();
        assertThat(none.shareOf(ValueSet.ALL)).isEqualTo(1);
    }

    @Test
    void neverRulesOutAValueThatIsThere() {
        Domain wide = new Domain(new DecimalType(38, 0));
        Domain text = new Domain(DataTypes.StringType);
        Map<Domain, List<Key>> extremes = Map.of(
                LONGS, List.of(LONGS.first(), new Key.Whole(-1), new Key.Whole(0), LONGS.last()),
                wide, List.of(wide.first(), wide.keyAt(BigInteger.ONE), wide.last()),
                text,
                        Stream.of("", "a", "😀".repeat(40))
                                .map(value -> text.keyOf(UTF8String.fromString(value)))
                                .toList());
        extremes.forEach((domain, keys) -> {
            ColumnStatistics statistics = ColumnStatistics.of(sketchOf(keys), keys.size(), domain);
            assertThat(statistics.distinct()).isEqualTo(keys.size());
            assertThat(statistics.boundaries()).isSorted().startsWith(keys.get(0));
            assertThat(keys).allMatch(key -> statistics.shareOf(ValueSet.of(key)) > 0.1);
        });
    }
}
