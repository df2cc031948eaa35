package io.carbide.engine.catalyst;

import io.carbide.engine.interop.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/**
 * Stands above a table's row filters and masks, and passes their rows on. Spark's rules do not know it, so they move
 * none of the reader's expressions to where hidden rows are. What only reads a condition, as pruning does, may look through it.
 */
public final class Barrier extends LogicalPlan {
    private final LogicalPlan child;

    public Barrier(LogicalPlan child) {
        this.child = child;
    }

    /** @param columns one for each of the rows', in their order */
    public static Barrier over(List<NamedExpression> columns, Expression visible, LogicalPlan rows) {
        return new Barrier(Plans.project(columns, new Filter(visible, rows)));
    }

    /** For a part of an analyzed plan: what was there before {@link #over}. Its columns match by position. */
    public static LogicalPlan without(LogicalPlan plan) {
        return plan instanceof Barrier barrier
                ? barrier.child.children().head().children().head()
                : plan;
    }

    /** Plans it as a projection that changes nothing, which Spark then removes. No rule merges the filters around that. */
    public static SparkStrategy strategy() {
        return new SparkStrategy() {
            @Override
            public Seq<SparkPlan> apply(LogicalPlan plan) {
                return plan instanceof Barrier barrier
                        ? Scala.seqOf(new ProjectExec(Scala.seq(Plans.output(barrier)), planLater(barrier.child)))
                        : Scala.emptySeq();
            }
        };
    }

    public LogicalPlan child() {
        return child;
    }

    @Override
    public Seq<Attribute> output() {
        return child.output();
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.seqOf(child);
    }

    @Override
    public Statistics stats() {
        return child.stats();
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return new Barrier(children.head());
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
        return other instanceof Barrier;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Barrier barrier && child.equals(barrier.child);
    }

    @Override
    public int hashCode() {
        return child.hashCode();
    }
}
