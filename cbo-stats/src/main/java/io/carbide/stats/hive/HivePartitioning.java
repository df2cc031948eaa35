package io.carbide.stats.hive;

import io.carbide.engine.Scala;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import scala.collection.Seq;

/** Rows divided by Hive's hash. Equal keys lie together, but never where a shuffle of Spark's would put them. */
public record HivePartitioning(Seq<Expression> keys, int numPartitions) implements Partitioning, Serializable {
    @Override
    public boolean satisfies0(Distribution required) {
        return required instanceof ClusteredDistribution groups
                ? Scala.list(keys).stream().allMatch(key -> Scala.list(groups.clustering()).stream()
                        .anyMatch(key::semanticEquals))
                : Partitioning.super.satisfies0(required);
    }
}
