package io.carbide.stats.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The histograms are written out, so that no sketch's error blurs the arithmetic. */
class RangeSharesTest {
    private static final Domain LONGS = new Domain(DataTypes.LongType);
    private static final int BINS = 256;

    /** Each value from 0 to 25,600 once. */
    private final ColumnStatistics even = histogram(25_601, 0, 25_601, bin -> new Key.Whole(bin * 100L));

    private static ColumnStatistics histogram(long rows, long nulls, long distinct, IntFunction<Key> boundary) {
        return new ColumnStatistics(
                LONGS,
                rows,
                nulls,
                distinct,
                0,
                IntStream.rangeClosed(0, BINS).mapToObj(boundary).toList());
    }

    private static ValueSet from(long low, long high) {
        return ValueSet.range(new Key.Whole(low), new Key.Whole(high));
    }

    @ParameterizedTest
    @CsvSource({
        "0, 6400, 6400",
        "6450, 19250, 12800",
        "110, 160, 50",
        "-9000, 2560, 2560",
        "23040, 99999, 2561",
        "500, 505, 5",
        "77, 78, 1"
    })
    void aRangeOfEvenValuesHasTheShareOfItsRows(long low, long high, double rows) {
        assertThat(even.shareOf(from(low, high))).isCloseTo(rows / 25_601, withinPercentage(0.1));
    }

    @Test
    void nothingLiesOutsideTheBounds() {
        assertThat(even.shareOf(from(0, 25_601).complement())).isZero();
        assertThat(even.shareOf(ValueSet.NOT_NULL)).isEqualTo(1);
    }

    @Test
    void separateRangesAddUp() {
        assertThat(even.shareOf(from(0, 2560).union(from(12_800, 17_920)))).isCloseTo(0.3, within(0.001));
    }

    @Test
    void nullsCountOnlyWhereTheyAreAskedFor() {
        ColumnStatistics sparse = histogram(100_000, 75_000, 25_000, bin -> new Key.Whole(bin * 100L));
        assertThat(sparse.shareOf(from(0, 12_800))).isCloseTo(0.125, within(0.001));
        assertThat(sparse.shareOf(from(0, 12_800).withNull())).isCloseTo(0.875, within(0.001));
    }

    @Test
    void aFrequentValueHasTheShareOfItsBins() {
        ColumnStatistics skewed = histogram(25_600, 0, 12_801, bin -> new Key.Whole(Math.max(0, bin - 128) * 100L));
        assertThat(skewed.shareOf(from(0, 1))).isCloseTo(0.5, within(1.0 / BINS));
        assertThat(skewed.shareOf(from(100, 101))).isLessThan(0.0001).isPositive();
        assertThat(skewed.shareOf(from(1, 6_400))).isCloseTo(0.25, within(1.0 / BINS));
    }

    @Test
    void aRareValueAmongFewIsNotTakenForAnEqualPart() {
        ColumnStatistics flags = histogram(1_000_000, 0, 2, bin -> new Key.Whole(bin / BINS));
        assertThat(flags.shareOf(from(1, 2))).isPositive().isLessThan(0.02);
        assertThat(flags.shareOf(from(0, 1))).isGreaterThan(0.99);
        assertThat(flags.shareOf(from(0, 2))).isBetween(0.99, 1.0);
    }

    @Test
    void aRangeAcrossAllLongsDoesNotOverflow() {
        ColumnStatistics wide = histogram(
                256_000, 0, 256_000, bin -> new Key.Whole(bin == 0 ? Long.MIN_VALUE : Long.MAX_VALUE - BINS + bin));
        assertThat(wide.shareOf(LONGS.lessThan(0L))).isCloseTo(0.5 / BINS, withinPercentage(1));
    }
}
