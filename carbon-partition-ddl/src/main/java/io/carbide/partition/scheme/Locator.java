package io.carbide.partition.scheme;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Apply;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds a value's place in a range, list or hash scheme. It runs on executors, once for each row written. */
final class Locator implements Apply.Body {
    private static final long serialVersionUID = 1L;

    /** A run of keys that belongs to one partition. */
    private record Run(@Nullable Key high, long id) implements Serializable {}

    private final Domain domain;
    private final ZoneId zone;
    private final @Nullable Interval interval;
    private final int hashPartitions;
    private final TreeMap<Key, Run> runsByLow = new TreeMap<>();

    Locator(Partitions partitions) {
        Scheme scheme = partitions.scheme();
        domain = partitions.column().domain();
        zone = scheme.zoneId();
        interval = scheme.interval();
        hashPartitions = scheme.kind() == Scheme.Kind.HASH ? partitions.size() : 0;
        for (int position = 1; scheme.hasDefault() && position < partitions.size(); position++) {
            for (ValueSet.Range range : partitions.valuesAt(position).ranges()) {
                runsByLow.put(
                        requireNonNull(range.low()),
                        new Run(range.high(), partitions.get(position).id()));
            }
        }
    }

    /** The partition's id; under an interval, where that may not exist yet, the first key of its range instead. */
    @Override
    public Long apply(Object value) {
        Key key = domain.keyOf(value);
        if (hashPartitions > 0) {
            return (long) Partitions.hashPartitionOf(key, domain, hashPartitions);
        }
        if (interval == null) {
            return idOf(key).orElse(Partition.DEFAULT_ID);
        }
        Key low =
                idOf(key).isPresent() ? runsByLow.floorKey(key) : gapAround(key).low();
        return ((Key.Whole) Objects.requireNonNullElse(low, domain.first())).value();
    }

    OptionalLong idOf(Key key) {
        Map.Entry<Key, Run> below = runsByLow.floorEntry(key);
        Key high = below == null ? key : below.getValue().high();
        return below != null && (high == null || key.compareTo(high) < 0)
                ? OptionalLong.of(below.getValue().id())
                : OptionalLong.empty();
    }

    /** The part of a key's interval that is left free by the partitions on either side. */
    ValueSet.Range gapAround(Key key) {
        Map.Entry<Key, Run> below = runsByLow.floorEntry(key);
        ValueSet free = ValueSet.range(below == null ? null : below.getValue().high(), runsByLow.higherKey(key));
        ValueSet.Range cell = requireNonNull(interval).cellOf(((Key.Whole) key).value(), domain, zone);
        // A value outside the domain, which the writer will refuse by name, may have no gap.
        return free.intersect(ValueSet.range(cell.low(), cell.high())).ranges().stream()
                .findAny()
                .orElse(cell);
    }
}
