package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Option;

/**
 * Takes a correlated IN or EXISTS out of a join's condition, where Spark accepts it but cannot run it.
 *
 * <pre>
 * before:  a LEFT JOIN b ON a.k = b.k AND EXISTS (SELECT ... WHERE c.k = a.k)
 * after:   (SELECT *, EXISTS (SELECT ... WHERE c.k = a.k) found FROM a) a LEFT JOIN b ON a.k = b.k AND found
 * </pre>
 *
 * An inner join gets a filter above it instead, which may refer to both sides. The rows stay the same.
 */
public final class MoveSubqueriesOutOfOn implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Trees.rewriteNodes(
                plan,
                TreePattern.OUTER_REFERENCE(),
                node -> node instanceof Join join && join.condition().exists(SubqueryExpression::hasCorrelatedSubquery)
                        ? rewrite(join, join.condition().get())
                        : node);
    }

    private static LogicalPlan rewrite(Join join, Expression condition) {
        if (join.joinType() instanceof InnerLike) {
            Map<Boolean, List<Expression>> parts = Expressions.conjuncts(condition).stream()
                    .collect(Collectors.partitioningBy(SubqueryExpression::hasCorrelatedSubquery));
            Option<Expression> rest = Option.apply(Expressions.and(parts.getOrDefault(false, List.of())));
            return Plans.filter(
                    parts.getOrDefault(true, List.of()),
                    new Join(join.left(), join.right(), join.joinType(), rest, join.hint()));
        }
        List<Alias> left = new ArrayList<>();
        List<Alias> right = new ArrayList<>();
        Expression onColumns = condition.transformDown(Scala.rewrite(part -> {
            if (!(part instanceof Exists || part instanceof InSubquery)
                    || !SubqueryExpression.hasCorrelatedSubquery(part)) {
                return part;
            }
            Alias found = Expressions.alias(part, "found");
            if (part.references().subsetOf(join.left().outputSet())) {
                left.add(found);
            } else if (part.references().subsetOf(join.right().outputSet())) {
                right.add(found);
            } else {
                throw ErrorCode.NOT_SUPPORTED.error(
                        "Only in an inner join can a subquery in ON refer to both sides. Move the condition to WHERE");
            }
            return found.toAttribute();
        }));
        return Trees.withColumnsOf(
                join,
                new Join(
                        Trees.extend(join.left(), left),
                        Trees.extend(join.right(), right),
                        join.joinType(),
                        Option.apply(onColumns),
                        join.hint()));
    }
}
