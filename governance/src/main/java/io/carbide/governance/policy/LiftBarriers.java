package io.carbide.governance.policy;

import io.carbide.engine.catalyst.Barrier;
import io.carbide.store.rollup.Harmless;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Takes away each {@link Barrier} that has nothing left to hold back, so that summaries and the lanes serve a restricted
 * reader as they do any other.
 *
 * <pre>
 * Aggregate(Barrier(Filter(region = 'north' AND day = 1, cdr)))   becomes   Aggregate(Filter(region = 'north' AND day = 1, cdr))
 * </pre>
 *
 * Later rules move conditions down, with the expressions that these use. So a barrier stays if a filter or join above
 * it, or anything between the two, may fail.
 */
public final class LiftBarriers implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        // The conditions on a subquery or a common table are not above it yet.
        return plan instanceof Subquery
                        || plan.containsPattern(TreePattern.CTE())
                        || !plan.exists(Barrier.class::isInstance)
                ? plan
                : lift(plan, false);
    }

    private static LogicalPlan lift(LogicalPlan node, boolean isBelowCondition) {
        if (node instanceof Barrier barrier) {
            return lift(barrier.child(), isBelowCondition);
        }
        boolean feedsCondition = isBelowCondition || node instanceof Filter || node instanceof Join;
        return feedsCondition && !node.expressions().forall(Harmless::is)
                ? node
                : node.mapChildren(child -> lift(child, feedsCondition));
    }
}
