package io.carbide.partition.scheme;

import static io.carbide.partition.scheme.Schemes.applied;
import static io.carbide.partition.scheme.Schemes.assertRefused;
import static io.carbide.partition.scheme.Schemes.described;
import static io.carbide.partition.scheme.Schemes.empty;
import static io.carbide.partition.scheme.Schemes.interval;
import static io.carbide.partition.scheme.Schemes.lists;
import static io.carbide.partition.scheme.Schemes.ranges;
import static io.carbide.partition.scheme.Schemes.withId;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class ReshapeTest {
    private final Partitions ranges = ranges("10, 20, 30");
    private final Partitions lists = lists("x, (p, q, r), y");

    private static Partitions split(Partitions before, long id, String pieces) {
        return applied(before, new Reshape(before).split(withId(before, id), ValueLists.parse(pieces)));
    }

    private static Partitions merged(Partitions before, long id) {
        return applied(before, new Reshape(before).dropKeepingRows(withId(before, id)));
    }

    private static Partitions dropped(Partitions before, long id) {
        return applied(before, new Reshape(before).dropWithRows(withId(before, id)));
    }

    @Test
    void addsAtTheEnd() {
        assertThat(described(Schemes.added(ranges("9"), "10, 100")))
                .containsExactly("1, c < 9", "2, 9 <= c < 10", "3, 10 <= c < 100");
        assertThat(described(Schemes.added(lists("x"), "(b, a), c")))
                .containsExactly("1, c = x", "2, c = b, a", "3, c = c");
    }

    @Test
    void thePiecesOfASplitTakeItsPlaceUnderNewIds() {
        assertThat(described(split(ranges, 2, "11, 020")))
                .containsExactly("1, c < 10", "4, 10 <= c < 11", "5, 11 <= c < 020", "3, 20 <= c < 30");
        assertThat(described(split(ranges, 1, "-5, 10"))).startsWith("4, c < -5", "5, -5 <= c < 10");
        assertThat(described(split(lists, 2, "q, (r, p)")))
                .containsExactly("1, c = x", "4, c = q", "5, c = r, p", "3, c = y");
    }

    @Test
    void theNextRangeTakesOverTheValuesAndRowsOfADroppedOne() {
        Partitions once = merged(ranges, 1);
        assertThat(described(once)).containsExactly("2, c < 20", "3, 20 <= c < 30");
        Partitions twice = merged(once, 2);
        assertThat(described(twice)).containsExactly("3, c < 30");
        assertThat(withId(twice, 3).physicalIds()).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @Test
    void theDefaultPartitionTakesOverTheLastRangeAndAnyList() {
        assertThat(described(merged(ranges, 3))).containsExactly("1, c < 10", "2, 10 <= c < 20");
        assertThat(withId(merged(ranges, 3), 0).physicalIds()).containsExactly(0L, 3L);
        assertThat(described(merged(lists, 2))).containsExactly("1, c = x", "3, c = y");
        assertThat(withId(merged(lists, 2), 0).physicalIds()).containsExactly(0L, 2L);
    }

    @Test
    void aMergeOfIntervalsSpansTheGapBetweenThem() {
        assertThat(described(merged(Schemes.written(interval("10"), 5, 35), 1))).containsExactly("2, 0 <= c < 40");
    }

    @Test
    void aDropWithRowsHandsOnTheValuesButNoFiles() {
        Partitions after = dropped(ranges, 2);
        assertThat(described(after)).containsExactly("1, c < 10", "3, 10 <= c < 30");
        assertThat(after.scheme().partitions()).flatMap(Partition::physicalIds).containsExactly(0L, 1L, 3L);
    }

    @Test
    void neverGivesAnIdAgain() {
        assertThat(described(Schemes.added(dropped(ranges, 3), "30"))).endsWith("4, 20 <= c < 30");
    }

    @Test
    void droppingTheLowestRangesOpensTheNextUnlessThereIsAnInterval() {
        assertThat(described(applied(ranges, new Reshape(ranges).dropLowest(2))))
                .containsExactly("3, c < 30");
        Partitions tens = Schemes.written(interval("10"), 5, 15, 25);
        assertThat(described(applied(tens, new Reshape(tens).dropLowest(2)))).containsExactly("3, 20 <= c < 30");
        assertThat(described(applied(tens, new Reshape(tens).dropLowest(3)))).isEmpty();
    }

    @Test
    void refusesHashAndHiveStyleSchemes() {
        for (Scheme.Kind kind : List.of(Scheme.Kind.HASH, Scheme.Kind.HIVE)) {
            assertRefused(
                    () -> new Reshape(empty(kind, DataTypes.IntegerType)),
                    "Only RANGE and LIST partitions can be added, split or dropped this way, and these are " + kind);
        }
    }

    @Test
    void refusesToSplitOrDropTheDefaultPartition() {
        assertRefused(() -> split(ranges, 0, "40, 50"), "The default partition 0 cannot be split; use ADD PARTITION");
        assertRefused(() -> merged(ranges, 0), "The default partition 0 cannot be dropped");
        assertRefused(() -> dropped(lists, 0), "The default partition 0 cannot be dropped");
    }

    @Test
    void refusesBoundsThatMakeNoRange() {
        assertRefused(() -> Schemes.added(ranges, "30"), "Range bounds must ascend, but '30' is not above '30'");
        assertRefused(() -> Schemes.added(ranges, "100, 99"), "Range bounds must ascend, but '99' is not above '100'");
        assertRefused(() -> split(ranges, 2, "10, 20"), "Range bounds must ascend, but '10' is not above '10'");
        assertRefused(() -> Schemes.added(ranges, "(40, 50)"), "A range's bound is one value, not the group (40, 50)");
        assertRefused(
                () -> Schemes.added(Schemes.written(interval("10"), Integer.MAX_VALUE), "5"),
                "Partition 1 has no upper bound, so none can be added above it");
    }

    @Test
    void refusesAValueInTwoListsHoweverItIsSpelled() {
        String reason = "' is listed twice; a value can be in only one partition";
        assertRefused(() -> Schemes.added(lists, "q"), "The value 'q" + reason);
        assertRefused(() -> split(lists, 2, "(p, q), (q, r)"), "The value 'q" + reason);
        assertRefused(
                () -> Schemes.added(empty(Scheme.Kind.LIST, DataTypes.IntegerType), "7, 07"), "The value '07" + reason);
    }

    @Test
    void refusesPiecesThatDoNotMakeUpTheWhole() {
        assertRefused(() -> split(ranges, 2, "20"), "A partition must be split into at least two");
        for (String pieces : List.of("15, 19", "15, 21")) {
            assertRefused(
                    () -> split(ranges, 2, pieces),
                    "The last bound must be the upper bound of partition 2, 10 <= c < 20");
        }
        for (String pieces : List.of("p, q", "p, q, r, x")) {
            assertRefused(
                    () -> split(lists, 2, pieces),
                    "The pieces must hold exactly the values of partition 2, c = p, q, r");
        }
    }

    @Test
    void refusesToKeepTheRowsOfTheLastInterval() {
        assertRefused(
                () -> merged(Schemes.written(interval("10"), 5, 15), 2),
                "Partition 2 is the last of a table with a PARTITION_INTERVAL, so its rows have nowhere to go; use WITH DATA");
    }
}
