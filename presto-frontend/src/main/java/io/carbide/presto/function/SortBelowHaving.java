package io.carbide.presto.function;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * Lets ORDER BY use aggregates in a query that has HAVING. Spark resolves them only right above the aggregation.
 *
 * <pre>
 * before:  Sort max(x), over Filter, over Aggregate
 * after:   Filter, over Sort max(x), over Aggregate
 * </pre>
 *
 * A filter keeps the order of its rows, and the optimizer moves it back down.
 */
public final class SortBelowHaving implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(SortBelowHaving::move));
    }

    private static LogicalPlan move(LogicalPlan plan) {
        if (!(plan instanceof Sort sort) || !sort.childrenResolved() || !needsAggregation(sort)) {
            return plan;
        }
        LogicalPlan below = sort.child() instanceof Project columns ? columns.child() : sort.child();
        if (!(below instanceof Filter having && having.child() instanceof Aggregate aggregate)
                || !sort.child().outputSet().subsetOf(aggregate.outputSet())) {
            return plan;
        }
        return Plans.project(
                Plans.output(sort.child()),
                new Filter(having.condition(), new Sort(sort.order(), sort.global(), aggregate)));
    }

    private static boolean needsAggregation(Sort sort) {
        return Scala.list(sort.expressions()).stream()
                .anyMatch(key -> !Plans.find(key, AggregateExpression.class).isEmpty()
                        || !Plans.find(key, UnresolvedFunction.class).isEmpty());
    }
}
