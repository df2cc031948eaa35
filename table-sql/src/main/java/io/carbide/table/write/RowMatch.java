package io.carbide.table.write;

import io.carbide.engine.assign.CommonTypes;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.store.Transaction;
import io.carbide.store.scan.TableScan;
import io.carbide.store.table.Column;
import io.carbide.store.write.HeldRows;
import io.carbide.store.write.MemoryRows;
import io.carbide.store.write.RowPositions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/**
 * The rows that a DELETE, an UPDATE or an overwrite is about. The condition is evaluated once, and gives their positions.
 *
 * @param matching analyzed, on the target's visible rows
 */
record RowMatch(TargetRows target, LogicalPlan matching, StatementContext context) {
    static RowMatch of(Expression condition, Transaction transaction, StatementContext context) {
        return of(condition, Optional.empty(), transaction, context);
    }

    /** @param alias the name by which the condition knows the table */
    static RowMatch of(
            Expression condition, Optional<String> alias, Transaction transaction, StatementContext context) {
        return of(condition, TargetRows.of(transaction.base(), transaction.keptFiles(), alias, context), context);
    }

    static RowMatch of(Expression condition, TargetRows table, StatementContext context) {
        return new RowMatch(
                table,
                Plans.atInstant(context.analyze(new Filter(condition, table.visible())), context.now()),
                context);
    }

    /** Deletes the rows that have, in these columns, values that the transaction has added. */
    static void deleteReplaced(
            List<Column> columns, Transaction transaction, TableWriter writer, StatementContext context) {
        LogicalPlan added = TableScan.read(transaction.base(), transaction.addedFiles());
        List<Attribute> keys = columns.stream()
                .map(column -> valueOf(column, added, transaction))
                .toList();
        List<InternalRow> values = context.collect(new Aggregate(Scala.seq(keys), Scala.seq(keys), added));
        LogicalPlan present = MemoryRows.planOf(values, keys, context.session());
        LogicalPlan rows = TableScan.readWithPositions(transaction.base(), transaction.keptFiles());
        Option<Expression> same = Option.apply(Expressions.and(columns.stream()
                .map(column ->
                        new EqualNullSafe(valueOf(column, rows, transaction), valueOf(column, added, transaction)))
                .toList()));
        writer.replace(
                RowPositions.of(new Join(rows, present, LeftSemi$.MODULE$, same, JoinHint.NONE()), context), List.of());
    }

    private static Attribute valueOf(Column column, LogicalPlan rows, Transaction transaction) {
        return Plans.output(rows).get(transaction.definition().positionOf(column.id()));
    }

    /** For a condition that the sender wrote: the number of rows that it matches tells of the columns in it. */
    RowMatch checked() {
        context.guard().picks(matching);
        return this;
    }

    boolean isEmpty() {
        return RowPositions.of(target.addPositionsTo(matching), context).count() == 0;
    }

    long delete(TableWriter writer) {
        RowPositions rows = RowPositions.of(target.addPositionsTo(matching), context);
        writer.replace(rows, List.of());
        return rows.count();
    }

    /** @param values the rows' new ones, parsed and under the names of their columns */
    long update(List<NamedExpression> values, TableWriter writer) {
        LogicalPlan assigned = Plans.atInstant(context.analyze(Plans.project(values, matching)), context.now());
        LogicalPlan positioned = target.addPositionsTo(assigned);
        context.guard().updates(assigned);
        HeldRows changed = HeldRows.of(CommonTypes.watchUnions(positioned, context), context);
        // Also where no row matches, so that a bad assignment is always refused.
        LogicalPlan rows =
                writer.conform(Plans.project(Plans.output(changed.plan()).subList(0, values.size()), changed.plan()));
        return changed.count() == 0 ? 0 : writer.replace(RowPositions.of(changed.plan(), context), List.of(rows));
    }
}
