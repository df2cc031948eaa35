package io.carbide.insight.diagnosis;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.internals.SparkMetric;
import io.carbide.engine.interop.Scala;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.RowIndex;
import io.carbide.store.scan.Demand;
import io.carbide.store.scan.PartitionChoice;
import io.carbide.store.scan.ScanExec;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.SummaryUse;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.jspecify.annotations.Nullable;

/**
 * How one scan used a table, without any value. Columns are given by id. The names of the components are part of
 * history's stored format.
 *
 * @param partitions the ids of those that were read, as in {@code 0,3-7}
 * @param partitionsTotal 0 for a table that is not partitioned
 * @param partitionsWithRows how many of those that were read have files
 * @param rowsScanned at most so many of its rows lay in the pages that were opened
 * @param summaries those that served it
 * @param demand what a summary needs in order to serve it, if one can
 */
public record TableUse(
        String tableId,
        String table,
        String partitions,
        int partitionsTotal,
        int partitionsWithRows,
        long rowsScanned,
        List<Filter> filters,
        List<Shuffle> shuffles,
        List<String> summaries,
        @Nullable Demand demand) {
    public TableUse {
        // Stored entries may lack it.
        summaries = Objects.requireNonNullElse(summaries, List.of());
    }

    /**
     * A condition on one column that every row had to meet.
     *
     * @param values how many values it allows, or 0 for a range
     * @param partitionsInRange those of the partitions read that have a page whose bounds allow it
     * @param spanMs for dates and times, from the first that it allows to the last
     */
    public record Filter(int column, int values, int partitionsInRange, long spanMs) {}

    /** Rows of the scan that were shuffled by some of its columns, for a join, a grouping or a window. */
    public record Shuffle(List<Integer> columns, long rows) {}

    public Optional<Filter> filterOn(int column) {
        return filters.stream().filter(filter -> filter.column() == column).findAny();
    }

    /** Reads nothing of the table, so it can be called after the statement has ended. */
    static TableUse brief(ScanSource scan) {
        return of(scan, 0, 0, List.of(), List.of(), SummaryUse.NONE);
    }

    /**
     * The snapshot must still be pinned.
     *
     * @param rowsScanned by the whole statement
     */
    static TableUse measured(ScanSource scan, List<ShuffleExchangeExec> exchanges, long rowsScanned) {
        List<Filter> filters = new ArrayList<>();
        for (Column column : scan.snapshot().definition().columns()) {
            ValueSet values = scan.constraint().valuesOf(column.id());
            boolean excludesAFewOnly =
                    values.complement().withoutNull().keys(RowIndex.MAX_KEYS).isPresent();
            if (!values.hasNull() && !excludesAFewOnly) {
                int keys = values.keys(RowIndex.MAX_KEYS).map(List::size).orElse(0);
                filters.add(new Filter(
                        column.id(),
                        keys,
                        partitionsThatMayHold(scan, Constraint.within(column.id(), values)),
                        rowsScanned == 0 ? 0 : TimeSpan.millisOf(values, column, scan)));
            }
        }
        List<Shuffle> shuffles = new ArrayList<>();
        for (ShuffleExchangeExec exchange : exchanges) {
            if (exchange.outputPartitioning() instanceof HashPartitioning hash
                    && exchange.shuffleOrigin() == ENSURE_REQUIREMENTS$.MODULE$) {
                long rows = SparkMetric.SHUFFLE_ROWS_WRITTEN
                        .of(exchange)
                        .orElseThrow()
                        .value();
                columnsOf(Scala.list(hash.expressions()), exchange.child(), scan)
                        .ifPresent(columns -> shuffles.add(new Shuffle(columns, rows)));
            }
        }
        long ownRows = Math.min(rowsScanned, FileSet.rowsOf(scan.files()));
        return of(scan, partitionsOf(scan.files().stream()), ownRows, filters, shuffles, scan.summaries());
    }

    private static int partitionsThatMayHold(ScanSource scan, Constraint constraint) {
        if (scan.partitions().isEmpty()) {
            return 0;
        }
        List<FilePart> parts =
                FilePart.matching(scan.files(), constraint, scan.snapshot().cache());
        return partitionsOf(parts.stream().map(FilePart::file));
    }

    private static TableUse of(
            ScanSource scan,
            int partitionsWithRows,
            long rowsScanned,
            List<Filter> filters,
            List<Shuffle> shuffles,
            SummaryUse use) {
        return new TableUse(
                scan.snapshot().definition().id(),
                scan.snapshot().name().toString(),
                runsOf(scan.partitions().map(PartitionChoice::kept).orElse(List.of())),
                scan.partitions().map(PartitionChoice::total).orElse(0),
                partitionsWithRows,
                rowsScanned,
                filters,
                shuffles,
                use.served(),
                use.demand().orElse(null));
    }

    private static int partitionsOf(Stream<DataFile> files) {
        return (int) files.mapToLong(DataFile::partition).distinct().count();
    }

    /** The scan's columns that the keys are, if its rows reach the plan with no exchange in between. */
    private static Optional<List<Integer>> columnsOf(List<Expression> keys, SparkPlan plan, ScanSource source) {
        if (plan instanceof ScanExec scan) {
            List<Attribute> output = Scala.list(scan.output());
            boolean areColumns = scan.source().snapshot() == source.snapshot()
                    && scan.source().files().equals(source.files())
                    && keys.stream().allMatch(key -> output.stream().anyMatch(key::semanticEquals));
            return !areColumns
                    ? Optional.empty()
                    : Optional.of(keys.stream()
                            .map(key -> scan.columns()
                                    .get(Iterables.indexOf(output, key::semanticEquals))
                                    .id())
                            .distinct()
                            .toList());
        }
        if (plan instanceof Exchange || plan instanceof UnionExec) {
            return Optional.empty();
        }
        List<Expression> below = plan instanceof ProjectExec project
                ? keys.stream()
                        .map(key -> Plans.inline(key, Scala.list(project.projectList())))
                        .toList()
                : keys;
        return Scala.list(plan.children()).stream()
                .flatMap(child -> columnsOf(below, child, source).stream())
                .findFirst();
    }

    static String runsOf(List<Long> ids) {
        long[] sorted = ids.stream().mapToLong(Long::longValue).sorted().toArray();
        StringJoiner runs = new StringJoiner(",");
        int first = 0;
        for (int i = 0; i < sorted.length; i++) {
            if (i + 1 == sorted.length || sorted[i + 1] != sorted[i] + 1) {
                runs.add(first == i ? Long.toString(sorted[i]) : sorted[first] + "-" + sorted[i]);
                first = i + 1;
            }
        }
        return runs.toString();
    }
}
