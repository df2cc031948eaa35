package io.carbide.optimizer.join;

import io.carbide.engine.catalyst.Plans;
import io.carbide.optimizer.stage.StageCost;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Turns on Spark's cost-based and adaptive planning, sized to the machine. */
public final class JoinPlanning {
    /** Enough to even out the tasks and to tell a skewed partition from the others; each one more costs every map task a file. */
    private static final int SHUFFLE_PARTITIONS_PER_CORE = 4;

    private static final int MIN_SHUFFLE_PARTITIONS = 8;

    private JoinPlanning() {}

    public static Map<String, String> sessionDefaults(int cores) {
        return Map.of(
                "spark.sql.cbo.enabled", "true",
                "spark.sql.cbo.joinReorder.enabled", "true",
                "spark.sql.shuffle.partitions",
                        String.valueOf(Math.max(MIN_SHUFFLE_PARTITIONS, SHUFFLE_PARTITIONS_PER_CORE * cores)),
                "spark.sql.adaptive.enabled", "true",
                "spark.sql.adaptive.customCostEvaluatorClass", StageCost.class.getName(),
                "spark.sql.adaptive.advisoryPartitionSizeInBytes", "16MB",
                "spark.sql.adaptive.skewJoin.skewedPartitionFactor", "3",
                "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "64MB",
                // JoinByHashing takes away orderings on which a removed sort would have relied.
                "spark.sql.execution.removeRedundantSorts", "false");
    }

    /** The rewrite for plans that are not adaptive. The hook that it needs is also given each stage of those that are. */
    public static Function<SparkPlan, SparkPlan> outsideAdaptivePlans(Function<SparkPlan, SparkPlan> rewrite) {
        return plan -> hasShuffleInside(plan) ? rewrite.apply(plan) : plan;
    }

    /** False for the single stages of an adaptive plan, which have been planned already. */
    private static boolean hasShuffleInside(SparkPlan plan) {
        return Plans.find(plan, ShuffleExchangeExec.class).stream().anyMatch(shuffle -> shuffle != plan);
    }
}
