package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Evaluates the subqueries of a grouped select list for each group. Spark would join them to the rows before grouping,
 * and then fail to find their result.
 *
 * <pre>
 * before:  SELECT k IN (SELECT ...), count(*) FROM t GROUP BY k
 * after:   SELECT k IN (SELECT ...), n FROM (SELECT k, count(*) n FROM t GROUP BY k)
 * </pre>
 */
public final class MoveSubqueriesAboveAggregate implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Trees.rewriteNodes(
                plan,
                TreePattern.PLAN_EXPRESSION(),
                node -> node instanceof Aggregate aggregate
                                && Scala.list(aggregate.aggregateExpressions()).stream()
                                        .anyMatch(column -> joinsForEachGroup((Expression) column))
                        ? split(aggregate)
                        : node);
    }

    private static boolean joinsForEachGroup(Expression expression) {
        return expression instanceof SubqueryExpression subquery
                ? subquery instanceof ListQuery || subquery.isCorrelated()
                : !(expression instanceof AggregateExpression)
                        && Scala.list(expression.children()).stream()
                                .anyMatch(MoveSubqueriesAboveAggregate::joinsForEachGroup);
    }

    /** An aggregate of only keys and calls, under a projection that computes the rest. */
    static LogicalPlan split(Aggregate aggregate) {
        List<Expression> keys = Scala.list(aggregate.groupingExpressions());
        Map<Expression, NamedExpression> computed = new LinkedHashMap<>();
        UnaryOperator<Expression> fromBelow = part -> part instanceof AggregateExpression
                        || (!part.foldable() && keys.stream().anyMatch(part::semanticEquals))
                ? computed.computeIfAbsent(
                                part, key -> key instanceof Attribute column ? column : Expressions.alias(key, "value"))
                        .toAttribute()
                : part;
        List<NamedExpression> columns = Scala.list(aggregate.aggregateExpressions()).stream()
                .map(column -> (NamedExpression) Plans.transformDown((Expression) column, fromBelow))
                .toList();
        return Plans.project(
                columns,
                new Aggregate(aggregate.groupingExpressions(), Scala.seq(computed.values()), aggregate.child()));
    }
}
