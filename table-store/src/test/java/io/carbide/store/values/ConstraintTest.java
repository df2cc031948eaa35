package io.carbide.store.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ConstraintTest {
    private static final int VALUES = 4;

    /** A constraint beside the plain Java that it should mean, for a row of two columns. */
    private record Filter(Constraint constraint, Predicate<int[]> passes) {}

    private static ValueSet from(long low, long high) {
        return ValueSet.range(new Key.Whole(low), new Key.Whole(high));
    }

    private static Constraint in(int column, long low, long high) {
        return Constraint.within(column, from(low, high));
    }

    private static Constraint or(Constraint... parts) {
        return Constraint.anyOf(List.of(parts));
    }

    @Test
    void aLeafOfNoValuesIsFalseAndOneOfAllIsTrue() {
        assertThat(Constraint.within(1, ValueSet.NONE)).isEqualTo(Constraint.FALSE);
        assertThat(Constraint.within(1, ValueSet.ALL)).isEqualTo(Constraint.TRUE);
        assertThat(Constraint.within(1, ValueSet.NOT_NULL)).isEqualTo(new Constraint.Within(1, ValueSet.NOT_NULL));
    }

    @Test
    void leavesOfOneColumnBecomeOne() {
        assertThat(in(1, 0, 10).and(in(2, 0, 5)).and(in(1, 5, 20)))
                .isEqualTo(new Constraint.AllOf(List.of(in(1, 5, 10), in(2, 0, 5))));
        assertThat(or(or(in(1, 0, 10), in(2, 0, 5)), in(1, 10, 20)))
                .isEqualTo(new Constraint.AnyOf(List.of(in(1, 0, 20), in(2, 0, 5))));
    }

    @Test
    void aContradictionOrATautologyDecidesTheWhole() {
        assertThat(in(1, 0, 5).and(in(2, 0, 5)).and(in(1, 5, 9))).isEqualTo(Constraint.FALSE);
        assertThat(or(in(2, 0, 5), Constraint.within(1, ValueSet.NULL), Constraint.within(1, ValueSet.NOT_NULL)))
                .isEqualTo(Constraint.TRUE);
    }

    @Test
    void neutralAndRepeatedPartsAreLeftOut() {
        Constraint either = or(in(1, 0, 5), in(2, 0, 5));
        assertThat(either.and(Constraint.TRUE).and(either)).isEqualTo(either);
        assertThat(or(Constraint.FALSE, in(1, 0, 5))).isEqualTo(in(1, 0, 5));
    }

    @Test
    void aColumnIsLimitedOnlyIfEveryAlternativeLimitsIt() {
        Constraint constraint = or(in(1, 0, 5).and(in(2, 0, 5)), in(1, 8, 9));
        assertThat(constraint.valuesOf(1)).isEqualTo(from(0, 5).union(from(8, 9)));
        assertThat(constraint.valuesOf(2)).isEqualTo(ValueSet.ALL);
        assertThat(Constraint.FALSE.valuesOf(1)).isEqualTo(ValueSet.NONE);
    }

    @Test
    @Tag("random")
    void simplifyingNeverChangesWhichRowsPass() {
        Random random = new Random(Long.getLong("seed", 1));
        for (int round = 0; round < 500; round++) {
            Filter filter = filter(random, 4);
            for (int both = 0; both < VALUES * VALUES; both++) {
                int[] row = {both / VALUES, both % VALUES};
                boolean passes = filter.passes().test(row);
                assertThat(filter.constraint()
                                .mayHold(leaf -> leaf.values().contains(new Key.Whole(row[leaf.column()]))))
                        .isEqualTo(passes);
                if (passes) {
                    assertThat(filter.constraint().valuesOf(0).contains(new Key.Whole(row[0])))
                            .isTrue();
                }
            }
        }
    }

    private static Filter filter(Random random, int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            int column = random.nextInt(2);
            int low = random.nextInt(VALUES);
            int high = low + random.nextInt(VALUES);
            return random.nextInt(10) == 0
                    ? new Filter(Constraint.TRUE, row -> true)
                    : new Filter(in(column, low, high), row -> low <= row[column] && row[column] < high);
        }
        Filter left = filter(random, depth - 1);
        Filter right = filter(random, depth - 1);
        return random.nextBoolean()
                ? new Filter(
                        left.constraint().and(right.constraint()), left.passes().and(right.passes()))
                : new Filter(
                        or(left.constraint(), right.constraint()), left.passes().or(right.passes()));
    }
}
