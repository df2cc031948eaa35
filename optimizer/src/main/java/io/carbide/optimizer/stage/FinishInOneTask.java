package io.carbide.optimizer.stage;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.ScanExec;
import io.carbide.store.snapshot.FileSet;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/**
 * Does the last steps of a query in one task once few rows are left. That spares each shuffle its job, and an ORDER BY
 * the job that samples its input too.
 *
 * <pre>
 * Sort(Shuffle(Aggregate(finished stage of 50 rows)))   becomes   Sort(Coalesce(1, Aggregate(the stage)))
 * </pre>
 *
 * One partition holds all rows of each key, and so suits every operator with one input. No join lies above, which might
 * rely on how the rows were divided.
 */
public final class FinishInOneTask implements UnaryOperator<SparkPlan> {
    private static final long MAX_ROWS = 100_000;
    private static final long MAX_BYTES = 16 << 20;

    @Override
    public SparkPlan apply(SparkPlan plan) {
        if (plan.children().size() != 1) {
            return plan;
        }
        SparkPlan input = apply(plan.children().head());
        if (plan instanceof ShuffleExchangeExec shuffle
                && shuffle.shuffleOrigin() == ENSURE_REQUIREMENTS$.MODULE$
                && (hasFewRows(input)
                        || (shuffle.outputPartitioning() instanceof RangePartitioning && isSmallJoin(input)))) {
            return input.outputPartitioning().numPartitions() == 1 ? input : new CoalesceExec(1, input);
        }
        return plan.withNewChildren(Scala.seqOf(input));
    }

    /** Sampling would run it twice. */
    private static boolean isSmallJoin(SparkPlan plan) {
        if (plan instanceof ProjectExec || plan instanceof FilterExec) {
            return isSmallJoin(plan.children().head());
        }
        if (!(plan instanceof BroadcastHashJoinExec join)
                || Stages.rowsIn(Stages.estimate(join))
                        .filter(rows -> rows <= MAX_ROWS)
                        .isEmpty()) {
            return false;
        }
        SparkPlan streamed = join.streamedPlan();
        return hasFewRows(streamed)
                || isSmallJoin(streamed)
                || Plans.find(streamed, SparkPlan.class).stream()
                        .allMatch(node -> node instanceof ProjectExec
                                || node instanceof FilterExec
                                || (node instanceof ScanExec scan
                                        && FileSet.rowsOf(scan.source().files()) <= MAX_ROWS));
    }

    private static boolean hasFewRows(SparkPlan plan) {
        boolean addsNoRows = plan instanceof BaseAggregateExec
                || plan instanceof ProjectExec
                || plan instanceof FilterExec
                || plan instanceof SortExec
                || plan instanceof WindowExec
                || plan instanceof WindowGroupLimitExec
                || plan instanceof CoalesceExec;
        if (addsNoRows) {
            return hasFewRows(plan.children().head());
        }
        Optional<Statistics> actual = Stages.actual(plan);
        return Stages.rowsIn(actual).filter(rows -> rows <= MAX_ROWS).isPresent()
                && actual.orElseThrow().sizeInBytes().doubleValue() <= MAX_BYTES;
    }
}
