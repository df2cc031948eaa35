package io.carbide.engine.large;

import io.carbide.engine.catalyst.Plans;
import org.apache.spark.sql.catalyst.plans.LeftExistence;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Hides a large subquery, once it is optimized, from the optimization of the queries around it.
 *
 * <pre>
 * k IN (large)   is optimized as   k IN (a table of its size),   which is put back at the end
 * </pre>
 *
 * Spark turns such a subquery into a join and optimizes it again at every level above. The rows stay the same.
 */
public final class OptimizeSubqueriesOnce {
    private static final int MANY_JOINS = 8;

    private OptimizeSubqueriesOnce() {}

    /** @param optimized a subquery, or the whole plan at the end */
    public static LogicalPlan after(LogicalPlan optimized) {
        if (!(optimized instanceof Subquery subquery)) {
            return ClosedPart.openAll(optimized);
        }
        // Later rules must see what it takes from outside.
        boolean standsAlone = !subquery.correlated()
                && subquery.deterministic()
                && !subquery.containsPattern(TreePattern.CTE())
                && !subquery.containsPattern(TreePattern.OUTER_REFERENCE());
        return standsAlone && semiJoinsIn(subquery) > MANY_JOINS
                ? subquery.mapChildren(rows -> new ClosedPart(rows, rows.output()))
                : subquery;
    }

    private static long semiJoinsIn(LogicalPlan plan) {
        return Plans.find(plan, Join.class).stream()
                .filter(join -> LeftExistence.unapply(join.joinType()).isDefined())
                .count();
    }
}
