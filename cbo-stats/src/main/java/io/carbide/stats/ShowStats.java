package io.carbide.stats;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.StatementContext;
import io.carbide.stats.sketch.ColumnStatistics;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.stats.sketch.TableStatistics;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StringType;

/** The result of SHOW STATS: a row for each column, then one for the table, whose name is NULL. */
final class ShowStats {
    private static final int BINS_SHOWN = 8;

    /** One choice of the result's columns. */
    interface Form {
        Result of(
                Snapshot table,
                List<ShownColumn> columns,
                List<DataFile> files,
                StatisticsCache cache,
                StatementContext context);
    }

    private ShowStats() {}

    /** As in Presto and Trino, which give a size only for text, and bounds for anything else. */
    static Result brief(
            Snapshot table,
            List<ShownColumn> columns,
            List<DataFile> files,
            StatisticsCache cache,
            StatementContext context) {
        TableStatistics statistics = cache.of(table, files);
        Result.Builder result = Result.table("column_name STRING, data_size DOUBLE, distinct_values_count DOUBLE,"
                + " nulls_fraction DOUBLE, row_count DOUBLE, low_value STRING, high_value STRING");
        // This form has no column to say that its figures are of some rows only.
        boolean isStale = staleRowsOf(statistics, files) > 0;
        if (isStale) {
            context.warn(
                    "Some rows are not analyzed, so the columns' figures are of the others, and have no bounds. Run ANALYZE");
        }
        for (ShownColumn shown : columns) {
            Column column = shown.stored().orElse(null);
            if (column == null
                    || statistics.analyzedAt().isEmpty()
                    || statistics.of(column).rows() == 0) {
                result.row(shown.name(), null, null, null, null, null, null);
                continue;
            }
            ColumnStatistics figures = statistics.of(column);
            boolean isText = column.storedType() instanceof StringType;
            List<String> bounds =
                    isText || isStale ? List.of() : boundsOf(column, figures.boundaries(), context.zone());
            result.row(
                    shown.name(),
                    isText ? Double.valueOf((double) figures.textBytes()) : null,
                    (double) figures.distinct(),
                    (double) figures.nulls() / figures.rows(),
                    null,
                    bounds.isEmpty() ? null : bounds.get(0),
                    bounds.isEmpty() ? null : bounds.get(BINS_SHOWN));
        }
        return result.row(null, null, null, null, (double) FileSet.rowsOf(files), null, null)
                .build();
    }

    static Result full(
            Snapshot table,
            List<ShownColumn> columns,
            List<DataFile> files,
            StatisticsCache cache,
            StatementContext context) {
        TableStatistics statistics = cache.of(table, files);
        Result.Builder result = Result.table(
                "column_name STRING, data_size BIGINT, distinct_values_count BIGINT, nulls_count BIGINT,"
                        + " row_count BIGINT, low_value STRING, high_value STRING, histogram ARRAY<STRING>, stale_rows BIGINT, analyzed_at TIMESTAMP");
        long staleRows = staleRowsOf(statistics, files);
        Instant analyzedAt = statistics.analyzedAt().orElse(null);
        for (ShownColumn shown : columns) {
            Column column = shown.stored().orElse(null);
            if (column == null || analyzedAt == null) {
                result.row(shown.name(), null, null, null, null, null, null, null, staleRows, null);
                continue;
            }
            ColumnStatistics figures = statistics.of(column);
            List<String> bounds = boundsOf(column, figures.boundaries(), context.zone());
            result.row(
                    shown.name(),
                    column.storedType() instanceof StringType
                            ? figures.textBytes()
                            : (figures.rows() - figures.nulls()) * column.type().defaultSize(),
                    figures.distinct(),
                    figures.nulls(),
                    figures.rows(),
                    bounds.isEmpty() ? null : bounds.get(0),
                    bounds.isEmpty() ? null : bounds.get(BINS_SHOWN),
                    bounds.isEmpty() ? null : bounds.toArray(),
                    staleRows,
                    analyzedAt);
        }
        long bytes = files.stream().mapToLong(DataFile::bytes).sum();
        return result.row(null, bytes, null, null, FileSet.rowsOf(files), null, null, null, staleRows, analyzedAt)
                .build();
    }

    private static long staleRowsOf(TableStatistics statistics, List<DataFile> files) {
        long unanalyzedRows = FileSet.rowsOf(statistics.staleFiles());
        // A file's figures go on counting the rows that are marked in it.
        return unanalyzedRows + statistics.analyzedRows() - (FileSet.rowsOf(files) - unanalyzedRows);
    }

    /** None for binary and nested values, whose stored text means nothing to users. */
    private static List<String> boundsOf(Column column, List<Key> boundaries, ZoneId zone) {
        if (boundaries.isEmpty() || !Domain.exists(column.type())) {
            return List.of();
        }
        return IntStream.rangeClosed(0, BINS_SHOWN)
                .mapToObj(bin -> boundaries.get(bin * (boundaries.size() - 1) / BINS_SHOWN))
                .map(key -> Expressions.toText(column.domain().valueOf(key), column.type(), zone))
                .toList();
    }
}
