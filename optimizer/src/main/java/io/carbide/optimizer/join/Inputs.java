package io.carbide.optimizer.join;

import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.Option;
import scala.collection.Seq;

/** Takes away and puts back the shuffles and sorts that Spark places between an operator and its inputs. */
final class Inputs {
    private Inputs() {}

    static SparkPlan beforeSort(SparkPlan operator, int position) {
        SparkPlan child = operator.children().apply(position);
        return child instanceof SortExec sort
                        && !sort.global()
                        && operator.requiredChildOrdering().apply(position).nonEmpty()
                ? sort.child()
                : child;
    }

    static SparkPlan beforeShuffle(SparkPlan operator, int position) {
        SparkPlan child = beforeSort(operator, position);
        return child instanceof ShuffleExchangeExec shuffle && shuffle.shuffleOrigin() == ENSURE_REQUIREMENTS$.MODULE$
                ? shuffle.child()
                : child;
    }

    static SparkPlan shuffled(SparkPlan input, Partitioning partitioning) {
        return new ShuffleExchangeExec(partitioning, input, ENSURE_REQUIREMENTS$.MODULE$, Option.empty());
    }

    /** The operator over other inputs, each sorted if it has to be. */
    static SparkPlan replace(SparkPlan operator, List<SparkPlan> inputs) {
        List<SparkPlan> children = new ArrayList<>();
        for (SparkPlan input : inputs) {
            Seq<SortOrder> order = operator.requiredChildOrdering().apply(children.size());
            children.add(
                    SortOrder.orderingSatisfies(input.outputOrdering(), order)
                            ? input
                            : new SortExec(order, false, input, 0));
        }
        return children.equals(Scala.list(operator.children()))
                ? operator
                : operator.withNewChildren(Scala.seq(children));
    }

    /** The operators that run in the same tasks as this one, itself first. */
    static Stream<SparkPlan> stageOf(SparkPlan plan) {
        return plan instanceof Exchange
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(plan), Scala.list(plan.children()).stream().flatMap(Inputs::stageOf));
    }
}
