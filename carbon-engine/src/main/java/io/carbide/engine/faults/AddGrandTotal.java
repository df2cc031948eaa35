package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.VirtualColumn;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Option;
import scala.collection.Seq;

/**
 * Gives the empty grouping set of ROLLUP, CUBE and GROUPING SETS its row when there is no input.
 *
 * <pre>
 * before:  count(x), over the rows repeated for each set
 * after:   count(x) FILTER (WHERE real), over the same and, for each empty set, one row that is not real
 * </pre>
 *
 * No aggregate sees an added row, so a group that exists anyway keeps its values.
 */
public final class AddGrandTotal implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Trees.rewriteNodes(
                plan,
                TreePattern.AGGREGATE(),
                node -> node instanceof Aggregate aggregate
                                && aggregate.child() instanceof Expand sets
                                && Plans.output(sets).stream()
                                        .anyMatch(column -> column.name().equals(VirtualColumn.groupingIdName()))
                        ? withTotals(aggregate, sets)
                        : node);
    }

    private static LogicalPlan withTotals(Aggregate aggregate, Expand sets) {
        Alias real = Expressions.alias(Literal.TrueLiteral(), "real");
        List<LogicalPlan> inputs = new ArrayList<>(List.of(Trees.extend(sets, List.of(real))));
        for (Seq<Expression> set : Scala.list(sets.projections())) {
            addedRow(Scala.list(set), Plans.output(sets), AttributeSet.apply(aggregate.groupingExpressions()))
                    .ifPresent(inputs::add);
        }
        if (inputs.size() == 1) {
            return aggregate;
        }
        LogicalPlan all = new Union(Scala.seq(inputs), false, false);
        return aggregate
                .withNewChildInternal(all)
                .transformExpressionsUp(Scala.rewrite(
                        part -> part instanceof AggregateExpression call ? onlyWhere(real.toAttribute(), call) : part));
    }

    /** Only an empty set has a constant for every key. */
    private static Optional<LogicalPlan> addedRow(List<Expression> set, List<Attribute> columns, AttributeSet keys) {
        List<Alias> row = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Attribute column = columns.get(i);
            Expression value = keys.contains(column) ? set.get(i) : Expressions.literal(null, column.dataType());
            if (!(value instanceof Literal)) {
                return Optional.empty();
            }
            row.add(Expressions.alias(value, column.name()));
        }
        row.add(Expressions.alias(Literal.FalseLiteral(), "real"));
        return Optional.of(Plans.project(row, new OneRowRelation()));
    }

    private static Expression onlyWhere(Expression isReal, AggregateExpression call) {
        Expression filter =
                call.filter().isEmpty() ? isReal : new And(isReal, call.filter().get());
        return new AggregateExpression(
                call.aggregateFunction(), call.mode(), call.isDistinct(), Option.apply(filter), call.resultId());
    }
}
