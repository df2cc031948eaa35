package io.carbide.stats;

import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.stats.sketch.TableStatistics;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.TimeGrain;
import java.util.List;
import java.util.Optional;

/** Estimates how many values a key of a grouping has, from the statistics of some files. */
public record EstimateGroups(TableStatistics statistics) {
    /** Empty unless most of the rows have been analyzed. */
    public static Optional<EstimateGroups> of(Snapshot pinned, List<DataFile> files, StatisticsCache cache) {
        TableStatistics known = cache.of(pinned, files);
        return known.analyzedRows() > FileSet.rowsOf(known.staleFiles())
                ? Optional.of(new EstimateGroups(known))
                : Optional.empty();
    }

    public double valuesOf(Column column) {
        return Math.max(1, statistics.of(column).distinct());
    }

    /** The periods in which a column of dates or times has a value. */
    public double periodsOf(Column column, TimeGrain.Period period) {
        List<Key> boundaries = statistics.of(column).boundaries();
        if (boundaries.isEmpty()) {
            return 1;
        }
        Domain domain = column.domain();
        double millis = domain.millisOf(boundaries.get(boundaries.size() - 1)) - domain.millisOf(boundaries.get(0));
        return Math.min(valuesOf(column), 1 + Math.floor(millis / period.millis()));
    }
}
