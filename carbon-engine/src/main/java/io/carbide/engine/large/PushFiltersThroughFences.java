package io.carbide.engine.large;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.CombineFilters;
import org.apache.spark.sql.catalyst.optimizer.PushPredicateThroughJoin;
import org.apache.spark.sql.catalyst.optimizer.PushPredicateThroughNonJoin;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Lets conditions on stored or simply computed columns pass a {@link Fence}, so that they still prune the scan.
 *
 * <pre>
 * Filter(day = 1 AND k &gt; 0, Fence(rows))   becomes   Filter(k &gt; 0, Fence(Filter(day = 1, rows)))
 * </pre>
 *
 * Between fences they move by Spark's own rules, but all the way in one pass.
 */
public final class PushFiltersThroughFences implements UnaryOperator<LogicalPlan> {
    private static final int MAX_WEIGHT = 32;

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!plan.exists(node -> node instanceof Filter filter && filter.child() instanceof Fence)) {
            return plan;
        }
        ColumnWeights weights = new ColumnWeights();
        Lists.reverse(Plans.find(plan, LogicalPlan.class)).forEach(weights::note);
        return Plans.transformDown(plan, node -> push(node, weights));
    }

    private static LogicalPlan push(LogicalPlan node, ColumnWeights weights) {
        LogicalPlan combined = CombineFilters.applyLocally().applyOrElse(node, same -> same);
        if (!(combined instanceof Filter filter && filter.child() instanceof Fence fence)) {
            return PushPredicateThroughNonJoin.applyLocally()
                    .orElse(PushPredicateThroughJoin.applyLocally())
                    .applyOrElse(combined, same -> same);
        }
        Map<Boolean, List<Expression>> byPassing = Expressions.conjuncts(filter.condition()).stream()
                .collect(Collectors.partitioningBy(
                        condition -> filter.condition().deterministic()
                                && Plans.find(condition, Attribute.class).stream()
                                        .allMatch(column -> weights.weightOf(column) <= MAX_WEIGHT)));
        List<Expression> passing = requireNonNull(byPassing.get(true));
        return passing.isEmpty()
                ? filter
                : Plans.filter(requireNonNull(byPassing.get(false)), new Fence(Plans.filter(passing, fence.child())));
    }
}
