package io.carbide.optimizer.join;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.Seq;

/**
 * Reads a table by bucket wherever that spares a shuffle. Every other scan stays divided by size.
 *
 * <pre>
 * Join on (k, d) of Shuffle(a: 4 buckets of k), Shuffle(b: 16 buckets of k)   becomes   Join of a, b in 4 groups
 * Join on k of Shuffle(a: 4 buckets of k), Shuffle(c)                         becomes   Join of a, Shuffle(c into 4)
 * Aggregate by (k, d) of Shuffle(a: 4 buckets of k)                           becomes   Aggregate of a
 * </pre>
 *
 * Rows that agree in the keys still meet in one task: both sides are divided by the same hash of the same join keys, and
 * a hash modulo 16 decides that hash modulo 4. An operator whose input no longer suits it gets its shuffle back.
 */
public final class UseBuckets implements UnaryOperator<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        boolean applies = SQLConf.get().bucketingEnabled()
                && Scala.list(plan.collectLeaves()).stream()
                        .anyMatch(leaf -> BucketedScan.of(leaf).isPresent());
        return applies ? Plans.transformUp(plan, UseBuckets::rewrite) : plan;
    }

    private static SparkPlan rewrite(SparkPlan operator) {
        Optional<List<SparkPlan>> inputs = Optional.empty();
        if (operator instanceof ShuffledJoin join) {
            List<Clustering> lefts = Clustering.of(Inputs.beforeShuffle(operator, 0), Scala.list(join.leftKeys()));
            List<Clustering> rights = Clustering.of(Inputs.beforeShuffle(operator, 1), Scala.list(join.rightKeys()));
            inputs = withoutShuffles(join, lefts, rights).or(() -> withOneShuffle(join, lefts, rights));
        } else if (operator.children().size() == 1
                && operator.requiredChildDistribution().head() instanceof ClusteredDistribution groups) {
            inputs = Clustering.of(Inputs.beforeShuffle(operator, 0), Scala.list(groups.clustering())).stream()
                    .filter(input -> groups.requiredNumPartitions().isEmpty() && isWorthKeeping(input, operator))
                    .findFirst()
                    .map(input -> List.of(input.into(input.count())));
        }
        return Inputs.replace(operator, inputs.orElseGet(() -> asRequired(operator)));
    }

    private static boolean isWorthKeeping(Clustering input, SparkPlan operator) {
        return input.comesFromBuckets() && Clustering.areEnough(input.count(), operator) && input.isTrusted();
    }

    private static Optional<List<SparkPlan>> withoutShuffles(
            ShuffledJoin join, List<Clustering> lefts, List<Clustering> rights) {
        for (Clustering left : lefts) {
            for (Clustering right : rights) {
                int count = Math.min(left.count(), right.count());
                if ((left.comesFromBuckets() || right.comesFromBuckets())
                        && left.hash() == right.hash()
                        && areJoined(left.keys(), right.keys(), join)
                        && left.canGive(count)
                        && right.canGive(count)
                        && Clustering.areEnough(count, (SparkPlan) join)
                        && left.isTrusted()
                        && right.isTrusted()) {
                    return Optional.of(List.of(left.into(count), right.into(count)));
                }
            }
        }
        return Optional.empty();
    }

    /** Whether the join equates the keys in pairs, in their order. A cast key is not the column that was hashed. */
    private static boolean areJoined(List<Expression> left, List<Expression> right, ShuffledJoin join) {
        return left.size() == right.size()
                && IntStream.range(0, left.size())
                        .allMatch(key -> IntStream.range(0, join.leftKeys().size())
                                .anyMatch(pair -> join.leftKeys().apply(pair).semanticEquals(left.get(key))
                                        && join.rightKeys().apply(pair).semanticEquals(right.get(key))));
    }

    /** The larger bucketed side stays where it is. A shuffle can follow only Spark's own hash. */
    private static Optional<List<SparkPlan>> withOneShuffle(
            ShuffledJoin join, List<Clustering> lefts, List<Clustering> rights) {
        SparkPlan operator = (SparkPlan) join;
        return Stream.concat(lefts.stream(), rights.stream())
                .filter(side -> side.hash() == HashPartitioning.class && isWorthKeeping(side, operator))
                .max(Comparator.comparingLong(Clustering::rowsScanned))
                .map(kept -> {
                    boolean isLeft = lefts.contains(kept);
                    Seq<Expression> own = isLeft ? join.leftKeys() : join.rightKeys();
                    Seq<Expression> other = isLeft ? join.rightKeys() : join.leftKeys();
                    List<Expression> partners = kept.keys().stream()
                            .map(key -> other.apply(Iterables.indexOf(Scala.list(own), key::semanticEquals)))
                            .toList();
                    SparkPlan moved = Inputs.shuffled(
                            Inputs.beforeShuffle(operator, isLeft ? 1 : 0),
                            new HashPartitioning(Scala.seq(partners), kept.count()));
                    return isLeft ? List.of(kept.into(kept.count()), moved) : List.of(moved, kept.into(kept.count()));
                });
    }

    /** The operator's children, or shuffles of them if a change further down has left them divided in the wrong way. */
    private static List<SparkPlan> asRequired(SparkPlan operator) {
        List<SparkPlan> children = Scala.list(operator.children());
        List<Distribution> required = Scala.list(operator.requiredChildDistribution());
        boolean fits = IntStream.range(0, children.size())
                        .allMatch(i -> children.get(i).outputPartitioning().satisfies(required.get(i)))
                && areDividedAlike(children, required);
        if (fits) {
            return children;
        }
        return IntStream.range(0, children.size())
                .mapToObj(i -> Inputs.shuffled(
                        Inputs.beforeShuffle(operator, i), required.get(i).createPartitioning((Integer)
                                Scala.optional(required.get(i).requiredNumPartitions())
                                        .orElse(SQLConf.get().numShufflePartitions()))))
                .toList();
    }

    /** Each side of a join may suit it by itself, with its rows divided by other keys or another hash than its partner's. */
    private static boolean areDividedAlike(List<SparkPlan> children, List<Distribution> required) {
        return children.size() != 2
                || !(required.get(0) instanceof ClusteredDistribution left
                        && required.get(1) instanceof ClusteredDistribution right)
                || children.get(0)
                        .outputPartitioning()
                        .createShuffleSpec(left)
                        .isCompatibleWith(children.get(1).outputPartitioning().createShuffleSpec(right));
    }
}
