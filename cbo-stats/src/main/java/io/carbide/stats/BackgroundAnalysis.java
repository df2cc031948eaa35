package io.carbide.stats;

import io.carbide.engine.sql.Command;
import io.carbide.engine.sql.Result;
import io.carbide.stats.sketch.StaleFiles;
import io.carbide.stats.sketch.TableStatistics;
import io.carbide.store.Pins;
import io.carbide.store.Snapshot;
import io.carbide.store.TableStore;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;

/** Analyzes new files in short steps on one core. It pins a snapshot as any reader does, and takes no lock. */
final class BackgroundAnalysis {
    /** Loads often come in bursts, whose small files are soon compacted. */
    private static final Duration QUIET = Duration.ofSeconds(2);

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(10);
    private static final long ROWS_PER_STEP = 2_000_000;
    private static final int FILES_PER_STEP = 200;

    private final TableStore store;

    // Both by table id.
    private final Map<String, Instant> staleSince = new ConcurrentHashMap<>();
    private final Map<String, Instant> pausedUntil = new ConcurrentHashMap<>();

    BackgroundAnalysis(TableStore store) {
        this.store = store;
    }

    List<Command> due(Instant now) {
        List<Snapshot> stale = store.tables().stream()
                .filter(table -> Boolean.parseBoolean(
                        table.definition().properties().getOrDefault(TableDefinition.AUTO_ANALYZE, "true")))
                .filter(table -> !StaleFiles.of(table).isEmpty())
                .toList();
        staleSince
                .keySet()
                .retainAll(stale.stream().map(table -> table.definition().id()).collect(Collectors.toSet()));
        pausedUntil.values().removeIf(now::isAfter);
        List<Command> work = new ArrayList<>();
        for (Snapshot table : stale) {
            String id = table.definition().id();
            boolean isOverdue = staleSince
                    .computeIfAbsent(id, key -> now)
                    .plus(LONGEST_WAIT)
                    .isBefore(now);
            if ((isOverdue || table.createdAt().plus(QUIET).isBefore(now)) && !pausedUntil.containsKey(id)) {
                work.add(context -> {
                    pausedUntil.put(id, now.plus(PAUSE_AFTER_FAILURE));
                    Pins.of(context)
                            .find(table.name())
                            .ifPresent(pinned -> step(pinned, context.session().sparkContext()));
                    pausedUntil.remove(id);
                    return Result.none();
                });
            }
        }
        return work;
    }

    private static void step(Snapshot table, SparkContext spark) {
        StaleFiles stale = StaleFiles.of(table);
        List<DataFile> chosen = new ArrayList<>();
        Iterator<DataFile> waiting = stale.among(table.files()).iterator();
        while (waiting.hasNext() && chosen.size() < FILES_PER_STEP && TableStatistics.rowsOf(chosen) < ROWS_PER_STEP) {
            chosen.add(waiting.next());
        }
        stale.analyze(chosen, 1, spark);
        if (!waiting.hasNext()) {
            // Merges the changed partitions now, to spare the next query.
            new TableStatistics(table, table.files());
        }
    }
}
