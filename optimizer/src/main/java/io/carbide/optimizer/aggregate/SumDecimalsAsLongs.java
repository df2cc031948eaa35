package io.carbide.optimizer.aggregate;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DecimalType;

/**
 * Adds decimals as whole numbers, where Spark would make a BigDecimal for each row.
 *
 * <pre>
 * sum(price * (1 - discount))   becomes   wide_sum(unscaled(price) * (100 - unscaled(discount))), at scale 4
 * avg(price)                    becomes   Spark's own division, of wide_sum(unscaled(price)) by count(price)
 * </pre>
 *
 * Every step is exact: {@link Unscaled} proves that each row's value fits in a long, and {@link WideSum} cannot overflow.
 */
public final class SumDecimalsAsLongs implements UnaryOperator<LogicalPlan> {
    /** Up to these precisions Spark has such a rule of its own, whose average is of doubles and must stay so. */
    private static final int SPARK_SUMS = 8;

    private static final int SPARK_AVERAGES = 11;

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        // The proof rests on the bounds of today's files.
        return CurrentStatement.context().plansForReuse()
                ? plan
                : Plans.transformUp(plan, node -> node instanceof Aggregate aggregate ? rewriteCalls(aggregate) : node);
    }

    private static LogicalPlan rewriteCalls(Aggregate aggregate) {
        Terms terms = new Terms(aggregate.child());
        LogicalPlan rewritten = aggregate.transformExpressionsUp(
                Scala.rewrite(expression -> expression instanceof AggregateExpression call && !call.isDistinct()
                        ? rewrite(call, terms)
                        : expression));
        return rewritten.mapChildren(input -> terms.input());
    }

    /** The values to add. One that a projection computes as a decimal, that projection computes as a long too. */
    private static final class Terms {
        private final LogicalPlan input;
        private final List<Alias> added = new ArrayList<>();

        Terms(LogicalPlan input) {
            this.input = input;
        }

        Optional<Expression> of(AggregateExpression call) {
            Expression decimal = call.aggregateFunction().children().head();
            if (input instanceof Project project && call.filter().isEmpty()) {
                Expression whole = Plans.inline(decimal, Scala.list(project.projectList()));
                if (!whole.equals(decimal) && whole.deterministic() && !SubqueryExpression.hasSubquery(whole)) {
                    return Unscaled.of(whole, project.child()).map(value -> {
                        Alias column = Expressions.alias(value.expression(), "unscaled");
                        added.add(column);
                        return column.toAttribute();
                    });
                }
            }
            return Unscaled.of(decimal, input).map(Unscaled::expression);
        }

        LogicalPlan input() {
            return input instanceof Project project && !added.isEmpty()
                    ? Plans.project(
                            Stream.concat(Scala.list(project.projectList()).stream(), added.stream())
                                    .toList(),
                            project.child())
                    : input;
        }
    }

    private static Expression rewrite(AggregateExpression call, Terms terms) {
        AggregateFunction function = call.aggregateFunction();
        if (function.children().size() != 1 || !(function.children().head().dataType() instanceof DecimalType type)) {
            return call;
        }
        // Not a subclass, which has other rules for overflow.
        boolean isSum = function.getClass() == Sum.class && type.precision() > SPARK_SUMS;
        boolean isAverage = function.getClass() == Average.class && type.precision() > SPARK_AVERAGES;
        Optional<Expression> value = isSum || isAverage ? terms.of(call) : Optional.empty();
        if (value.isEmpty()) {
            return call;
        }
        // The first of either function's buffers is the sum.
        DecimalType sumType =
                (DecimalType) function.aggBufferAttributes().head().dataType();
        Expression sum = callLike(
                call,
                new WideSum(
                        value.get(), sumType, !(function instanceof Sum plain && plain.evalMode() == EvalMode.ANSI())));
        if (isSum) {
            return sum;
        }
        Expression count = callLike(call, new Count(Scala.seqOf(value.get())));
        return Plans.transformUp(
                ((Average) function).evaluateExpression(),
                part -> part instanceof Attribute buffer ? (buffer.dataType().equals(sumType) ? sum : count) : part);
    }

    private static Expression callLike(AggregateExpression call, AggregateFunction function) {
        return new AggregateExpression(function, call.mode(), false, call.filter(), NamedExpression.newExprId());
    }
}
