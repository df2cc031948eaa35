package io.carbide.table.merge;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.Transaction;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.StoredForm;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.write.FewRows;
import io.carbide.store.write.HeldRows;
import io.carbide.table.write.TableWriter;
import io.carbide.table.write.TargetRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.NullsLast$;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnspecifiedFrame$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Merges whole rows by a key, as a load or a stream does. Of the changes to one key only the latest counts, and it replaces or deletes
 * the stored row unless that is later still.
 *
 * @param latestBy orders the changes to one key
 */
public record Upsert(List<Column> keys, Optional<Column> latestBy) {
    /** @param skipped the rows that changed nothing: a later one came with them or was stored, or there was none to delete */
    public record Counts(long inserted, long updated, long deleted, long skipped) {}

    private static final int DELETING_CLAUSE = 0;

    /**
     * @param rows resolved, with the table's named columns and these two
     * @param deletes true for a row that deletes its key
     * @param arrival the higher decides between two changes that are equally late. Without it they must be equal
     */
    public Counts apply(
            LogicalPlan rows,
            Optional<Attribute> deletes,
            Optional<Attribute> arrival,
            Transaction transaction,
            StatementContext context) {
        List<Attribute> given = Plans.output(rows).stream()
                .filter(column -> !deletes.equals(Optional.of(column)) && !arrival.equals(Optional.of(column)))
                .toList();
        context.guard().writes(Plans.project(given, rows));
        Expression isDelete = new EqualNullSafe(
                deletes.map(Expression.class::cast).orElse(Literal.FalseLiteral()), Literal.TrueLiteral());
        HeldRows latest =
                HeldRows.of(latestOf(rows, given, isDelete, arrival, transaction.definition(), context), context);

        Snapshot base = transaction.base();
        LogicalPlan target = TargetRows.of(base, transaction.keptFiles(), Optional.empty(), context)
                .withPositions();
        Expression on = Expressions.and(keys.stream()
                .map(key -> new EqualTo(stored(key, target, base), named(key, given)))
                .toList());
        Expression wins = latestBy.<Expression>map(column -> new Or(
                        new IsNull(stored(column, target, base)),
                        new GreaterThanOrEqual(named(column, given), stored(column, target, base))))
                .orElse(Literal.TrueLiteral());
        Optional<List<NamedExpression>> values = Optional.of(List.copyOf(given));
        List<Clause> clauses = List.of(
                new Clause(Clause.Rows.MATCHED, new And(wins, isDelete), Optional.empty()),
                new Clause(Clause.Rows.MATCHED, wins, values),
                new Clause(Clause.Rows.ONLY_IN_SOURCE, new Not(isDelete), values));
        Merge.Outcome outcome = new Merge(base.name(), target, latest.plan(), on, clauses)
                .apply(new TableWriter(transaction, context), context);

        long deleted = deletes.isEmpty()
                ? 0
                : sum(Expressions.literalOf(1L), Merge.ofClause(DELETING_CLAUSE, outcome.changes()), context);
        long updated = outcome.removed() - deleted;
        long all = sum(latest.plan().output().last(), latest.plan(), context);
        // A key that the table has twice is changed twice, by one row.
        long applied = outcome.removed() < 2
                ? outcome.changes().count()
                : countDistinct(
                        keys.stream().map(key -> named(key, given)).toList(),
                        outcome.changes().plan(),
                        context);
        return new Counts(outcome.added() - updated, updated, deleted, all - applied);
    }

    private static long countDistinct(List<Attribute> columns, LogicalPlan rows, StatementContext context) {
        LogicalPlan values = Plans.project(columns, rows);
        return FewRows.of(values, context)
                .map(few -> {
                    UnsafeProjection bytes = InterpretedUnsafeProjection.createProjection(
                            Scala.seq(Expressions.bindAll(List.copyOf(columns), columns)));
                    return few.stream()
                            .map(row -> bytes.apply(row).copy())
                            .distinct()
                            .count();
                })
                .orElseGet(() -> sum(Expressions.literalOf(1L), new Distinct(values), context));
    }

    /** The latest row of each key, followed by the number of rows that the key has. */
    private LogicalPlan latestOf(
            LogicalPlan rows,
            List<Attribute> given,
            Expression isDelete,
            Optional<Attribute> arrival,
            TableDefinition table,
            StatementContext context) {
        List<Expression> key =
                keys.stream().<Expression>map(column -> named(column, given)).toList();
        // Without either, all rows of a key are equally late.
        List<SortOrder> order = Stream.of(latestBy.map(column -> named(column, given)), arrival)
                .flatMap(Optional::stream)
                .map(column -> new SortOrder(column, Descending$.MODULE$, NullsLast$.MODULE$, Scala.emptySeq()))
                .toList();
        WindowSpecDefinition latestFirst = new WindowSpecDefinition(
                Scala.seq(key),
                Scala.seq(
                        order.isEmpty()
                                ? List.of(new SortOrder(
                                        key.get(0), Descending$.MODULE$, NullsLast$.MODULE$, Scala.emptySeq()))
                                : order),
                UnspecifiedFrame$.MODULE$);
        WindowSpecDefinition wholeKey = new WindowSpecDefinition(
                latestFirst.partitionSpec(),
                latestFirst.orderSpec(),
                new SpecifiedWindowFrame(RowFrame$.MODULE$, UnboundedPreceding$.MODULE$, UnboundedFollowing$.MODULE$));
        Expression isFirst = new EqualTo(new WindowExpression(new RowNumber(), latestFirst), Expressions.literalOf(1));
        if (arrival.isEmpty()) {
            isFirst = new If(
                    isFirst,
                    refuseUnlessAgreed(contentOf(given, isDelete, table), latestFirst, given, context),
                    Literal.FalseLiteral());
        }
        Alias counts = Expressions.alias(isFirst, "counts");
        Alias changes = Expressions.alias(
                new WindowExpression(new Count(Scala.seqOf(Literal.TrueLiteral())).toAggregateExpression(), wholeKey),
                "changes");
        List<NamedExpression> columns = new ArrayList<>(Plans.output(rows));
        columns.addAll(List.of(counts, changes));
        return context.analyze(new Filter(counts.toAttribute(), Plans.project(columns, rows)));
    }

    /** A value that is equal for rows that make the same change. Stored forms can all be compared, as maps cannot. */
    private static Expression contentOf(List<Attribute> given, Expression isDelete, TableDefinition table) {
        Expression row = CreateStruct.create(Scala.seq(given.stream()
                .map(column -> StoredForm.encode(table.column(column.name()), column))
                .toList()));
        Expression unlessDeleting = new If(isDelete, Expressions.literal(null, row.dataType()), row);
        return CreateStruct.create(Scala.seqOf(unlessDeleting));
    }

    /** True, or a failure. At the first row of a key, the window's frame is the rows that are as late. */
    private Expression refuseUnlessAgreed(
            Expression content, WindowSpecDefinition latestFirst, List<Attribute> given, StatementContext context) {
        List<Attribute> key = keys.stream().map(column -> named(column, given)).toList();
        List<Expression> text = new ArrayList<>();
        for (Attribute column : key) {
            text.add(Expressions.literalOf((text.isEmpty() ? "" : " and ") + column.name() + " = "));
            text.add(new Coalesce(Scala.seq(List.of(
                    Expressions.cast(column, DataTypes.StringType, context.zone()), Expressions.literalOf("NULL")))));
        }
        String remedy = latestBy.isEmpty() ? "Order them with --latest-by" : "They are equally late by --latest-by";
        return new If(
                new EqualNullSafe(
                        new WindowExpression(new Min(content).toAggregateExpression(), latestFirst),
                        new WindowExpression(new Max(content).toAggregateExpression(), latestFirst)),
                Literal.TrueLiteral(),
                Apply.failure(
                        DataTypes.BooleanType,
                        ErrorCode.INVALID_VALUE,
                        "Different rows have the key %s, so nothing was loaded. " + remedy,
                        new Concat(Scala.seq(text))));
    }

    private static Attribute named(Column column, List<Attribute> given) {
        return given.stream()
                .filter(each -> each.name().equalsIgnoreCase(column.name()))
                .findAny()
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error(
                        "The rows lack the column %s, by which they are to be merged", column.name()));
    }

    /** A column that this commit adds is NULL in the stored rows. */
    private static Expression stored(Column column, LogicalPlan target, Snapshot base) {
        return base.definition().findColumn(column.id()).isPresent()
                ? Plans.output(target).get(base.definition().positionOf(column.id()))
                : Expressions.literal(null, column.type());
    }

    private static long sum(Expression value, LogicalPlan rows, StatementContext context) {
        LogicalPlan values = Plans.project(List.of(Expressions.alias(value, "value")), rows);
        List<InternalRow> terms = FewRows.of(values, context)
                .orElseGet(() -> context.collect(new Aggregate(
                        Scala.emptySeq(),
                        Scala.seqOf(Expressions.alias(new Sum(values.output().head()).toAggregateExpression(), "sum")),
                        values)));
        return terms.stream()
                .filter(term -> !term.isNullAt(0))
                .mapToLong(term -> term.getLong(0))
                .sum();
    }
}
