package io.carbide.store.write;

import io.carbide.engine.failure.Failures;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.adaptive.ShufflePartitionsUtil;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import scala.Option;

/**
 * Chooses the tasks that write a shuffle's rows, once its sizes are known.
 *
 * <pre>
 * 64 partitions, of which one has all the rows   become   a task for each core, each with a share of those rows
 * </pre>
 *
 * Every row is still read exactly once. A group that is divided gets a file from each of its tasks.
 */
final class ShuffleTasks {
    /** Less is not worth a file of its own. */
    private static final long MIN_SHARE_BYTES = 1 << 20;

    /** The tasks' shares of the rows are never quite equal. */
    private static final double LEEWAY = 1.2;

    /** A last piece below this part of a share joins the one before. */
    private static final double SMALL_PIECE = 0.3;

    private ShuffleTasks() {}

    /** @param divides whether a partition with more than one core's share of the bytes gets several tasks */
    static RDD<InternalRow> of(ShuffleDependency<Object, InternalRow, InternalRow> shuffle, boolean divides) {
        SparkContext spark = shuffle.rdd().sparkContext();
        long[] sizes;
        try {
            sizes = spark.submitMapStage(shuffle).get().bytesByPartitionId();
        } catch (SparkException e) {
            throw Failures.classify(e);
        }
        long share =
                (long) (LEEWAY * Math.max(MIN_SHARE_BYTES, LongStream.of(sizes).sum() / spark.defaultParallelism()));
        List<ShufflePartitionSpec> tasks = new ArrayList<>();
        for (int partition = 0; partition < sizes.length; partition++) {
            Optional<List<PartialReducerPartitionSpec>> pieces = divides && sizes[partition] > share
                    ? Scala.optional(ShufflePartitionsUtil.createSkewPartitionSpecs(
                                    shuffle.shuffleId(), partition, share, SMALL_PIECE))
                            .map(Scala::list)
                    : Optional.empty();
            if (pieces.isPresent()) {
                tasks.addAll(pieces.get());
            } else if (sizes[partition] > 0) {
                tasks.add(new CoalescedPartitionSpec(partition, partition + 1, Option.empty()));
            }
        }
        return new ShuffledRowRDD(
                shuffle,
                SQLShuffleReadMetricsReporter.createShuffleReadMetrics(spark),
                tasks.toArray(ShufflePartitionSpec[]::new));
    }
}
