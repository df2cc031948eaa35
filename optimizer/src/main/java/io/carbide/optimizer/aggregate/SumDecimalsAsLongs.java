package io.carbide.optimizer.aggregate;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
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
        return aggregate.transformExpressionsUp(
                Scala.rewrite(expression -> expression instanceof AggregateExpression call && !call.isDistinct()
                        ? rewrite(call, aggregate.child())
                        : expression));
    }

    private static Expression rewrite(AggregateExpression call, LogicalPlan input) {
        AggregateFunction function = call.aggregateFunction();
        if (function.children().size() != 1 || !(function.children().head().dataType() instanceof DecimalType type)) {
            return call;
        }
        // Not a subclass, which has other rules for overflow.
        boolean isSum = function.getClass() == Sum.class && type.precision() > SPARK_SUMS;
        boolean isAverage = function.getClass() == Average.class && type.precision() > SPARK_AVERAGES;
        Optional<Unscaled> value =
                isSum || isAverage ? Unscaled.of(function.children().head(), input) : Optional.empty();
        if (value.isEmpty()) {
            return call;
        }
        // The first of either function's buffers is the sum.
        DecimalType sumType =
                (DecimalType) function.aggBufferAttributes().head().dataType();
        Expression sum = callLike(
                call,
                new WideSum(
                        value.get().expression(),
                        sumType,
                        !(function instanceof Sum plain && plain.evalMode() == EvalMode.ANSI())));
        if (isSum) {
            return sum;
        }
        Expression count = callLike(call, new Count(Scala.seqOf(value.get().expression())));
        return Plans.transformUp(
                ((Average) function).evaluateExpression(),
                part -> part instanceof Attribute buffer ? (buffer.dataType().equals(sumType) ? sum : count) : part);
    }

    private static Expression callLike(AggregateExpression call, AggregateFunction function) {
        return new AggregateExpression(function, call.mode(), false, call.filter(), NamedExpression.newExprId());
    }
}
