package io.carbide.stream.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What lies between two places in a topic, in the order of its arrival. */
public record Fetched(Offsets from, Offsets to, List<Entry> entries) {
    /** A record that has a value. */
    public record Entry(int partition, long offset, byte[] value) {}

    public Fetched {
        entries = List.copyOf(entries);
    }

    /** The records that came before the one at this index. */
    public Fetched before(int index) {
        Map<Integer, Offsets.Next> firstLeftOut = new HashMap<>();
        entries.subList(index, entries.size())
                .forEach(entry -> firstLeftOut.putIfAbsent(entry.partition(), Offsets.Next.at(entry.offset())));
        return new Fetched(from, to.with(firstLeftOut), entries.subList(0, index));
    }

    /** It may have with no entries, over aborted transactions and records that have no value. */
    public boolean hasMoved() {
        return to.partitions().keySet().stream()
                .anyMatch(partition ->
                        to.next(partition).offset() != from.next(partition).offset());
    }
}
