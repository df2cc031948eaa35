package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Computes a random argument of an aggregate as a column of its input. Spark refuses such an argument, since an
 * aggregate may evaluate it more than once.
 *
 * <pre>
 * before:  SELECT count_if(rand() &lt; 0.5) FROM t
 * after:   SELECT count_if(r) FROM (SELECT *, rand() &lt; 0.5 AS r FROM t)
 * </pre>
 */
public final class DrawBelowAggregates implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.containsPattern(TreePattern.EXPRESSION_WITH_RANDOM_SEED())
                ? plan.resolveOperatorsUp(
                        Scala.rewrite(node -> node instanceof Aggregate && node.resolved() ? drawBelow(node) : node))
                : plan;
    }

    private static LogicalPlan drawBelow(LogicalPlan aggregate) {
        List<Alias> drawn = new ArrayList<>();
        UnaryOperator<Expression> fromBelow = argument -> {
            if (argument.deterministic()) {
                return argument;
            }
            Alias column = Expressions.alias(argument, "drawn");
            drawn.add(column);
            return column.toAttribute();
        };
        LogicalPlan rewritten = aggregate.mapExpressions(column -> Plans.transformUp(
                column, part -> part instanceof AggregateFunction ? Trees.mapChildren(part, fromBelow) : part));
        return drawn.isEmpty() ? aggregate : Trees.mapChildren(rewritten, input -> Trees.extend(input, drawn));
    }
}
