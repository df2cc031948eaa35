package io.carbide.partition.scheme;

import static io.carbide.partition.scheme.Schemes.applied;
import static io.carbide.partition.scheme.Schemes.described;
import static io.carbide.partition.scheme.Schemes.interval;
import static io.carbide.partition.scheme.Schemes.withId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Test
    void createsOnlyTheRangesThatGetRowsAndNumbersThemByValue() {
        assertThat(described(Schemes.written(interval("10"), 9_999, 9, -1, 0)))
                .containsExactly("1, -10 <= c < 0", "2, 0 <= c < 10", "3, 9990 <= c < 10000");
    }

    @Test
    void keepsRangesInOrderWhenALaterWriteFillsAGap() {
        Partitions first = Schemes.written(interval("10"), 5, 35);
        assertThat(described(Schemes.written(first, 39, 10, 0)))
                .containsExactly("1, 0 <= c < 10", "3, 10 <= c < 20", "2, 30 <= c < 40");
    }

    @Test
    void aNewRangeStartsWhereADeclaredOneEndsOffTheGrid() {
        Partitions declared = Schemes.added(interval("10"), "13");
        assertThat(described(Schemes.written(declared, -500, 12, 13, 20)))
                .containsExactly("1, c < 13", "2, 13 <= c < 20", "3, 20 <= c < 30");
    }

    @Test
    void aDroppedRangeComesBackWithANewId() {
        Partitions before = Schemes.written(interval("10"), 5, 15);
        Partitions dropped = applied(before, new Reshape(before).dropWithRows(withId(before, 1)));
        assertThat(described(dropped)).containsExactly("2, 10 <= c < 20");
        assertThat(described(Schemes.written(dropped, 5))).containsExactly("3, 0 <= c < 10", "2, 10 <= c < 20");
    }

    @Test
    void theRangesAtTheEndsOfATypeAreOpen() {
        assertThat(described(Schemes.written(interval("1000"), Integer.MIN_VALUE, Integer.MAX_VALUE)))
                .containsExactly("1, c < -2147483000", "2, 2147483000 <= c");
    }

    @Test
    void showsNewBoundsInTheZoneOfTheScheme() {
        Partitions days = interval("1 day", DataTypes.TimestampType, ZoneId.of("Asia/Tokyo"));
        long micros = Instant.parse("2025-03-14T15:00:00Z").toEpochMilli() * 1000;
        assertThat(described(Schemes.written(days, micros - 1, micros)))
                .containsExactly(
                        "1, 2025-03-14 00:00:00 <= c < 2025-03-15 00:00:00",
                        "2, 2025-03-15 00:00:00 <= c < 2025-03-16 00:00:00");
    }

    @Test
    void givesEachGroupItsPartitionAndNullTheDefaultOne() {
        UnsafeRow nulls = Schemes.groupKey(0);
        nulls.setNullAt(0);
        Placement placement = new Placement(Schemes.written(interval("10"), 25), 0);
        assertThat(placement.assign(List.of(Schemes.groupKey(20), nulls, Schemes.groupKey(0))))
                .containsOnly(entry(nulls, 0L), entry(Schemes.groupKey(20), 1L), entry(Schemes.groupKey(0), 2L));
    }
}
