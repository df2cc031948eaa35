package io.carbide.store.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks the algebra against bit sets over a small universe, whose two ends stand for all that lies beyond. */
class ValueSetTest {
    private static final int SIZE = 12;
    private static final int NULL_BIT = 1 << SIZE;
    private static final int EVERYTHING = (NULL_BIT << 1) - 1;

    private static ValueSet setOf(int bits, Random random) {
        List<ValueSet.Range> ranges = new ArrayList<>();
        for (int value = 0; value < SIZE; value++) {
            for (int end = value + 1; end <= SIZE && (bits >> (end - 1) & 1) == 1; end++) {
                ranges.add(new ValueSet.Range(
                        value == 0 ? null : new Key.Whole(value), end == SIZE ? null : new Key.Whole(end)));
            }
        }
        Collections.shuffle(ranges, random);
        return (bits & NULL_BIT) == 0
                ? ValueSet.ofRanges(ranges)
                : ValueSet.ofRanges(ranges).withNull();
    }

    @Test
    @Tag("random")
    void operationsAgreeWithBitSets() {
        Random random = new Random(Long.getLong("seed", 1));
        for (int round = 0; round < 3000; round++) {
            int a = random.nextInt(EVERYTHING + 1) & random.nextInt(EVERYTHING + 1);
            int b = random.nextInt(EVERYTHING + 1) & random.nextInt(EVERYTHING + 1);
            ValueSet left = setOf(a, random);
            ValueSet right = setOf(b, random);
            assertThat(left.union(right))
                    .isEqualTo(setOf(a | b, random))
                    .isEqualTo(ValueSet.unionOf(List.of(left, right)));
            assertThat(left.intersect(right)).isEqualTo(setOf(a & b, random));
            assertThat(left.complement()).isEqualTo(setOf(~a & EVERYTHING, random));
            assertThat(left.overlaps(right)).isEqualTo((a & b) != 0);
            int min = random.nextInt(SIZE);
            int max = min + random.nextInt(SIZE - min);
            assertThat(left.contains(new Key.Whole(min))).isEqualTo((a >> min & 1) == 1);
            assertThat(left.overlaps(new Key.Whole(min), new Key.Whole(max)))
                    .isEqualTo((a & (2 << max) - 1) >> min != 0);
        }
    }

    @Test
    void listsKeysOnlyUpToALimit() {
        ValueSet three = ValueSet.range(new Key.Whole(4), new Key.Whole(7));
        assertThat(three.keys(3)).contains(List.of(new Key.Whole(4), new Key.Whole(5), new Key.Whole(6)));
        assertThat(three.keys(2)).isEmpty();
        assertThat(ValueSet.range(new Key.Whole(Long.MIN_VALUE), new Key.Whole(Long.MAX_VALUE))
                        .keys(10))
                .isEmpty();
        assertThat(ValueSet.of(new Key.Whole(Long.MAX_VALUE)).keys(1)).contains(List.of(new Key.Whole(Long.MAX_VALUE)));
        assertThat(ValueSet.range(new Key.Text(new byte[] {1}), new Key.Text(new byte[] {2}))
                        .keys(10))
                .isEmpty();
    }
}
