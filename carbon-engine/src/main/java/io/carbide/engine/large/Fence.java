package io.carbide.engine.large;

import io.carbide.engine.catalyst.Passage;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.IndexedSeq;

/** Parts two stretches of a long chain of computed columns, so that Spark optimizes them apart. */
public final class Fence extends Passage {
    public Fence(LogicalPlan child) {
        super(child);
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return new Fence(children.head());
    }
}
