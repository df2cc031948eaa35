package io.carbide.optimizer.join;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.ScanExec;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StringType;

/**
 * Spares both sorts of a join when one side is known to fit in a task's memory.
 *
 * <pre>
 * SortMergeJoin(Sort(a), Sort(b))   becomes   ShuffledHashJoin(a, b)
 * </pre>
 *
 * A hash table cannot spill, so the size must come from a finished shuffle or from a bucket's files, never from the
 * optimizer's estimates. A join whose skewed partitions Spark has split is left alone.
 */
public final class JoinByHashing implements UnaryOperator<SparkPlan> {
    /** A stage may hold several hash tables and an aggregation. */
    private static final int SHARES_OF_A_TASKS_MEMORY = 8;

    private static final int BYTES_PER_ENTRY = 40;
    private static final int TEXT_COMPRESSION = 4;

    @Override
    public SparkPlan apply(SparkPlan plan) {
        if (Plans.find(plan, SortMergeJoinExec.class).isEmpty()
                || (Boolean) SQLConf.get().getConf(SQLConf.REMOVE_REDUNDANT_SORTS_ENABLED())) {
            return plan;
        }
        return Plans.transformUp(plan, node -> {
            SparkPlan operator = node instanceof SortMergeJoinExec join ? rewrite(join) : node;
            return Inputs.replace(operator, Scala.list(operator.children()));
        });
    }

    private static SparkPlan rewrite(SortMergeJoinExec join) {
        SparkPlan left = Inputs.beforeSort(join, 0);
        SparkPlan right = Inputs.beforeSort(join, 1);
        boolean isSorted = SortOrder.orderingSatisfies(
                        left.outputOrdering(), join.requiredChildOrdering().head())
                && SortOrder.orderingSatisfies(
                        right.outputOrdering(), join.requiredChildOrdering().last());
        if (isHinted(join) || join.isSkewJoin() || isSorted) {
            return join;
        }
        JoinType type = join.joinType();
        double leftBytes = type instanceof InnerLike || type == RightOuter$.MODULE$
                ? largestTable(left, right)
                : Double.POSITIVE_INFINITY;
        double rightBytes = type != FullOuter$.MODULE$ && type != RightOuter$.MODULE$
                ? largestTable(right, left)
                : Double.POSITIVE_INFINITY;
        if (Math.min(leftBytes, rightBytes) > memoryOfATask(join.sparkContext()) / SHARES_OF_A_TASKS_MEMORY) {
            return join;
        }
        BuildSide side = leftBytes < rightBytes ? BuildLeft$.MODULE$ : BuildRight$.MODULE$;
        SparkPlan hashed = new ShuffledHashJoinExec(
                join.leftKeys(), join.rightKeys(), type, side, join.condition(), left, right, false);
        hashed.copyTagsFrom(join);
        return hashed;
    }

    private static boolean isHinted(SparkPlan join) {
        return Scala.optional(join.logicalLink())
                .filter(link -> link instanceof Join logical && !logical.hint().equals(JoinHint.NONE()))
                .isPresent();
    }

    private static double memoryOfATask(SparkContext spark) {
        return spark.isLocal()
                ? (double) Runtime.getRuntime().maxMemory() / spark.defaultParallelism()
                : (double) spark.executorMemory()
                        * FileUtils.ONE_MB
                        / spark.getConf()
                                .getInt(
                                        "spark.executor.cores",
                                        Runtime.getRuntime().availableProcessors());
    }

    /** As written, compressed. Empty unless the plan is a shuffle that has finished. */
    private static Optional<LongSummaryStatistics> partitionBytes(SparkPlan plan) {
        return plan instanceof ShuffleQueryStageExec stage
                        && stage.computeStats().isDefined()
                ? Scala.optional(stage.mapStats()).map(output -> Arrays.stream(output.bytesByPartitionId())
                        .summaryStatistics())
                : Optional.empty();
    }

    /** The bytes of the largest hash table that a task would build of one side; infinite if that is not known. */
    private static double largestTable(SparkPlan side, SparkPlan otherSide) {
        Optional<LongSummaryStatistics> shuffled = partitionBytes(side);
        if (shuffled.isEmpty()) {
            return largestBucket(side);
        }
        double total = Math.max(1, shuffled.get().getSum());
        double bothSides = total
                + partitionBytes(otherSide).map(LongSummaryStatistics::getSum).orElse(0L);
        // Small partitions are read together, up to the advised size.
        double coalesced = (Long) SQLConf.get().getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES()) / bothSides;
        Statistics actual = ((ShuffleQueryStageExec) side).getRuntimeStatistics();
        return Math.min(1, Math.max(coalesced, shuffled.get().getMax() / total))
                * (actual.sizeInBytes().doubleValue() + actual.rowCount().get().doubleValue() * BYTES_PER_ENTRY);
    }

    private static double largestBucket(SparkPlan side) {
        SparkPlan below = side;
        while (below instanceof FilterExec
                || (below instanceof ProjectExec project
                        && Scala.list(project.projectList()).stream().allMatch(Attribute.class::isInstance))) {
            below = below.children().head();
        }
        if (!(below instanceof ScanExec scan && scan.outputPartitioning() instanceof HashPartitioning buckets)) {
            return Double.POSITIVE_INFINITY;
        }
        List<Attribute> columns = Scala.list(side.output());
        long rowBytes = BYTES_PER_ENTRY + (long) Long.BYTES * (1 + columns.size());
        int expansion =
                columns.stream().anyMatch(column -> column.dataType() instanceof StringType) ? TEXT_COMPRESSION : 0;
        double[] bytes = new double[buckets.numPartitions()];
        scan.source()
                .files()
                .forEach(file ->
                        bytes[file.bucket() % bytes.length] += file.rows() * rowBytes + file.bytes() * expansion);
        return Arrays.stream(bytes).max().orElseThrow();
    }
}
