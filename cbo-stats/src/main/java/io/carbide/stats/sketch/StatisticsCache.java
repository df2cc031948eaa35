package io.carbide.stats.sketch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Gives the statistics of a store's tables, and remembers what it has merged for that. */
public final class StatisticsCache {
    record ColumnName(List<List<DataFile>> partitions, Column column) {}

    // Both are keyed by files, which never change, so no entry can be out of date.
    final Cache<List<DataFile>, FileSketches> partitions = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterAccess(Duration.ofDays(1))
            .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
            .<List<DataFile>, FileSketches>weigher((files, sketches) -> sketches.weight())
            .build();
    final Cache<ColumnName, ColumnStatistics> columns = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterAccess(Duration.ofDays(1))
            .maximumSize(500)
            .build();

    public TableStatistics of(Snapshot pinned, List<DataFile> files) {
        return new TableStatistics(pinned, files, this);
    }

    /** Drops the figures of deleted files, which hold some of their values. */
    public void forget(Set<DataFile> deleted) {
        partitions.asMap().keySet().removeIf(files -> !Collections.disjoint(deleted, files));
        columns.asMap().keySet().removeIf(name -> name.partitions().stream()
                .anyMatch(files -> !Collections.disjoint(deleted, files)));
    }
}
