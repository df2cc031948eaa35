package io.carbide.table.write;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedHaving;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.WithWindowDefinition;
import scala.collection.Seq;

/**
 * The analyzed query of an INSERT, and where it says DEFAULT. The word is analyzed as NULL, so that it takes no part in
 * the choice of a type for the other rows' values.
 *
 * <pre>
 * SELECT a, DEFAULT FROM t        becomes   SELECT a, NULL FROM t, with the second column all defaults
 * VALUES (1, 'x'), (2, DEFAULT)   becomes   VALUES (1, 'x', false), (2, NULL, true), with a flag for the second column
 * </pre>
 *
 * A column that is named {@code default} comes before the word.
 */
public final class InsertedValues {
    /** The operators that lie above a query's SELECT list or VALUES, and pass its columns on. */
    private static final List<Class<?>> CLAUSES = List.of(
            UnresolvedWith.class,
            SubqueryAlias.class,
            GlobalLimit.class,
            LocalLimit.class,
            Offset.class,
            Sort.class,
            RepartitionOperation.class,
            Distinct.class,
            UnresolvedHaving.class,
            UnresolvedHint.class,
            WithWindowDefinition.class);

    /**
     * One column of the query.
     *
     * @param isDefault whether every row says DEFAULT
     * @param flag true in the rows that say DEFAULT, where only some do
     */
    record Value(Attribute attribute, boolean isDefault, Optional<Attribute> flag) {}

    private final Set<ExprId> selectedDefaults = new HashSet<>();
    private final Set<Integer> listedDefaults = new HashSet<>();

    /** The position of each flag, by that of its column. */
    private final Map<Integer, Integer> flags = new HashMap<>();

    private final LogicalPlan rows;

    public InsertedValues(LogicalPlan query, StatementContext context) {
        rows = analyze(atTop(query, this::markInValues), context);
    }

    public LogicalPlan rows() {
        return rows;
    }

    List<Value> values() {
        List<Attribute> output = Plans.output(rows);
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < output.size() - flags.size(); i++) {
            values.add(new Value(
                    output.get(i),
                    listedDefaults.contains(i)
                            || selectedDefaults.contains(output.get(i).exprId()),
                    Optional.ofNullable(flags.get(i)).map(output::get)));
        }
        return values;
    }

    private LogicalPlan analyze(LogicalPlan query, StatementContext context) {
        try {
            return context.analyze(query);
        } catch (Exception e) {
            // Spark's AnalysisException is checked, but Scala does not declare it.
            LogicalPlan marked = Failures.isUnresolvedColumn(e) ? atTop(query, this::markInSelect) : query;
            if (selectedDefaults.isEmpty()) {
                throw e;
            }
            LogicalPlan analyzed = context.analyze(marked);
            refuseUseOfDefaults(analyzed);
            return analyzed;
        }
    }

    private static LogicalPlan atTop(LogicalPlan query, UnaryOperator<LogicalPlan> rewrite) {
        return CLAUSES.stream().anyMatch(clause -> clause.isInstance(query))
                ? query.mapChildren(child -> atTop(child, rewrite))
                : rewrite.apply(query);
    }

    private LogicalPlan markInValues(LogicalPlan query) {
        if (!(query instanceof UnresolvedInlineTable table)
                || !table.rows().forall(row -> row.size() == table.names().size())) {
            return query;
        }
        List<String> names = new ArrayList<>(Scala.list(table.names()));
        List<List<Expression>> cells = Scala.list(table.rows()).stream()
                .<List<Expression>>map(row -> new ArrayList<>(Scala.list(row)))
                .toList();
        for (int column = 0; column < table.names().size(); column++) {
            int position = column;
            long defaults = cells.stream()
                    .filter(row -> ColumnDefaults.isKeyword(row.get(position)))
                    .count();
            if (defaults == cells.size()) {
                listedDefaults.add(position);
            } else if (defaults > 0) {
                flags.put(position, names.size());
                names.add(names.get(position) + " is default");
                cells.forEach(row -> row.add(Expressions.literalOf(ColumnDefaults.isKeyword(row.get(position)))));
            }
        }
        if (listedDefaults.isEmpty() && flags.isEmpty()) {
            return query;
        }
        cells.forEach(
                row -> row.replaceAll(cell -> ColumnDefaults.isKeyword(cell) ? Expressions.literalOf(null) : cell));
        return new UnresolvedInlineTable(
                Scala.seq(names),
                Scala.seq(cells.stream().<Seq<Expression>>map(Scala::seq).toList()));
    }

    private LogicalPlan markInSelect(LogicalPlan query) {
        if (query instanceof Project select) {
            return new Project(mark(select.projectList()), select.child());
        }
        return query instanceof Aggregate select
                ? new Aggregate(select.groupingExpressions(), mark(select.aggregateExpressions()), select.child())
                : query;
    }

    private Seq<NamedExpression> mark(Seq<NamedExpression> columns) {
        return Scala.seq(Scala.list(columns).stream().map(this::mark).toList());
    }

    private NamedExpression mark(NamedExpression column) {
        Expression item = (Expression) column;
        boolean isWrapped = item instanceof Alias || item instanceof UnresolvedAlias;
        if (!ColumnDefaults.isKeyword(isWrapped ? item.children().head() : item)) {
            return column;
        }
        Alias marked =
                Expressions.alias(Expressions.literalOf(null), item instanceof Alias named ? named.name() : "DEFAULT");
        selectedDefaults.add(marked.exprId());
        return marked;
    }

    /** A lateral alias or HAVING would see the NULL. To sort by it is the same as to sort by the default. */
    private void refuseUseOfDefaults(LogicalPlan analyzed) {
        for (Expression expression : Plans.expressions(analyzed)) {
            if (!(expression instanceof SortOrder)
                    && Scala.list(expression.children()).stream()
                            .anyMatch(child ->
                                    child instanceof Attribute used && selectedDefaults.contains(used.exprId()))) {
                throw ErrorCode.INVALID_STATEMENT.error(
                        "DEFAULT stands for a whole column of the INSERT, and no expression can use it");
            }
        }
    }
}
