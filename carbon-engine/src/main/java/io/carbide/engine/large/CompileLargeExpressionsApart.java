package io.carbide.engine.large;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/**
 * Has an operator with very large expressions compiled by itself, into many small methods.
 *
 * <pre>
 * Filter(k = 1 OR ... OR k = 1000)   becomes   Filter(apart(k) = 1 OR ... OR k = 1000)
 * coalesce(coalesce(... + 1, v) + 1, v)   becomes   apart(coalesce(coalesce(... + 1, v) + 1, v))
 * </pre>
 *
 * Spark would write one method for a whole stage, find it too long for the JVM, and begin again. Its search for repeated
 * parts takes cubic time in a deep expression, and doubles with each nested coalesce. {@link Apart} changes no value.
 */
public final class CompileLargeExpressionsApart implements UnaryOperator<SparkPlan> {
    private static final int MAX_NODES = 1000;
    private static final int MAX_DEPTH = 64;
    private static final int DEPTH_OF_COALESCE = 7;

    @Override
    public SparkPlan apply(SparkPlan plan) {
        return Plans.transformUp(
                plan,
                node -> node instanceof FilterExec || node instanceof ProjectExec || node instanceof BaseAggregateExec
                        ? rewrite(node)
                        : node);
    }

    private static SparkPlan rewrite(SparkPlan written) {
        SparkPlan operator = written.mapExpressions(CompileLargeExpressionsApart::withDeepPartsApart);
        List<Expression> nodes = Scala.list(operator.expressions()).stream()
                .flatMap(expression -> Plans.find(expression, Expression.class).stream())
                .toList();
        if (nodes.size() <= MAX_NODES || nodes.stream().anyMatch(Apart.class::isInstance)) {
            return operator;
        }
        // One is enough, and leaves the rest to be searched for repeated parts.
        for (Expression chosen : nodes) {
            if (chosen instanceof BinaryOperator && chosen.children().head() instanceof Attribute column) {
                Expression changed = chosen.withNewChildren(
                        Scala.seq(List.of(new Apart(column), chosen.children().last())));
                return operator.transformExpressionsDown(Scala.rewrite(node -> node == chosen ? changed : node));
            }
        }
        return operator;
    }

    private static Expression withDeepPartsApart(Expression expression) {
        if (expression instanceof NamedExpression
                || expression instanceof AggregateExpression
                || expression instanceof AggregateFunction) {
            return expression.mapChildren(CompileLargeExpressionsApart::withDeepPartsApart);
        }
        return expression instanceof Apart || depthOf(expression) <= MAX_DEPTH ? expression : new Apart(expression);
    }

    private static int depthOf(Expression expression) {
        int below = Scala.list(expression.children()).stream()
                .mapToInt(CompileLargeExpressionsApart::depthOf)
                .max()
                .orElse(0);
        return below + (expression instanceof Coalesce ? DEPTH_OF_COALESCE : 1);
    }
}
