package io.carbide.partition.scheme;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a scheme.
 *
 * @param id what users see, and the physical id under which new rows are written; never given again
 * @param absorbed the physical ids of dropped partitions whose rows now count as this one's, and did not have to move
 * @param low a range's inclusive lower bound, if it has one
 * @param high a range's exclusive upper bound, if it has one
 * @param values a list's values; or a Hive-style partition's value of each column, null for NULL
 */
public record Partition(
        long id, List<Long> absorbed, @Nullable Bound low, @Nullable Bound high, List<@Nullable Bound> values) {
    /** In range and list schemes, the id of the partition for NULL and for values that no other holds. */
    public static final long DEFAULT_ID = 0;

    static Partition bare(long id) {
        return new Partition(id, List.of(), null, null, List.of());
    }

    static Partition range(long id, @Nullable Bound low, @Nullable Bound high) {
        return new Partition(id, List.of(), low, high, List.of());
    }

    static Partition list(long id, List<@Nullable Bound> values) {
        return new Partition(id, List.of(), null, null, values);
    }

    Partition startingAt(@Nullable Bound newLow) {
        return new Partition(id, absorbed, newLow, high, values);
    }

    Partition absorbing(Partition other) {
        return new Partition(
                id,
                Stream.concat(absorbed.stream(), other.physicalIds().stream()).toList(),
                low,
                high,
                values);
    }

    public List<Long> physicalIds() {
        return absorbed.isEmpty()
                ? List.of(id)
                : Stream.concat(Stream.of(id), absorbed.stream()).toList();
    }
}
