package io.carbide.engine.large;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Cuts a long chain of columns, each computed from the last, into stretches that are optimized apart.
 *
 * <pre>
 * Project(k + k, Filter(k &gt; 0, Project(k + k, ...)))   becomes   Project(k + k, Fence(Filter(k &gt; 0, Project(k + k, ...))))
 * </pre>
 *
 * Spark writes a column's expression into each filter that it pushes down, which grows at every step and may double.
 * A {@link Fence} changes no row.
 */
public final class PlaceFences implements UnaryOperator<LogicalPlan> {
    private static final int MAX_WEIGHT = 128;

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        ColumnWeights weights = new ColumnWeights();
        return Plans.transformUp(plan, node -> {
            LogicalPlan fenced = isTooHeavy(node, weights) ? node.mapChildren(Fence::new) : node;
            for (LogicalPlan input : Scala.list(fenced.children())) {
                if (input instanceof Fence) {
                    weights.forget(Plans.output(input));
                }
            }
            weights.note(fenced);
            return fenced;
        });
    }

    /** Spark must be able to pull a subquery's references to the outer query up through all that lies above them. */
    private static boolean isTooHeavy(LogicalPlan node, ColumnWeights weights) {
        return (node instanceof Project || node instanceof Aggregate)
                && !(node.children().head() instanceof Fence)
                && !node.containsPattern(TreePattern.OUTER_REFERENCE())
                && ColumnWeights.aliasesOf(node).stream()
                        .anyMatch(column ->
                                !(column.child() instanceof Attribute) && weights.inheritedBy(column) > MAX_WEIGHT);
    }
}
