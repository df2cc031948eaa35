package io.carbide.engine.faults;

import com.google.common.collect.Maps;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Calls a function such as {@code rand()} once where it is written once. Spark copies the operand of BETWEEN, NULLIF,
 * {@code CASE x WHEN} and {@code LIKE 'a%b'} for each comparison, and each copy draws a value of its own.
 *
 * <pre>
 * before:  WHERE rand() &gt;= 0.4 AND rand() &lt;= 0.5, from BETWEEN, which keeps 30% of the rows
 * after:   FROM (SELECT *, rand() r ...) WHERE r &gt;= 0.4 AND r &lt;= 0.5
 * </pre>
 *
 * Copies are known by their place in the statement's text. A lambda draws for each element, so it binds the value to a
 * variable: {@code x -> transform(array(rand()), r -> r >= 0.4 AND r <= 0.5)[0]}.
 */
public final class DrawRandomValuesOnce implements UnaryOperator<LogicalPlan> {
    /** @param where the origin of a call, the id of a subquery, or the place of the first call in a function's lambdas */
    private record Place(Class<?> function, Object where) {
        static Optional<Place> of(Expression part) {
            Optional<?> where = Optional.empty();
            if (part instanceof ExpressionWithRandomSeed && part.origin().line().isDefined()) {
                where = Optional.of(part.origin());
            } else if (part instanceof ScalarSubquery query && !part.deterministic()) {
                where = Optional.of(query.exprId());
            } else if (part instanceof HigherOrderFunction call) {
                where = Scala.list(call.functions()).stream()
                        .flatMap(lambda -> Plans.find(lambda, ExpressionWithRandomSeed.class).stream())
                        .flatMap(random -> of((Expression) random).stream())
                        .findFirst();
            }
            return where.map(found -> new Place(part.getClass(), found));
        }
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        LogicalPlan bound = Trees.rewriteExpressions(
                plan,
                TreePattern.EXPRESSION_WITH_RANDOM_SEED(),
                part -> part instanceof LambdaFunction lambda ? drawOnceIn(lambda) : part);
        return Trees.rewriteNodes(bound, TreePattern.EXPRESSION_WITH_RANDOM_SEED(), DrawRandomValuesOnce::drawOnce);
    }

    /** One of the copies of each call that has several. */
    private static Map<Place, Expression> copiedIn(List<Expression> expressions) {
        Set<Place> seen = new HashSet<>();
        Map<Place, Expression> copied = new LinkedHashMap<>();
        expressions.stream().flatMap(DrawRandomValuesOnce::randomPartsOf).forEach(part -> Place.of(part)
                .filter(place -> !seen.add(place))
                .ifPresent(place -> copied.putIfAbsent(place, part)));
        return copied;
    }

    private static LogicalPlan drawOnce(LogicalPlan node) {
        Map<Place, Alias> drawn = new LinkedHashMap<>();
        copiedIn(Scala.list(node.expressions()))
                .forEach((place, call) -> drawn.put(place, Expressions.alias(call, "drawn")));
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
        return node instanceof Project || node instanceof Generate
                ? Trees.withColumnsOf(node, withDrawn(node, drawn))
                : node;
    }

    private static Expression drawOnceIn(LambdaFunction lambda) {
        Expression body = lambda.function();
        for (Map.Entry<Place, Expression> copied : copiedIn(List.of(body)).entrySet()) {
            Expression call = copied.getValue();
            NamedLambdaVariable value = new NamedLambdaVariable(
                    "drawn", call.dataType(), call.nullable(), NamedExpression.newExprId(), new AtomicReference<>());
            Expression once = new ArrayTransform(
                    new CreateArray(Scala.seqOf(call), false),
                    new LambdaFunction(replace(body, Map.of(copied.getKey(), value)), Scala.seqOf(value), false));
            body = new GetArrayItem(once, Expressions.literalOf(0), false);
        }
        return body == lambda.function() ? lambda : new LambdaFunction(body, lambda.arguments(), lambda.hidden());
    }

    private static LogicalPlan withDrawn(LogicalPlan node, Map<Place, Alias> drawn) {
        Map<Place, Attribute> columns = Maps.transformValues(drawn, Alias::toAttribute);
        return Trees.mapChildren(node, input -> Trees.extend(input, drawn.values()))
                .mapExpressions(expression -> replace(expression, columns));
    }

    private static Expression replace(Expression part, Map<Place, ? extends Expression> drawn) {
        return Place.of(part)
                .<Expression>map(drawn::get)
                .orElseGet(() -> Trees.mapChildren(part, child -> replace(child, drawn)));
    }

    /** Those that are evaluated once for each row, parents first. */
    private static Stream<Expression> randomPartsOf(Expression part) {
        if (part.deterministic() || part instanceof LambdaFunction || part instanceof AggregateExpression) {
            return Stream.empty();
        }
        List<Expression> children = new ArrayList<>(Scala.list(part.children()));
        if (part instanceof InSubquery in) {
            // It will become a join, which evaluates the operand for each row of the subquery.
            children.addAll(Scala.list(in.values()));
        }
        return Stream.concat(Stream.of(part), children.stream().flatMap(DrawRandomValuesOnce::randomPartsOf));
    }
}
