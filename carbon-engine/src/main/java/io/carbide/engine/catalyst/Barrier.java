package io.carbide.engine.catalyst;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import scala.collection.IndexedSeq;

/**
 * Stands above a table's row filters and masks, and passes their rows on. Spark's rules do not know it, so they move
 * none of the reader's expressions to where hidden rows are. What only reads a condition, as pruning does, may look through it.
 */
public final class Barrier extends Passage {
    public Barrier(LogicalPlan child) {
        super(child);
    }

    /** @param columns one for each of the rows', in their order */
    public static Barrier over(List<NamedExpression> columns, Expression visible, LogicalPlan rows) {
        return new Barrier(Plans.project(columns, new Filter(visible, rows)));
    }

    /** For a part of an analyzed plan: what was there before {@link #over}. Its columns match by position. */
    public static LogicalPlan without(LogicalPlan plan) {
        return plan instanceof Barrier barrier
                ? barrier.child().children().head().children().head()
                : plan;
    }

    @Override
    public Statistics stats() {
        return child().stats();
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return new Barrier(children.head());
    }
}
