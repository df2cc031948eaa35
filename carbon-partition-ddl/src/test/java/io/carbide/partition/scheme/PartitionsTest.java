package io.carbide.partition.scheme;

import static io.carbide.partition.scheme.Schemes.empty;
import static io.carbide.partition.scheme.Schemes.interval;
import static io.carbide.partition.scheme.Schemes.lists;
import static io.carbide.partition.scheme.Schemes.ranges;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.store.values.Constraint;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionsTest {
    private static List<Long> kept(Partitions partitions, int column, ValueSet values) {
        return IntStream.range(0, partitions.size())
                .filter(partitions.mayHold(new Constraint.Within(column, values)))
                .mapToObj(position -> partitions.get(position).id())
                .toList();
    }

    private static ValueSet from(long low, long high) {
        return ValueSet.range(new Key.Whole(low), new Key.Whole(high));
    }

    private static void assertHeldBy(Partitions partitions, Object value, long id) {
        assertThat(new Locator(partitions).apply(value)).isEqualTo(id);
        assertThat(partitions.holding(partitions.column().domain().keyOf(value)).map(Partition::id))
                .contains(id);
    }

    @ParameterizedTest
    @CsvSource({"-2147483648, 1", "9, 1", "10, 2", "19, 2", "20, 0", "2147483647, 0"})
    void aRangeHoldsItsLowerBoundButNotItsUpperOne(int value, long id) {
        assertHeldBy(ranges("10, 20"), value, id);
    }

    @ParameterizedTest
    @CsvSource({"x, 1", "p, 2", "q, 2", "é, 3", "X, 0", "'x ', 0", "pq, 0", "'', 0"})
    void aListHoldsExactlyItsValues(String value, long id) {
        assertHeldBy(lists("x, (p, q), é"), UTF8String.fromString(value), id);
    }

    @Test
    void aListCanHoldTheGreatestLong() {
        Partitions partitions = Schemes.added(empty(Scheme.Kind.LIST, DataTypes.LongType), "9223372036854775807");
        assertHeldBy(partitions, Long.MAX_VALUE, 1);
        assertHeldBy(partitions, Long.MAX_VALUE - 1, 0);
    }

    @Test
    void aHashTakesTheJavaHashCodeWithoutItsSign() {
        // "abc" hashes to 96,354, and -1 without its sign bit is 2,147,483,647.
        assertHeldBy(empty(Scheme.Kind.HASH, DataTypes.StringType), UTF8String.fromString("abc"), 4);
        assertHeldBy(empty(Scheme.Kind.HASH, DataTypes.IntegerType), -1, 2);
        assertHeldBy(empty(Scheme.Kind.HASH, DataTypes.IntegerType), 13, 3);
        assertHeldBy(empty(Scheme.Kind.HASH, DataTypes.TimestampType), 7_000L, 2);
    }

    @Test
    void onlyPartitionZeroHoldsNull() {
        assertThat(List.of(
                        ranges("10, 20"),
                        lists("x, y"),
                        Schemes.written(interval("10"), 5),
                        empty(Scheme.Kind.HASH, DataTypes.IntegerType)))
                .allSatisfy(partitions ->
                        assertThat(kept(partitions, 1, ValueSet.NULL)).containsExactly(0L));
    }

    @Test
    void pruningKeepsTheRangesThatAFilterTouches() {
        Partitions partitions = ranges("10, 20, 30");
        assertThat(kept(partitions, 1, from(10, 20))).containsExactly(2L);
        assertThat(kept(partitions, 1, from(9, 21))).containsExactly(1L, 2L, 3L);
        assertThat(kept(partitions, 1, from(29, 31))).containsExactly(0L, 3L);
        assertThat(kept(partitions, 1, from(1L << 31, 1L << 32))).isEmpty();
    }

    @Test
    void aFilterOnAnotherColumnPrunesNothing() {
        assertThat(kept(ranges("10, 20"), 2, from(10, 11))).containsExactly(0L, 1L, 2L);
    }

    @Test
    void aHashIsPrunedOnlyByFewValues() {
        Partitions partitions = empty(Scheme.Kind.HASH, DataTypes.IntegerType);
        assertThat(kept(partitions, 1, from(6, 8))).containsExactly(1L, 2L);
        assertThat(kept(partitions, 1, from(6, 1_000_000))).containsExactly(0L, 1L, 2L, 3L, 4L);
    }

    @Test
    void noPartitionHoldsAGapBetweenIntervals() {
        Partitions partitions = Schemes.written(interval("10"), 5, 35);
        assertThat(kept(partitions, 1, from(10, 30))).isEmpty();
        assertThat(kept(partitions, 1, from(9, 31))).containsExactly(1L, 2L);
        assertThat(partitions.holding(new Key.Whole(10))).isEmpty();
    }

    @Test
    void describesTheDefaultPartition() {
        Partitions partitions = ranges("10");
        assertThat(partitions.describe(partitions.get(0))).isEqualTo("0, c = DEFAULT");
    }
}
