package io.carbide.insight.advice;

import com.google.common.base.Suppliers;
import io.carbide.engine.sql.SqlText;
import io.carbide.stats.EstimateGroups;
import io.carbide.stats.sketch.ColumnStatistics;
import io.carbide.stats.sketch.SketchKind;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.stats.sketch.TableStatistics;
import io.carbide.store.SideFileUpkeep;
import io.carbide.store.file.ValueSummary;
import io.carbide.store.scan.Demand;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.table.TableDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;

/** A table under review, as it is now. */
final class AdvisedTable {
    /** Up to so many rows are analyzed on the spot, so that advice need not wait for the background. */
    private static final long ROWS_ANALYZED_AT_ONCE = 1_000_000;

    private final Snapshot snapshot;
    private final StatisticsCache cache;
    private final SideFileUpkeep sideFiles;
    private final SparkContext spark;
    private final Supplier<Snapshot> analyzed = Suppliers.memoize(this::analyze);
    private final Supplier<Optional<TableStatistics>> statistics = Suppliers.memoize(this::readStatistics);

    /** @param snapshot must be pinned */
    AdvisedTable(Snapshot snapshot, StatisticsCache cache, SideFileUpkeep sideFiles, SparkContext spark) {
        this.sideFiles = sideFiles;
        this.cache = cache;
        this.snapshot = snapshot;
        this.spark = spark;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    TableDefinition table() {
        return snapshot.definition();
    }

    long rows() {
        return FileSet.rowsOf(snapshot.files());
    }

    int cores() {
        return spark.defaultParallelism();
    }

    /** Empty if the column has been dropped since. */
    Optional<Column> column(int id) {
        return table().columns().stream().filter(column -> column.id() == id).findAny();
    }

    /** Whether a lookup by this column already reads next to nothing. */
    boolean isKey(int column) {
        return table().layout().sortColumns().indexOf(column) == 0 || table().hasIndex(Index.Kind.ROWS, column);
    }

    /** Empty while most rows have no statistics. */
    OptionalLong distinctValues(Column column) {
        return statistics.get().stream()
                .mapToLong(known -> known.of(column).distinct())
                .findAny();
    }

    /** Empty while most rows have none. */
    Optional<ColumnStatistics> statisticsOf(Column column) {
        return statistics.get().map(known -> known.of(column));
    }

    /** In how many partitions a value lies, on average; empty if a learned mapping could not hold the values exactly. */
    OptionalDouble partitionsPerValue(Column column) {
        long distinct = distinctValues(column).orElse(0);
        long sum = 0;
        for (FileSet.Group partition : analyzed.get().files().groups()) {
            long inPartition =
                    cache.of(analyzed.get(), partition.files()).of(column).distinct();
            if (inPartition > ValueSummary.MAX_RANGES) {
                return OptionalDouble.empty();
            }
            sum += inPartition;
        }
        return distinct == 0 ? OptionalDouble.empty() : OptionalDouble.of(Math.max(1, (double) sum / distinct));
    }

    /** Empty while most rows have no statistics. Each partition has groups of its own. */
    OptionalLong groupsBy(Collection<Demand.Grouping> keys) {
        if (statistics.get().isEmpty()) {
            return OptionalLong.empty();
        }
        double groups = 0;
        for (FileSet.Group partition : analyzed.get().files().groups()) {
            EstimateGroups estimate = new EstimateGroups(cache.of(analyzed.get(), partition.files()));
            double combinations = keys.stream()
                    .mapToDouble(key -> key.period() == null
                            ? estimate.valuesOf(table().column(key.column()))
                            : estimate.periodsOf(table().column(key.column()), key.period()))
                    .reduce(1, (left, right) -> left * right);
            groups += Math.min(combinations, FileSet.rowsOf(partition.files()));
        }
        return OptionalLong.of(Math.round(groups));
    }

    private Snapshot analyze() {
        List<DataFile> missing =
                SideFileUpkeep.lacking(SketchKind.INSTANCE, snapshot.files()).toList();
        boolean analyzes = FileSet.rowsOf(missing) <= ROWS_ANALYZED_AT_ONCE
                && !"false".equals(table().properties().get(TableDefinition.AUTO_ANALYZE));
        return analyzes ? sideFiles.buildOnOneCore(snapshot, SketchKind.INSTANCE, missing) : snapshot;
    }

    private Optional<TableStatistics> readStatistics() {
        TableStatistics known = cache.of(analyzed.get(), analyzed.get().files());
        return known.analyzedRows() * 2 > rows() ? Optional.of(known) : Optional.empty();
    }

    String setting(Map<String, String> properties) {
        return "ALTER TABLE " + snapshot.name().sql() + " SET " + clauseOf(properties);
    }

    String repartitioning(List<Column> columns, Map<String, String> properties) {
        return "ALTER TABLE " + snapshot.name().sql() + " REPARTITION BY "
                + columns.stream()
                        .map(column -> SqlText.identifier(column.name()))
                        .collect(Collectors.joining(", ", "(", ")"))
                + (properties.isEmpty() ? "" : " " + clauseOf(properties));
    }

    private static String clauseOf(Map<String, String> properties) {
        return new TreeMap<>(properties)
                .entrySet().stream()
                        .map(property -> SqlText.string(property.getKey()) + "=" + SqlText.string(property.getValue()))
                        .collect(Collectors.joining(", ", "TBLPROPERTIES (", ")"));
    }
}
