package io.carbide.store.write;

import com.google.common.collect.Lists;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.TableScan;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/**
 * Rows in the server's memory as the leaf of a plan. Each of Catalyst's rules goes through all rows of a LocalRelation, which costs
 * far more than to write them, so more than a few lie in an RDD.
 */
public final class MemoryRows extends RDD<InternalRow> {
    private static final long serialVersionUID = 1L;
    private static final int MAX_ROWS_IN_PLAN = 100;
    private static final int ROWS_PER_TASK = 25_000;

    private record Task(int index, List<UnsafeRow> rows) implements Partition {}

    private final transient List<InternalRow> rows;
    private final transient DataType[] types;

    private MemoryRows(SparkContext spark, List<InternalRow> rows, List<Attribute> output) {
        super(spark, Scala.emptySeq(), Scala.tag(InternalRow.class));
        this.rows = rows;
        this.types = output.stream().map(Attribute::dataType).toArray(DataType[]::new);
    }

    public static LogicalPlan planOf(List<InternalRow> rows, List<Attribute> output, SparkSession session) {
        if (rows.size() <= MAX_ROWS_IN_PLAN) {
            return new LocalRelation(Scala.seq(output), Scala.seq(rows), false);
        }
        MemoryRows held = new MemoryRows(session.sparkContext(), rows, output);
        return planOf(held, output, TableScan.statisticsOf(rows.size(), Scala.seq(output)), session);
    }

    static LogicalPlan planOf(RDD<InternalRow> rows, List<Attribute> output, Statistics size, SparkSession session) {
        return new LogicalRDD(
                Scala.seq(output),
                rows,
                new UnknownPartitioning(0),
                Scala.emptySeq(),
                false,
                session,
                Option.apply(size),
                Option.empty());
    }

    /** Empty unless the plan is such a leaf. */
    public static Optional<List<InternalRow>> in(LogicalPlan leaf) {
        if (leaf instanceof LocalRelation values) {
            return Optional.of(Scala.list(values.data()));
        }
        return leaf instanceof LogicalRDD plan && plan.rdd() instanceof MemoryRows held
                ? Optional.of(held.rows)
                : Optional.empty();
    }

    @Override
    public Partition[] getPartitions() {
        UnsafeProjection compact = UnsafeProjection.create(types);
        List<List<InternalRow>> shares = Lists.partition(rows, ROWS_PER_TASK);
        return IntStream.range(0, shares.size())
                .mapToObj(index -> new Task(
                        index,
                        shares.get(index).stream()
                                .map(row -> compact.apply(row).copy())
                                .toList()))
                .toArray(Partition[]::new);
    }

    @Override
    public scala.collection.Iterator<InternalRow> compute(Partition task, TaskContext context) {
        return Scala.scalaIterator(
                Collections.<InternalRow>unmodifiableList(((Task) task).rows()).iterator());
    }
}
