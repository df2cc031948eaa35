package io.carbide.engine.catalyst;

import io.carbide.engine.interop.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.Seq;

/** Passes its input's rows on. Spark's rules do not know it, so they carry no expression or constraint across it. */
public abstract class Passage extends LogicalPlan {
    private final LogicalPlan child;
    private final Seq<Attribute> output;

    protected Passage(LogicalPlan child) {
        this.child = child;
        this.output = child.output();
    }

    /** Plans it as a projection that changes nothing, which Spark then removes. No rule merges the filters around that. */
    public static SparkStrategy strategy() {
        return new SparkStrategy() {
            @Override
            public Seq<SparkPlan> apply(LogicalPlan plan) {
                return plan instanceof Passage passage
                        ? Scala.seqOf(new ProjectExec(Scala.seq(Plans.output(passage)), planLater(passage.child)))
                        : Scala.emptySeq();
            }
        };
    }

    public LogicalPlan child() {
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
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(child).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Passage passage && canEqual(passage) && child.equals(passage.child);
    }

    @Override
    public int hashCode() {
        return child.hashCode();
    }
}
