package io.carbide.store.scan;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The outcome of pruning one scan.
 *
 * @param kept the ids that users see
 * @param derivedPredicates what mappings and joins added to the filter, as SQL
 */
public record PartitionChoice(List<Long> kept, int total, List<String> derivedPredicates) {
    private static final int IDS_SHOWN = 50;

    @Override
    public String toString() {
        String ids = kept.stream().limit(IDS_SHOWN).map(String::valueOf).collect(Collectors.joining(", "));
        return "Partitions: " + kept.size() + " of " + total + " [" + ids + (kept.size() > IDS_SHOWN ? ", ...]" : "]")
                + (derivedPredicates.isEmpty() ? "" : ", Derived: " + derivedPredicates);
    }
}
