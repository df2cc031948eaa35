package io.carbide.table.write;

import com.google.common.collect.Sets;
import io.carbide.engine.assign.CommonTypes;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Partition;
import io.carbide.partition.scheme.RowPlacer;
import io.carbide.partition.scheme.Scheme;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.export.MisreadColumns;
import io.carbide.store.file.DataFileWriter;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.write.RowPositions;
import io.carbide.store.write.StoreAssignment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** Changes a table's rows inside one transaction, keeping its partitions, mappings and retention true. */
public final class TableWriter {
    /** No file keeps marks on more than one in so many of its rows, which every reader would have to pass by. */
    private static final int ROWS_PER_MARK = 4;

    private final Transaction transaction;
    private final StatementContext context;

    public TableWriter(Transaction transaction, StatementContext context) {
        this.transaction = transaction;
        this.context = context;
    }

    /**
     * Adds rows and tells how many. Columns are matched by name and converted to the table's types. One that is left
     * out gets its default or NULL, unless a declared mapping computes it.
     *
     * @param rows an analyzed plan, which is run once
     */
    public long append(LogicalPlan rows) {
        context.guard().writes(rows);
        return write(conform(rows), true);
    }

    /** Like {@link #append}, for rows that are known to keep the table's {@linkplain RowChecks#rules rules}. */
    public long appendChecked(LogicalPlan rows) {
        context.guard().writes(rows);
        return write(complete(rows), true);
    }

    /** Removes the rows that a parsed condition matches, other than those added here, and tells how many. */
    public long delete(Expression condition) {
        return RowMatch.of(condition, transaction, context).delete(this);
    }

    /**
     * Takes rows out of the table and puts others in. A file that loses few rows only has them marked; one that would have too
     * many marks is written again without them, together with the new rows.
     *
     * @param added each {@linkplain #conform conformed}
     * @return how many were added
     */
    public long replace(RowPositions removed, List<LogicalPlan> added) {
        List<DataFile> spent = transaction.mark(removed.in(transaction.keptFiles())).stream()
                .filter(file -> file.marks().count() * ROWS_PER_MARK > file.rows()
                        || !file.isSealed()
                        || !MisreadColumns.allowMarksIn(
                                file,
                                transaction.definition(),
                                transaction.base().cache()))
                .toList();
        long carried = FileSet.rowsOf(spent);
        List<LogicalPlan> parts = new ArrayList<>(added);
        if (carried > 0) {
            parts.add(rowsOf(spent.stream().filter(file -> file.liveRows() > 0).toList()));
        }
        transaction.retire(spent);
        transaction.carry(carried);
        return parts.isEmpty()
                ? 0
                : write(parts.size() == 1 ? parts.get(0) : new Union(Scala.seq(parts), false, false)) - carried;
    }

    /** Writes files again, under the transaction's definition: for a new scheme, layout or column, to merge them, or to apply their marks. */
    public void rewrite(List<DataFile> files) {
        if (!files.isEmpty()) {
            LogicalPlan rows = rowsOf(files);
            // With nothing to group by, each task would write a file of its own.
            boolean isOneGroup = Scheme.of(transaction.definition()).isEmpty()
                    && transaction.definition().layout().buckets() == 0;
            int tasks = (int) (1 + FileSet.rowsOf(files) / DataFileWriter.FILE_ROWS);
            transaction.retire(files);
            transaction.carry(write(isOneGroup ? new Repartition(tasks, false, rows) : rows));
        }
    }

    /** The rows of some files of the base, with the transaction's columns. */
    private LogicalPlan rowsOf(List<DataFile> files) {
        LogicalPlan rows = TableScan.read(transaction.base(), files);
        TableDefinition before = transaction.base().definition();
        List<NamedExpression> columns = new ArrayList<>();
        for (Column column : transaction.definition().columns()) {
            Expression stored = column.id() > before.lastColumnId()
                    ? ColumnDefaults.of(context).valueOf(column)
                    : Plans.output(rows).get(before.positionOf(column.id()));
            columns.add(Expressions.alias(Expressions.cast(stored, column.type(), context.zone()), column.name()));
        }
        return Plans.project(columns, rows);
    }

    /** Named columns in any order and of any type become the table's columns, checked. */
    public LogicalPlan conform(LogicalPlan query) {
        LogicalPlan rows = CommonTypes.watchUnions(query, context);
        return RowChecks.enforceAll(complete(rows), transaction.definition(), context);
    }

    private LogicalPlan complete(LogicalPlan rows) {
        TableDefinition table = transaction.definition();
        ColumnDefaults defaults = ColumnDefaults.of(context);
        Map<Integer, Attribute> given = new HashMap<>();
        for (Attribute attribute : Plans.output(rows)) {
            if (given.put(table.column(attribute.name()).id(), attribute) != null) {
                throw ErrorCode.INVALID_STATEMENT.error("Column %s is given twice", attribute.name());
            }
        }
        Map<Integer, MappingFunction> formulas = formulasFor(given.keySet());
        List<NamedExpression> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            Expression value = given.containsKey(column.id()) ? given.get(column.id()) : defaults.valueOf(column);
            columns.add(Expressions.alias(
                    formulas.containsKey(column.id()) ? value : StoreAssignment.convert(value, column, context),
                    column.name()));
        }
        LogicalPlan typed = Plans.project(columns, defaults.atSameInstant(rows));
        List<NamedExpression> completed = new ArrayList<>(Plans.output(typed));
        formulas.forEach((target, formula) -> {
            Column column = table.column(target);
            Expression value = formula.applyTo(
                    Plans.output(typed).get(table.positionOf(formula.mapping().column())));
            completed.set(
                    table.positionOf(target),
                    Expressions.alias(StoreAssignment.convert(value, column, context), column.name()));
        });
        return formulas.isEmpty() ? typed : Plans.project(completed, typed);
    }

    /** By each column that is left out and can be computed, the mapping that does so: from a given column, or else from a default. */
    private Map<Integer, MappingFunction> formulasFor(Set<Integer> given) {
        TableDefinition table = transaction.definition();
        List<MappingFunction> mappings = MappingFunction.of(table, context);
        return Stream.concat(
                        mappings.stream()
                                .filter(each -> given.contains(each.mapping().column())),
                        mappings.stream()
                                .filter(each ->
                                        table.column(each.mapping().column()).defaultValue() != null))
                .filter(each -> !given.contains(each.mapping().target()))
                .collect(Collectors.toMap(each -> each.mapping().target(), each -> each, (first, later) -> first));
    }

    /** Places and writes rows that need no checks, in as few files as it can. */
    private long write(LogicalPlan rows) {
        return write(rows, false);
    }

    private long write(LogicalPlan rows, boolean usesAllCores) {
        return transaction.write(rows, new RowPlacer(transaction).placing(Plans.output(rows)), usesAllCores, context);
    }

    /** Commits the transaction. A Hive-style partition goes with its last row, since its name is a stored value. */
    public void commit() {
        Scheme.of(transaction.definition())
                .filter(scheme -> scheme.kind() == Scheme.Kind.HIVE)
                .ifPresent(scheme -> {
                    Set<Long> used = Sets.union(transaction.keptFiles().partitions(), transaction.addedPartitions());
                    List<Partition> left = scheme.partitions().stream()
                            .filter(partition -> used.contains(partition.id()))
                            .toList();
                    if (left.size() < scheme.partitions().size()) {
                        transaction.define(Level.FIRST.attach(scheme.withPartitions(left), transaction.definition()));
                    }
                });
        transaction.commit();
        transaction.addedFiles().forEach(file -> context.writes().addCommittedFile(file.bytes()));
    }
}
