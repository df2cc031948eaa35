package io.carbide.stream.kafka;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A place in a topic. The names of the components are stored.
 *
 * @param topicId tells the topic from another of its name
 * @param partitions one that is not here is read from its first offset
 */
public record Offsets(String topicId, Map<Integer, Next> partitions) {
    /**
     * The offset to read next.
     *
     * @param epoch the leader's epoch of the record before it, if known. By that a broker tells whether its log has been cut since
     */
    public record Next(long offset, @Nullable Integer epoch) {
        static Next at(long offset) {
            return new Next(offset, null);
        }
    }

    public Offsets {
        partitions = Collections.unmodifiableMap(new TreeMap<>(partitions));
    }

    Next next(int partition) {
        return partitions.getOrDefault(partition, Next.at(0));
    }

    Offsets with(Map<Integer, Next> moved) {
        Map<Integer, Next> all = new HashMap<>(partitions);
        all.putAll(moved);
        return new Offsets(topicId, all);
    }

    /** How many offsets lie between this place and the partitions' ends. */
    public long lagBehind(Map<Integer, Long> ends) {
        return ends.entrySet().stream()
                .mapToLong(
                        end -> Math.max(0, end.getValue() - next(end.getKey()).offset()))
                .sum();
    }

    /** As {@link StartAt} reads it. */
    @Override
    public String toString() {
        return partitions.entrySet().stream()
                .map(partition ->
                        partition.getKey() + ":" + partition.getValue().offset())
                .collect(Collectors.joining(","));
    }
}
