package io.carbide.table.write;

import java.util.ArrayList;
import io.carbide.engine.assign.CommonTypes;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import io.carbide.store.write.HeldRows;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import io.carbide.store.write.RowPositions;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import scala.Option;

/**
 * The rows that a DELETE, an UPDATE or an overwrite is about. The condition is evaluated once, and gives their positions.
 *
 * @param matching the table's columns, and then {@link Column#POSITION}
 */
record RowMatch(LogicalPlan matching, StatementContext context) {
    static RowMatch of(Expression condition, Transaction transaction, StatementContext context) {
        return of(condition, Optional.empty(), transaction, context);
    }

    /** @param alias the name by which the condition knows the table */
    static RowMatch of(
            Expression condition, Optional<String> alias, Transaction transaction, StatementContext context) {
        return of(condition, TargetRows.of(transaction.base(), transaction.keptFiles(), alias), context);
    }

    static RowMatch of(Expression condition, LogicalPlan table, StatementContext context) {
        return new RowMatch(Plans.atInstant(context.analyze(new Filter(condition, table)), context.now()), context);
    }

    /** The rows that have, in these columns, values that the transaction has added. */
    static RowMatch replacedByAdded(List<Column> columns, Transaction transaction, StatementContext context) {
        LogicalPlan added = TableScan.read(transaction.base(), transaction.addedFiles());
        List<Attribute> keys = columns.stream()
                .map(column -> valueOf(column, added, transaction))
                .toList();
        List<InternalRow> values = context.collect(new Aggregate(Scala.seq(keys), Scala.seq(keys), added));
        LogicalPlan present = new LocalRelation(Scala.seq(keys), Scala.seq(values), false);

        LogicalPlan rows = TableScan.readWithPositions(transaction.base(), transaction.keptFiles());
        Option<Expression> same = Option.apply(Expressions.and(columns.stream()
                .map(column ->
                        new EqualNullSafe(valueOf(column, rows, transaction), valueOf(column, added, transaction)))
                .toList()));
        return new RowMatch(new Join(rows, present, LeftSemi$.MODULE$, same, JoinHint.NONE()), context);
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
        return RowPositions.of(matching, context).count() == 0;
    }

    long delete(TableWriter writer) {
        RowPositions rows = RowPositions.of(matching, context);
        writer.replace(rows, List.of());
        return rows.count();
    }

    /** @param values the rows' new ones, parsed and under the names of their columns */
    long update(List<NamedExpression> values, TableWriter writer) {
        List<NamedExpression> columns = new ArrayList<>(values);
        columns.addAll(RowPositions.columnsIn(matching));
        LogicalPlan assigned = Plans.atInstant(context.analyze(Plans.project(columns, matching)), context.now());
        if (!(assigned instanceof Project project) || !Plans.find(assigned, Generate.class).isEmpty()) {
            throw ErrorCode.NOT_SUPPORTED.error("UPDATE sets one value for each row, so it takes no aggregate or generator");
        }
        context.guard().updates(Plans.project(Scala.list(project.projectList()).subList(0, values.size()), project.child()));
        HeldRows changed = HeldRows.of(CommonTypes.watchUnions(assigned, context), context);
        // Also where no row matches, so that a bad assignment is always refused.
        LogicalPlan rows = writer.conform(Plans.project(Plans.output(changed.plan()).subList(0, values.size()), changed.plan()));
        return changed.count() == 0 ? 0 : writer.replace(RowPositions.of(changed.plan(), context), List.of(rows));
    }
}
