package io.carbide.router.direct;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Slot;
import io.carbide.router.lookup.PlannedTable;
import io.carbide.store.file.BatchReader;
import io.carbide.store.file.FileBounds;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.LeadingValues;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.SummaryUse;
import io.carbide.store.scan.TableScan;
import io.carbide.store.table.Column;
import io.carbide.store.values.Constraint;
import io.carbide.store.values.ValueSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The step of a scan and its filter. For the first rows by a column it reads only the pages that can hold them. */
final class ScanRows {
    private static final long MAX_ROWS_IN_PAGES = Budget.MAX_ROWS_READ / Budget.SLOW_READ;

    /** By this much the range is widened when the filter has left too few rows in it. */
    private static final int WIDENING = 16;

    private record First(int rows, Column column, SortOrder order) {}

    private final PlannedTable table;
    private final SummaryUse summaries;
    private final Expression filter;
    private final List<Attribute> output;
    private final List<Column> columns;
    private final Optional<First> first;

    private ScanRows(TableScan scan, Expression filter, Steps.Wanted wanted) {
        this.table = PlannedTable.of(scan.source().snapshot(), scan.output());
        this.summaries = scan.source().summaries();
        this.filter = filter;
        this.output = Plans.output(scan).stream()
                .filter(column ->
                        wanted.columns().contains(column) || filter.references().contains(column))
                .toList();
        this.columns = output.stream()
                .map(column -> scan.columnOf(column).orElseThrow())
                .toList();
        this.first = wanted.order().flatMap(order -> scan.columnOf(order.child())
                .map(column -> new First(wanted.first().orElseThrow(), column, order)));
    }

    static Step.Recipe of(TableScan scan, Expression filter, Steps.Wanted wanted) {
        ScanRows reading = new ScanRows(scan, filter, wanted);
        return binder -> {
            Predicate<InternalRow> passes = binder.condition(filter, reading.output);
            binder.beforeEachRun(reading::prune);
            return new Step(reading.output, run -> reading.read(run, passes));
        };
    }

    private void prune(Run run) {
        ScanSource source = run.prune(table, Slot.fill(filter, run.slots())).with(summaries);
        Budget.require(source.files().size() <= Budget.MAX_FILES
                && (first.isPresent() || source.isSelective() || isSmall(source.parts())));
        run.pruned().put(this, source);
    }

    private boolean isSmall(List<FilePart> parts) {
        boolean filters = !Expressions.conjuncts(filter).stream()
                .allMatch(part -> part instanceof IsNotNull || part instanceof Literal);
        return rowsIn(parts) <= (filters ? MAX_ROWS_IN_PAGES : Budget.MAX_ROWS_HELD);
    }

    private static long rowsIn(List<FilePart> parts) {
        return parts.stream().mapToLong(FilePart::rows).sum();
    }

    private List<InternalRow> read(Run run, Predicate<InternalRow> passes) {
        ScanSource source = requireNonNull(run.pruned().get(this));
        run.scans().add(source);
        Optional<List<InternalRow>> enough =
                source.namesKeys() ? Optional.empty() : first.flatMap(wanted -> readFirst(wanted, source, run, passes));
        if (enough.isPresent()) {
            return enough.get();
        }
        if (source.isSelective()) {
            return rowsOf(source.lookUp(columns, MAX_ROWS_IN_PAGES), passes, run);
        }
        List<FilePart> parts = source.parts();
        ReadRequest request = source.requestFor(columns);
        Budget.require(isSmall(parts));
        return rowsOf(
                request.fitsCache(rowsIn(parts))
                        ? BatchReader.forReport(request, parts)
                        : BatchReader.forScan(request, parts),
                passes,
                run);
    }

    /** All rows up to some value of the column, if those are enough. The bounds only suggest that value. */
    private Optional<List<InternalRow>> readFirst(
            First wanted, ScanSource source, Run run, Predicate<InternalRow> passes) {
        int column = wanted.column().id();
        ValueSet allowed = source.constraint().valuesOf(column);
        List<FileBounds> files = source.parts().stream()
                .map(FilePart::file)
                .distinct()
                .map(file -> new FileBounds(file, source.snapshot().cache()))
                .toList();
        if (wanted.order().nullOrdering() == NullsFirst$.MODULE$
                && allowed.hasNull()
                && files.stream().anyMatch(file -> file.mayHoldNull(column))) {
            return Optional.empty();
        }
        LeadingValues leading = wanted.order().isAscending()
                ? LeadingValues.lowest(files, column, allowed)
                : LeadingValues.highest(files, column, allowed);
        for (long rows = Math.max(1, wanted.rows()); ; rows *= WIDENING) {
            Optional<ValueSet> range = leading.holding(rows);
            if (range.isEmpty()) {
                return Optional.empty();
            }
            ScanSource narrowed =
                    source.withConstraint(source.constraint().and(Constraint.within(column, range.get())));
            List<InternalRow> found = rowsOf(narrowed.lookUp(columns, MAX_ROWS_IN_PAGES), passes, run);
            if (found.size() >= wanted.rows()) {
                return Optional.of(found);
            }
        }
    }

    private List<InternalRow> rowsOf(BatchReader pages, Predicate<InternalRow> passes, Run run) {
        Budget budget = run.budget();
        List<InternalRow> rows = new ArrayList<>();
        DataType[] types = columns.stream().map(Column::storedType).toArray(DataType[]::new);
        try (pages) {
            while (pages.hasNext()) {
                requireNonNull(pages.next()).rowIterator().forEachRemaining(row -> {
                    budget.evaluate(1);
                    if (passes.test(row)) {
                        budget.hold(copyOf(row, types), rows);
                    }
                });
            }
            run.statement().context().scanned().add(pages.rowsRead());
            Budget.require(!pages.hasStoppedEarly());
            budget.read(Budget.SLOW_READ * pages.rowsRead());
        }
        return rows;
    }

    /** A row of a batch is overwritten by the next. */
    private static InternalRow copyOf(InternalRow row, DataType[] types) {
        @Nullable Object[] values = new Object[types.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.isNullAt(i) ? null : InternalRow.copyValue(row.get(i, types[i]));
        }
        return Expressions.row(values);
    }
}
