package io.carbide.store.report;

import io.carbide.engine.internals.SparkMetric;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.ReadsTable;
import io.carbide.store.scan.ScanSource;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.LeafExecNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** Runs a {@link RollupScan} in Spark's tasks. A small one has a single task, and so needs no shuffle after it. */
public final class RollupExec extends SparkPlan implements LeafExecNode, ReadsTable {
    private static final long serialVersionUID = 1L;

    /** Executors receive plan nodes inside generated code, but never use them. */
    private final transient RollupPlan plan;

    private final Seq<Attribute> output;
    private final SQLMetric groups = SQLMetrics.createMetric(sparkContext(), "number of output rows");

    public RollupExec(RollupPlan plan, Seq<Attribute> output) {
        this.plan = plan;
        this.output = output;
    }

    @Override
    public ScanSource source() {
        return plan.source();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        RollupWork work = plan.work();
        return new RollupRdd(
                sparkContext(),
                work.divide(sparkContext().defaultParallelism()),
                work.request().fitsCache(work.rows()),
                schema(),
                groups);
    }

    @Override
    public Partitioning outputPartitioning() {
        return plan.work().isSmall() ? SinglePartition$.MODULE$ : super.outputPartitioning();
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.emptySeq();
    }

    @Override
    public SparkPlan mapChildren(Function1<SparkPlan, SparkPlan> rewrite) {
        return this;
    }

    /** Abstract in LeafExecNode, but synthetic, so javac does not ask for it. */
    public String org$apache$spark$sql$execution$LeafExecNode$$super$formattedNodeName() {
        return formattedNodeName();
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.scalaMap(Map.of(SparkMetric.OUTPUT_ROWS.key(), groups));
    }

    @Override
    public String nodeName() {
        return "CarbonScanGroups";
    }

    @Override
    public String simpleString(int maxFields) {
        return nodeName() + " " + plan + ", Columns: " + output.mkString("[", ",", "]");
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return this;
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return Arrays.asList(plan, output).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof RollupExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof RollupExec that
                        && plan != null
                        && plan == that.plan
                        && output.equals(that.output));
    }

    @Override
    public int hashCode() {
        return output.hashCode();
    }
}
