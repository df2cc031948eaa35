package io.carbide.stats.sketch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.store.Snapshot;
import io.carbide.store.file.FileCache;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The statistics of some files of a table: merged for each partition, then over the partitions, and cached at both steps. */
public final class TableStatistics {
    private record ColumnName(List<List<DataFile>> partitions, Column column) {}

    // Both are keyed by files, which never change, so no entry can be out of date.
    private static final Cache<List<DataFile>, FileSketches> PARTITIONS = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterAccess(Duration.ofDays(1))
            .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
            .<List<DataFile>, FileSketches>weigher((files, sketches) -> sketches.weight())
            .build();
    private static final Cache<ColumnName, ColumnStatistics> COLUMNS = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterAccess(Duration.ofDays(1))
            .maximumSize(500)
            .build();

    static {
        FileCache.onForget(deleted -> {
            PARTITIONS.asMap().keySet().removeIf(files -> !Collections.disjoint(deleted, files));
            COLUMNS.asMap().keySet().removeIf(name -> name.partitions().stream()
                    .anyMatch(files -> !Collections.disjoint(deleted, files)));
        });
    }

    private final List<List<DataFile>> partitions = new ArrayList<>();
    private final List<FileSketches> sketches = new ArrayList<>();
    private final List<DataFile> staleFiles;

    /** @param files of a pinned snapshot */
    public TableStatistics(Snapshot snapshot, List<DataFile> files) {
        StaleFiles stale = StaleFiles.of(snapshot);
        // Files that a running write has staged are not the snapshot's.
        Predicate<DataFile> isAnalyzed = file -> file.segment() <= snapshot.version() && !stale.contains(file);
        files.stream()
                .filter(isAnalyzed)
                .collect(Collectors.groupingBy(DataFile::partition))
                .values()
                .forEach(partition -> load(partition, stale));
        staleFiles = files.stream().filter(isAnalyzed.negate()).toList();
    }

    private void load(List<DataFile> partition, StaleFiles stale) {
        List<DataFile> files = new ArrayList<>(partition);
        FileSketches merged = PARTITIONS.getIfPresent(files);
        if (merged == null) {
            List<FileSketches> parts = new ArrayList<>();
            partition.forEach(file -> FileSketches.read(file).ifPresentOrElse(parts::add, () -> {
                files.remove(file);
                stale.add(file);
            }));
            merged = FileSketches.merge(parts);
            PARTITIONS.put(files, merged);
        }
        partitions.add(files);
        sketches.add(merged);
    }

    public static long rowsOf(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }

    public long analyzedRows() {
        return sketches.stream().mapToLong(FileSketches::rows).sum();
    }

    /** The files that the figures leave out. */
    public List<DataFile> staleFiles() {
        return staleFiles;
    }

    /** When the oldest of the figures was taken. */
    public Optional<Instant> analyzedAt() {
        return sketches.stream()
                .filter(part -> part.rows() > 0)
                .map(part -> Instant.ofEpochMilli(part.analyzedAt()))
                .min(Comparator.naturalOrder());
    }

    public ColumnStatistics of(Column column) {
        return COLUMNS.get(
                new ColumnName(partitions, column),
                name -> ColumnStatistics.of(
                        FileSketches.mergeColumn(sketches, column.id()), analyzedRows(), column.domain()));
    }
}
