package io.carbide.store.report;

import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.ReadsTable;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** A scan that gives a table's rows already grouped. Its attributes are those of its rollup. */
public final class RollupScan extends LogicalPlan implements LeafNode, MultiInstanceRelation, ReadsTable {
    /**
     * Opaque to Catalyst, which would otherwise rewrite the expressions inside.
     *
     * @param groups about how many there are
     * @param plan absent in a plan that is to be used again, whose runs each make their own
     */
    public record Contents(ScanSource source, Aggregation aggregation, long groups, Optional<RollupPlan> plan) {}

    private final Contents contents;
    private final Seq<Attribute> output;

    public RollupScan(Contents contents, Seq<Attribute> output) {
        this.contents = contents;
        this.output = output;
    }

    /** Plans the scans of this kind. */
    public static SparkStrategy strategy() {
        return new SparkStrategy() {
            @Override
            public Seq<SparkPlan> apply(LogicalPlan node) {
                return node instanceof RollupScan scan
                        ? Scala.seqOf(new RollupExec(scan.contents.plan().orElseThrow(), scan.output))
                        : Scala.emptySeq();
            }
        };
    }

    @Override
    public ScanSource source() {
        return contents.plan().map(RollupPlan::source).orElse(contents.source());
    }

    public Aggregation aggregation() {
        return contents.aggregation();
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.emptySeq();
    }

    @Override
    public LogicalPlan mapChildren(Function1<LogicalPlan, LogicalPlan> rewrite) {
        return this;
    }

    @Override
    public AttributeSet producedAttributes() {
        return outputSet();
    }

    @Override
    public LogicalPlan newInstance() {
        return new RollupScan(
                contents,
                Scala.seq(
                        Scala.list(output).stream().map(Attribute::newInstance).toList()));
    }

    @Override
    public Statistics computeStats() {
        return TableScan.statisticsOf(contents.groups(), output);
    }

    @Override
    public String simpleString(int maxFields) {
        return "RollupScan " + source() + " " + output.mkString("[", ",", "]");
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return this;
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return List.of(contents, output).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof RollupScan;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RollupScan scan && contents == scan.contents && output.equals(scan.output);
    }

    @Override
    public int hashCode() {
        return output.hashCode();
    }
}
