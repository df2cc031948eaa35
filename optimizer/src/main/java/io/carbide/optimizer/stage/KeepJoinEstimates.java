package io.carbide.optimizer.stage;

import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Plans;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import scala.Option;

/**
 * Keeps the estimates of joins while a plan runs. Spark knows no column's statistics in a stage, and so takes a join of
 * two for all pairs of their rows. It would then shuffle what it had meant to broadcast.
 *
 * <pre>
 * Join(stage of 2,000 rows, lineitem): 12 billion rows   becomes   the same: 1.2 million rows, as first estimated
 * </pre>
 *
 * Only estimates change.
 */
public final class KeepJoinEstimates implements UnaryOperator<LogicalPlan> {
    private static final TreeNodeTag<Statistics> FIRST_ESTIMATE = new TreeNodeTag<>("carbide.first-estimate");

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        List<Join> joins = Plans.find(plan, Join.class);
        joins.stream()
                .filter(join -> join.getTagValue(FIRST_ESTIMATE).isEmpty())
                .forEach(join ->
                        join.setTagValue(FIRST_ESTIMATE, withoutStages(join).stats()));
        plan.invalidateStatsCache();
        for (Join join : Lists.reverse(joins)) {
            Statistics first = join.getTagValue(FIRST_ESTIMATE).get();
            if (first.sizeInBytes().compare(join.stats().sizeInBytes()) < 0) {
                join.statsCache_$eq(Option.apply(first));
            }
        }
        return plan;
    }

    private static LogicalPlan withoutStages(LogicalPlan plan) {
        return Plans.transformUp(
                plan, node -> node instanceof LogicalQueryStage stage ? withoutStages(stage.logicalPlan()) : node);
    }
}
