package io.carbide.stats.sketch;

import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The statistics of some files of a table: merged for each partition, then over the partitions, and cached at both steps. */
public final class TableStatistics {
    private final StatisticsCache cache;
    private final List<List<DataFile>> partitions = new ArrayList<>();
    private final List<FileSketches> sketches = new ArrayList<>();
    private final List<DataFile> staleFiles;

    /** @param files of a pinned snapshot */
    TableStatistics(Snapshot snapshot, List<DataFile> files, StatisticsCache cache) {
        this.cache = cache;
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
        FileSketches merged = cache.partitions.getIfPresent(files);
        if (merged == null) {
            List<FileSketches> parts = new ArrayList<>();
            partition.forEach(file -> FileSketches.read(file).ifPresentOrElse(parts::add, () -> {
                files.remove(file);
                stale.add(file);
            }));
            merged = FileSketches.merge(parts);
            cache.partitions.put(files, merged);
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
        return cache.columns.get(
                new StatisticsCache.ColumnName(partitions, column),
                name -> ColumnStatistics.of(
                        FileSketches.mergeColumn(sketches, column.id()), analyzedRows(), column.domain()));
    }
}
