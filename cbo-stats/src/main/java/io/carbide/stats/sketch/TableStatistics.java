package io.carbide.stats.sketch;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.carbide.store.file.FetchTogether;
import io.carbide.store.file.FileCache;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        Map<Boolean, List<DataFile>> isStale =
                files.stream().collect(Collectors.partitioningBy(SketchKind.INSTANCE::isMissingFrom));
        staleFiles = new ArrayList<>(requireNonNull(isStale.get(true)));
        Collection<List<DataFile>> analyzed = requireNonNull(isStale.get(false)).stream()
                .collect(Collectors.groupingBy(DataFile::partition))
                .values();
        FileCache fileCache = FetchTogether.sideFiles(
                Iterables.concat(analyzed), SketchKind.INSTANCE.name()::equals, snapshot.cache());
        analyzed.forEach(partition -> load(partition, fileCache));
    }

    private void load(List<DataFile> partition, FileCache fileCache) {
        List<DataFile> files = new ArrayList<>(partition);
        FileSketches merged = cache.partitions.getIfPresent(files);
        if (merged == null) {
            List<FileSketches> parts = new ArrayList<>();
            partition.forEach(file -> FileSketches.read(file, fileCache).ifPresentOrElse(parts::add, () -> {
                files.remove(file);
                staleFiles.add(file);
            }));
            merged = FileSketches.merge(parts);
            cache.partitions.put(files, merged);
        }
        partitions.add(files);
        sketches.add(merged);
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
