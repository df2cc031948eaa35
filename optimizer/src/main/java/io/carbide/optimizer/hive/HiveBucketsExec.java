package io.carbide.optimizer.hive;

import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** Yields the rows of a Hive table's scan by bucket, in exactly {@code count} partitions. */
public final class HiveBucketsExec extends SparkPlan {
    private static final long serialVersionUID = 1L;

    private final Seq<Expression> keys;
    private final int count;
    private final SparkPlan child;

    public HiveBucketsExec(Seq<Expression> keys, int count, SparkPlan child) {
        this.keys = keys;
        this.count = count;
        this.child = child;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        RDD<InternalRow> rows = child.execute();
        List<Split> splits = Split.of(rows);
        if (!HiveScan.of(child.collectLeaves().head()).orElseThrow().areInTheirBuckets(splits)) {
            throw ErrorCode.TABLE_CHANGED_OUTSIDE.error(
                    "A Hive table's files changed while the query ran; run it again");
        }
        return new RegroupedRdd(
                rows,
                IntStream.range(0, count)
                        .mapToObj(task -> splits.stream()
                                .filter(split -> split.bucket() % count == task)
                                .toList())
                        .toList());
    }

    @Override
    public Partitioning outputPartitioning() {
        return new HivePartitioning(keys, count);
    }

    @Override
    public Seq<Attribute> output() {
        return child.output();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seqOf(child);
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return legacyWithNewChildren(children);
    }

    @Override
    public int productArity() {
        return 3;
    }

    @Override
    public Object productElement(int index) {
        return List.of(keys, count, child).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof HiveBucketsExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HiveBucketsExec that
                && keys.equals(that.keys)
                && count == that.count
                && child.equals(that.child);
    }

    @Override
    public int hashCode() {
        return Objects.hash(keys, count, child);
    }
}
