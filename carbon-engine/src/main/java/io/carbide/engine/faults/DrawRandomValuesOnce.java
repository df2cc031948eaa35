package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Calls a function such as {@code rand()} once where it is written once. Spark copies the operand of BETWEEN, NULLIF and
 * {@code CASE x WHEN} for each comparison, and each copy draws a value of its own.
 *
 * <pre>
 * before:  WHERE rand() &gt;= 0.4 AND rand() &lt;= 0.5, from BETWEEN, which keeps 30% of the rows
 * after:   FROM (SELECT *, rand() r ...) WHERE r &gt;= 0.4 AND r &lt;= 0.5
 * </pre>
 *
 * Copies are known by their place in the statement's text. A lambda draws for each element and has no place to keep
 * a value, so copies in one are refused.
 */
public final class DrawRandomValuesOnce implements UnaryOperator<LogicalPlan> {
    private record Place(Class<?> function, Origin origin) {
        Place(Expression call) {
            this(call.getClass(), call.origin());
        }
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Trees.rewriteNodes(plan, TreePattern.EXPRESSION_WITH_RANDOM_SEED(), DrawRandomValuesOnce::drawOnce);
    }

    private static LogicalPlan drawOnce(LogicalPlan node) {
        Scala.list(node.expressions()).stream()
                .flatMap(expression -> Plans.find(expression, LambdaFunction.class).stream())
                .forEach(DrawRandomValuesOnce::refuseCopiesIn);
        Set<Place> seen = new HashSet<>();
        Map<Place, Alias> drawn = new LinkedHashMap<>();
        Scala.list(node.expressions()).stream()
                .flatMap(DrawRandomValuesOnce::callsIn)
                .filter(call -> !seen.add(new Place(call)))
                .forEach(call -> drawn.putIfAbsent(new Place(call), Expressions.alias(call, "drawn")));
        if (drawn.isEmpty()) {
            return node;
        } else if (node instanceof Aggregate aggregate) {
            return drawOnce(MoveSubqueriesAboveAggregate.split(aggregate));
        } else if (node instanceof Filter filter) {
            // No filter passes a projection that draws, so the others would no longer reach the scan.
            List<Expression> parts = Expressions.conjuncts(filter.condition());
            LogicalPlan input = Plans.filter(
                    parts.stream().filter(Expression::deterministic).toList(), filter.child());
            return Trees.withColumnsOf(
                    node,
                    withDrawn(
                            Plans.filter(
                                    parts.stream()
                                            .filter(part -> !part.deterministic())
                                            .toList(),
                                    input),
                            drawn));
        }
        return node instanceof Project ? withDrawn(node, drawn) : node;
    }

    private static void refuseCopiesIn(LambdaFunction lambda) {
        Set<Place> seen = new HashSet<>();
        if (!callsIn(lambda.function()).allMatch(call -> seen.add(new Place(call)))) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "A random value before BETWEEN, in nullif or after CASE is not supported inside a lambda."
                            + " Draw the values in a transform of their own first");
        }
    }

    private static LogicalPlan withDrawn(LogicalPlan node, Map<Place, Alias> drawn) {
        return Trees.mapChildren(node, input -> Trees.extend(input, drawn.values()))
                .mapExpressions(expression -> replace(expression, drawn));
    }

    private static Expression replace(Expression part, Map<Place, Alias> drawn) {
        Alias value = isCall(part) ? drawn.get(new Place(part)) : null;
        if (value != null) {
            return value.toAttribute();
        }
        return part instanceof LambdaFunction ? part : Trees.mapChildren(part, child -> replace(child, drawn));
    }

    private static Stream<Expression> callsIn(Expression part) {
        if (part instanceof LambdaFunction || part instanceof AggregateExpression) {
            return Stream.empty();
        }
        return isCall(part)
                ? Stream.of(part)
                : Scala.list(part.children()).stream().flatMap(DrawRandomValuesOnce::callsIn);
    }

    private static boolean isCall(Expression part) {
        return part instanceof ExpressionWithRandomSeed && part.origin().line().isDefined();
    }
}
