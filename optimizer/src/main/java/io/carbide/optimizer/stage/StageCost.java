package io.carbide.optimizer.stage;

import io.carbide.engine.catalyst.Plans;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.Cost;
import org.apache.spark.sql.execution.adaptive.CostEvaluator;
import org.apache.spark.sql.execution.adaptive.SimpleCost;
import org.apache.spark.sql.execution.adaptive.SimpleCostEvaluator;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Tells adaptive execution whether to take a new plan. As for Spark, fewer shuffles are better. But any plan is better than
 * one whose wait is over, since that would start its scans without the keys.
 */
public final class StageCost implements CostEvaluator {
    static boolean isInUse() {
        return StageCost.class
                .getName()
                .equals(SQLConf.get()
                        .getConfString(
                                SQLConf.ADAPTIVE_CUSTOM_COST_EVALUATOR_CLASS().key(), ""));
    }

    @Override
    public Cost evaluateCost(SparkPlan plan) {
        return Plans.find(plan, AwaitExec.class).stream().anyMatch(AwaitExec::isOver)
                ? new SimpleCost(Long.MAX_VALUE)
                : new SimpleCostEvaluator(
                                (Boolean) SQLConf.get().getConf(SQLConf.ADAPTIVE_FORCE_OPTIMIZE_SKEWED_JOIN()))
                        .evaluateCost(AwaitExec.removeFrom(plan));
    }
}
