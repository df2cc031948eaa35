package io.carbide.engine.released;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.released.Moment.Step;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Pivot;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Gives the aggregates of a PIVOT that have no alias the {@link GeneratedName names that Spark 3.1 gave them}.
 *
 * <pre>
 * PIVOT (sum(n), max(n) FOR k IN (1))   has a column   1_sum(CAST(n AS BIGINT)),   where Spark 3.5 has 1_sum(n)
 * </pre>
 *
 * Only names change. With one aggregate, the columns are named by the values alone.
 */
public final class NamePivotColumnsAsReleased implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!plan.containsPattern(TreePattern.PIVOT())) {
            return plan;
        }
        return plan.resolveOperatorsUp(Scala.rewrite(node -> node instanceof Pivot pivot ? rewrite(pivot) : node));
    }

    private static Pivot rewrite(Pivot pivot) {
        List<Expression> aggregates = Scala.list(pivot.aggregates()).stream()
                .map(aggregate -> aggregate.resolved() && !(aggregate instanceof NamedExpression)
                        ? Expressions.alias(aggregate, GeneratedName.of(aggregate, Step.COLUMNS))
                        : aggregate)
                .toList();
        return aggregates.size() == 1
                ? pivot
                : new Pivot(
                        pivot.groupByExprsOpt(),
                        pivot.pivotColumn(),
                        pivot.pivotValues(),
                        Scala.seq(aggregates),
                        pivot.child());
    }
}
