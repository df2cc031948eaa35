package io.carbide.stream.kafka;

import java.util.Map;

/**
 * What a topic holds at one moment, by partition.
 *
 * @param ends the offset after the last record that can be read
 */
public record Extent(String topicId, Map<Integer, Long> firsts, Map<Integer, Long> ends) {
    public Extent {
        firsts = Map.copyOf(firsts);
        ends = Map.copyOf(ends);
    }

    long first(int partition) {
        return firsts.getOrDefault(partition, 0L);
    }

    long end(int partition) {
        return ends.getOrDefault(partition, 0L);
    }
}
