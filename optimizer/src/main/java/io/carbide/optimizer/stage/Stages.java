package io.carbide.optimizer.stage;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import scala.math.BigInt;

/** What is known of the rows of an operator. */
final class Stages {
    private Stages() {}

    /** Empty unless it is a stage that has finished. */
    static Optional<Statistics> actual(SparkPlan plan) {
        return plan instanceof QueryStageExec stage ? Scala.optional(stage.computeStats()) : Optional.empty();
    }

    /** Shuffles and sorts that Spark has put in have no estimate of their own. */
    static Optional<Statistics> estimate(SparkPlan plan) {
        return Scala.optional(plan.logicalLink())
                .map(LogicalPlan::stats)
                .or(() -> plan.children().size() == 1 ? estimate(plan.children().head()) : Optional.empty());
    }

    static Optional<Double> rowsIn(Optional<Statistics> statistics) {
        return statistics.flatMap(known -> Scala.optional(known.rowCount())).map(BigInt::doubleValue);
    }

    /** Whether it is a filter that does more than leave out the NULLs of columns. */
    static boolean isRealFilter(SparkPlan plan) {
        return plan instanceof FilterExec filter
                && !Expressions.conjuncts(filter.condition()).stream().allMatch(IsNotNull.class::isInstance);
    }
}
