package io.carbide.store.scan;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.store.file.BatchReader;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.file.RowIndex;
import io.carbide.store.file.SoughtKeys;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Index;
import io.carbide.store.table.Layout;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.ValueSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;

/**
 * What a scan reads. Rules narrow it; the filters above the scan stay, so narrowing too little is always safe.
 *
 * @param constraint holds for every row that the plan needs
 * @param partitions present once a partitioned table has been pruned
 * @param estimate present once statistics have been attached
 * @param isOneTask whether a single task reads it all
 */
public record ScanSource(
        Snapshot snapshot,
        List<DataFile> files,
        Constraint constraint,
        Optional<PartitionChoice> partitions,
        Optional<Statistics> estimate,
        boolean isOneTask,
        SummaryUse summaries) {
    private static final long FEW_ROWS = 1 << 20;

    /** Bounds the pages of long strings. */
    private static final long FEW_BYTES = 128 << 20;

    public ScanSource(
            Snapshot snapshot,
            List<DataFile> files,
            Constraint constraint,
            Optional<PartitionChoice> partitions,
            Optional<Statistics> estimate) {
        this(snapshot, files, constraint, partitions, estimate, false, SummaryUse.NONE);
    }

    public static ScanSource of(Snapshot snapshot, List<DataFile> files) {
        return new ScanSource(snapshot, files, Constraint.TRUE, Optional.empty(), Optional.empty());
    }

    public ScanSource withConstraint(Constraint narrower) {
        return new ScanSource(snapshot, files, narrower, partitions, estimate, isOneTask, summaries);
    }

    public ScanSource withEstimate(Statistics statistics) {
        return new ScanSource(snapshot, files, constraint, partitions, Optional.of(statistics), isOneTask, summaries);
    }

    public ScanSource inOneTask() {
        return new ScanSource(snapshot, files, constraint, partitions, estimate, true, summaries);
    }

    public ScanSource with(SummaryUse use) {
        return new ScanSource(snapshot, files, constraint, partitions, estimate, isOneTask, use);
    }

    /** For some columns of the rows that may pass the constraint. */
    public ReadRequest requestFor(List<Column> columns) {
        return ReadRequest.of(snapshot.definition(), columns, constraint, snapshot.cache());
    }

    /** Whether every way of passing the filter bounds the leading sort column or one of a Z-order, or names values of an indexed one, or a text index leaves few pages. */
    public boolean isSelective() {
        Layout layout = snapshot.definition().layout();
        return pins(
                        layout.isZOrdered() ? layout.zOrderColumns() : leadingColumn(),
                        values -> values.isBounded() || areFew(values))
                || searchesFewPages();
    }

    private boolean searchesFewPages() {
        if (constraint.mentions().isEmpty()) {
            return false;
        }
        List<FilePart> parts = parts();
        return parts.stream().mapToLong(FilePart::rows).sum() <= FEW_ROWS
                && parts.stream().mapToLong(FilePart::bytes).sum() <= FEW_BYTES;
    }

    /** Like {@link #isSelective}, where neither a range nor a Z-order is enough. */
    public boolean namesKeys() {
        return pins(leadingColumn(), ScanSource::areFew);
    }

    private List<Integer> leadingColumn() {
        List<Integer> sorted = snapshot.definition().layout().sortColumns();
        return sorted.subList(0, Math.min(1, sorted.size()));
    }

    private boolean pins(List<Integer> leading, Predicate<ValueSet> pinsLeading) {
        TableDefinition table = snapshot.definition();
        return !constraint.mayHold(leaf -> !(leading.contains(leaf.column())
                ? pinsLeading.test(leaf.values())
                : table.hasIndex(Index.Kind.ROWS, leaf.column())
                        && !leaf.values().hasNull()
                        && areFew(leaf.values())));
    }

    private static boolean areFew(ValueSet values) {
        return values.keys(RowIndex.MAX_KEYS).isPresent();
    }

    /** Reads through the cache for lookups, and stops early if the pages that it needs have more rows than the limit. */
    public BatchReader lookUp(List<Column> columns, long rowLimit) {
        SoughtKeys keys = soughtKeys();
        return BatchReader.forLookup(requestFor(columns), parts(keys), rowLimit).onMiss(keys::missedIn);
    }

    public SoughtKeys soughtKeys() {
        return new SoughtKeys(snapshot.definition(), constraint, snapshot.cache());
    }

    /** The blocklets left by key filters, by the buckets, by CarbonData's min/max index and by text indexes. */
    public List<FilePart> parts() {
        return parts(soughtKeys());
    }

    private List<FilePart> parts(SoughtKeys keys) {
        List<DataFile> left = keys.isEmpty()
                ? files
                : keys.filesAmong(
                        files instanceof FileSet set
                                ? set.derived(SoughtKeys.Candidates.class, SoughtKeys.Candidates::new)
                                : new SoughtKeys.Candidates(files));
        Optional<Set<Integer>> buckets = buckets();
        return FilePart.matching(
                buckets.map(kept -> left.stream()
                                .filter(file -> kept.contains(file.bucket()))
                                .toList())
                        .orElse(left),
                constraint,
                snapshot.cache());
    }

    private Optional<Set<Integer>> buckets() {
        Layout layout = snapshot.definition().layout();
        if (layout.bucketColumns().size() != 1) {
            return Optional.empty();
        }
        Column column = snapshot.definition().column(layout.bucketColumns().get(0));
        ValueSet values = constraint.valuesOf(column.id());
        if (values.hasNull()) {
            return Optional.empty();
        }
        Expression bucketOf = new HashPartitioning(
                        Scala.seqOf(new BoundReference(0, column.type(), true)), layout.buckets())
                .partitionIdExpression();
        return values.intersect(column.domain().all()).keys(RowIndex.MAX_KEYS).map(keys -> keys.stream()
                .map(key ->
                        (Integer) bucketOf.eval(Expressions.row(column.domain().valueOf(key))))
                .collect(Collectors.toSet()));
    }

    @Override
    public String toString() {
        String version = snapshot.travel().isPresent() ? ", Version: " + snapshot.version() : "";
        return snapshot.name()
                + version
                + partitions.map(choice -> ", " + choice).orElse("")
                + textIndexes();
    }

    private String textIndexes() {
        Set<Integer> searched =
                constraint.mentions().stream().map(Constraint.Mentions::column).collect(Collectors.toSet());
        return snapshot.definition().indexes().stream()
                .filter(index -> index.kind() == Index.Kind.TEXT && searched.contains(index.column()))
                .map(index -> ", Text index: " + index.name())
                .collect(Collectors.joining());
    }
}
