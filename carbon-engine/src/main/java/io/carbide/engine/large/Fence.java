package io.carbide.engine.large;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** Passes its input's rows on. Spark's rules do not know it, so they carry no expression or constraint across it. */
public final class Fence extends LogicalPlan {
    private final LogicalPlan child;
    private final Seq<Attribute> output;

    public Fence(LogicalPlan child) {
        this.child = child;
        this.output = child.output();
    }

    /** Plans it as a projection that changes nothing, which Spark then removes. */
    public static SparkStrategy strategy() {
        return new SparkStrategy() {
            @Override
            public Seq<SparkPlan> apply(LogicalPlan plan) {
                return plan instanceof Fence fence
                        ? Scala.seqOf(new ProjectExec(Scala.seq(Plans.output(fence)), planLater(fence.child)))
                        : Scala.emptySeq();
            }
        };
    }

    LogicalPlan child() {
        return child;
    }

    @Override
    public Seq<Attribute> output() {
        return output;
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.seqOf(child);
    }

    @Override
    public Option<Object> maxRows() {
        return child.maxRows();
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return new Fence(children.head());
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(child).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof Fence;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Fence fence && child.equals(fence.child);
    }

    @Override
    public int hashCode() {
        return child.hashCode();
    }
}
