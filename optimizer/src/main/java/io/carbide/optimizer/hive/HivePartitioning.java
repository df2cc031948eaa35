package io.carbide.optimizer.hive;

import io.carbide.engine.interop.Scala;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.ShuffleSpec;
import org.apache.spark.sql.catalyst.plans.physical.ShuffleSpecCollection;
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

    @Override
    public ShuffleSpec createShuffleSpec(ClusteredDistribution required) {
        return new Spec(new HashPartitioning(keys, numPartitions).createShuffleSpec(required));
    }

    /** Pairs up the keys of a join's sides as Spark does, but only where both are divided by Hive's hash. */
    private record Spec(ShuffleSpec keys) implements ShuffleSpec {
        @Override
        public int numPartitions() {
            return keys.numPartitions();
        }

        @Override
        public boolean isCompatibleWith(ShuffleSpec other) {
            return other instanceof ShuffleSpecCollection several
                    ? several.specs().exists(this::isCompatibleWith)
                    : other instanceof Spec hive && keys.isCompatibleWith(hive.keys);
        }

        @Override
        public boolean canCreatePartitioning() {
            return false;
        }
    }
}
