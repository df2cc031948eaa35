package io.carbide.table.write;

import com.google.common.collect.Sets;
import io.carbide.engine.assign.CommonTypes;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.mapping.MappingFunction;
import io.carbide.partition.scheme.Partition;
import io.carbide.partition.scheme.Partitions;
import io.carbide.partition.scheme.Placement;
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
import io.carbide.store.write.Placing;
import io.carbide.store.write.RowPositions;
import io.carbide.store.write.StoreAssignment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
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
     * out gets its default or NULL, unless it is the partition column and a declared mapping computes it.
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
            transaction.carry(write(isOneGroup ? new Repartition(tasks, false, rows) : rows));
            transaction.retire(files);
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
        List<MappingFunction> mappings = MappingFunction.of(table, context);
        Optional<MappingFunction> formula = Stream.concat(
                        mappings.stream()
                                .filter(mapping ->
                                        given.containsKey(mapping.mapping().column())),
                        mappings.stream()
                                .filter(mapping ->
                                        table.column(mapping.mapping().column()).defaultValue() != null))
                .findFirst();
        int computed = Scheme.of(table)
                .map(Scheme::column)
                .filter(id -> formula.isPresent() && !given.containsKey(id))
                .orElse(-1);

        List<NamedExpression> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            Expression value = given.containsKey(column.id()) ? given.get(column.id()) : defaults.valueOf(column);
            columns.add(Expressions.alias(
                    column.id() == computed ? value : StoreAssignment.convert(value, column, context), column.name()));
        }
        LogicalPlan typed = Plans.project(columns, defaults.atSameInstant(rows));
        if (computed >= 0) {
            List<NamedExpression> completed = new ArrayList<>(Plans.output(typed));
            Column column = table.column(computed);
            Expression value = formula.orElseThrow()
                    .applyTo(Plans.output(typed)
                            .get(table.positionOf(
                                    formula.orElseThrow().mapping().column())));
            completed.set(
                    table.positionOf(computed),
                    Expressions.alias(StoreAssignment.convert(value, column, context), column.name()));
            typed = Plans.project(completed, typed);
        }
        return typed;
    }

    /** Places and writes rows that need no checks, in as few files as it can. */
    private long write(LogicalPlan rows) {
        return write(rows, false);
    }

    private long write(LogicalPlan rows, boolean usesAllCores) {
        TableDefinition table = transaction.definition();
        Partitions partitions = partitionsOf(table).orElse(null);
        if (partitions == null) {
            return transaction.write(rows, Placing.UNPARTITIONED, usesAllCores, context);
        }
        List<Expression> keys = new Placement(partitions)
                .groupKeys(partitions.columns().stream()
                        .<Expression>map(column -> Plans.output(rows).get(table.positionOf(column.id())))
                        .toList());
        Placing placing = new Placing(keys, partitions.scheme().grows() ? Optional.of(this::assign) : Optional.empty());
        return transaction.write(rows, placing, usesAllCores, context);
    }

    /** Finds each key's partition. Appends that run side by side agree on a new one, and the first to commit creates it. */
    private Map<UnsafeRow, Long> assign(Collection<UnsafeRow> keys) {
        Map<UnsafeRow, Long> ids = new HashMap<>();
        TableDefinition draft = transaction.draft(table -> {
            Placement placement = new Placement(partitionsOf(table).orElseThrow());
            ids.putAll(placement.assign(keys));
            return with(placement.created(), table);
        });
        if (!draft.equals(transaction.definition())) {
            Set<Long> used = Set.copyOf(ids.values());
            List<Partition> needed = Scheme.of(draft).orElseThrow().partitions().stream()
                    .filter(partition -> used.contains(partition.id()))
                    .toList();
            transaction.extend(table -> with(needed, table));
        }
        return ids;
    }

    private TableDefinition with(List<Partition> created, TableDefinition table) {
        return created.isEmpty()
                ? table
                : partitionsOf(table).orElseThrow().with(created).attachTo(table);
    }

    /** The base has worked them out already. */
    private Optional<Partitions> partitionsOf(TableDefinition table) {
        return table.equals(transaction.base().definition()) ? Partitions.of(transaction.base()) : Partitions.of(table);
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
                        transaction.define(scheme.withPartitions(left).attachTo(transaction.definition()));
                    }
                });
        transaction.commit();
        transaction.addedFiles().forEach(file -> context.writes().addCommittedFile(file.bytes()));
    }
}
