package io.carbide.insight.advice;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.carbide.insight.diagnosis.TableUse;
import io.carbide.insight.history.HistoryEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What recent statements did with one table.
 *
 * @param lookups how many the lookup lane answered
 */
record Workload(List<Scan> scans, int lookups) {
    static final Workload NONE = new Workload(List.of(), 0);

    /** Fewer statements are no habit. */
    static final int FREQUENT = 3;

    /**
     * A statement's scan of the table, on Spark or in a direct report.
     *
     * @param run the statement itself, or the one whose result it took from the cache
     */
    record Scan(String statementId, HistoryEntry run, TableUse use) {}

    /** By table id. */
    static Map<String, Workload> of(List<HistoryEntry> newestFirst) {
        Map<String, List<Scan>> scans = new HashMap<>();
        Map<String, Integer> lookups = new HashMap<>();
        Map<String, HistoryEntry> lastRuns = new HashMap<>();
        for (HistoryEntry entry : Lists.reverse(newestFirst)) {
            if (entry.errorCode() != null) {
                // Its times and counts are those of a part of the work.
                continue;
            }
            if (entry.isLookup()) {
                entry.tables().forEach(use -> lookups.merge(use.tableId(), 1, Integer::sum));
                continue;
            }
            // A cached result is demand all the same: the next commit sends its statement to Spark again.
            HistoryEntry run =
                    entry.route().equals("cache") ? lastRuns.getOrDefault(entry.fingerprint(), entry) : entry;
            lastRuns.put(entry.fingerprint(), run);
            run.tables().forEach(use -> scans.computeIfAbsent(use.tableId(), id -> new ArrayList<>())
                    .add(new Scan(entry.id(), run, use)));
        }
        return Maps.toMap(
                Sets.union(scans.keySet(), lookups.keySet()),
                id -> new Workload(scans.getOrDefault(id, List.of()), lookups.getOrDefault(id, 0)));
    }

    /** Groups the scans by keys that they have, and gives the groups of many statements, the largest first. */
    <K> List<Map.Entry<K, List<Scan>>> frequent(Function<Scan, Stream<K>> keys) {
        Map<K, List<Scan>> groups = new LinkedHashMap<>();
        scans.forEach(
                scan -> keys.apply(scan).distinct().forEach(key -> groups.computeIfAbsent(key, any -> new ArrayList<>())
                        .add(scan)));
        return groups.entrySet().stream()
                .filter(group -> statementsIn(group.getValue()) >= FREQUENT)
                .sorted(Comparator.comparingInt(group -> -statementsIn(group.getValue())))
                .toList();
    }

    static int statementsIn(List<Scan> scans) {
        return (int) scans.stream().map(Scan::statementId).distinct().count();
    }

    static double averageMs(List<Scan> scans) {
        return scans.stream()
                .mapToDouble(scan -> scan.run().elapsedMs() - scan.run().queuedMs())
                .average()
                .orElse(0);
    }
}
