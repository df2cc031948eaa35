package io.carbide.optimizer.stage;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.store.scan.PartnerKeys;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.HashJoin$;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.LongHashedRelation;
import org.apache.spark.sql.execution.window.WindowExec;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A shuffle or broadcast that has every value of one key of a join's side, and perhaps more.
 *
 * @param exchange an exchange that has not started, or its stage
 * @param keys of its rows. For a broadcast, all by which it is hashed
 * @param index which of them is meant
 * @param isFilteredLater whether a filter follows it, as HAVING does, so that the side may have far fewer keys
 */
record Partners(SparkPlan exchange, List<Expression> keys, int index, boolean isFilteredLater) {
    static Optional<Partners> of(SparkPlan side, List<Expression> keys, int index) {
        if (isBroadcast(side)) {
            return Optional.of(new Partners(side, keys, index, false));
        }
        return KeyPaths.columnIn(keys.get(index)).flatMap(column -> below(side, column, false));
    }

    private static Optional<Partners> below(SparkPlan node, Attribute key, boolean isFiltered) {
        if (node instanceof ShuffleExchangeExec || node instanceof ShuffleQueryStageExec) {
            return Optional.of(new Partners(node, List.of(key), 0, isFiltered));
        }
        if (node instanceof ProjectExec project) {
            return KeyPaths.copiedBy(key, project.projectList())
                    .flatMap(column -> below(project.child(), column, isFiltered));
        }
        if (node instanceof BaseAggregateExec aggregate) {
            return KeyPaths.groupedBy(key, aggregate).flatMap(column -> below(aggregate.child(), column, isFiltered));
        }
        if (node instanceof BaseJoinExec
                || node instanceof FilterExec
                || node instanceof SortExec
                || node instanceof WindowExec
                || node instanceof AQEShuffleReadExec) {
            return Scala.list(node.children()).stream()
                    .filter(child -> child.outputSet().contains(key))
                    .findAny()
                    .flatMap(child -> below(child, key, isFiltered || Stages.isRealFilter(node)));
        }
        return Optional.empty();
    }

    Expression key() {
        return keys.get(index);
    }

    boolean isBroadcast() {
        return isBroadcast(exchange);
    }

    private static boolean isBroadcast(SparkPlan side) {
        return side instanceof BroadcastExchangeExec || side instanceof BroadcastQueryStageExec;
    }

    /** Empty until the exchange has finished. */
    Optional<Double> rows() {
        return isFilteredLater ? Optional.empty() : Stages.rowsIn(Stages.actual(exchange));
    }

    /** The keys of an exchange that has finished. */
    PartnerKeys.Source source() {
        SparkPlan run = ((QueryStageExec) exchange).plan();
        List<Expression> bound = Expressions.bindAll(keys, Scala.list(exchange.output()));
        return new Finished(run instanceof ReusedExchangeExec reused ? reused.child() : run, bound, index);
    }

    /** Equal plans may give different rows, so an exchange is equal only to itself here. */
    private record Finished(SparkPlan exchange, List<Expression> keys, int index) implements PartnerKeys.Source {
        @Override
        public PartnerKeys fetch() {
            if (exchange instanceof BroadcastExchangeExec) {
                return ofBroadcast(
                        exchange.<HashedRelation>executeBroadcast().value().asReadOnlyCopy());
            }
            Expression key = keys.get(index);
            RDD<InternalRow> rows = exchange.execute()
                    .coalesce(exchange.sparkContext().defaultParallelism(), false, Option.empty(), null);
            return PartnerKeys.unionOf(Scala.runJob(rows, part -> PartnerKeys.of(part, key), PartnerKeys.class));
        }

        private PartnerKeys ofBroadcast(HashedRelation table) {
            // Spark packs small whole numbers into one long.
            Expression key = table instanceof LongHashedRelation
                    ? HashJoin$.MODULE$.extractKeyExprAt(Scala.seq(keys), index)
                    : new BoundReference(index, keys.get(index).dataType(), true);
            return PartnerKeys.of(Scala.iterator(table.keys()), key);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Finished that
                    && exchange == that.exchange
                    && index == that.index
                    && keys.equals(that.keys);
        }

        @Override
        public int hashCode() {
            return exchange.id();
        }

        @Override
        public String toString() {
            return "keys of plan " + exchange.id();
        }
    }
}
