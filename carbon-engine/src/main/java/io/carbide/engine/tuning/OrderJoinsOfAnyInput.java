package io.carbide.engine.tuning;

import io.carbide.engine.catalyst.Passage;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.ColumnStat;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.statsEstimation.EstimationUtils;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.Tuple2;
import scala.collection.IndexedSeq;
import scala.math.BigInt;

/**
 * Lets Spark order joins of which one input is a window, a union or a grouping by an expression. It has no estimate for
 * those, or none for their columns, and so would keep all the joins as they were written.
 *
 * <pre>
 * ((Window(orders) JOIN customer) JOIN nation) JOIN Filter(region)
 *   becomes   Window(orders) JOIN (customer JOIN (nation JOIN Filter(region)))
 * </pre>
 *
 * Such an input is taken to have as many rows as it reads. The guess serves only to order the joins, and never has anything broadcast.
 */
public final class OrderJoinsOfAnyInput implements UnaryOperator<LogicalPlan> {
    private final Rule<LogicalPlan> reorder;

    /** @param reorder Spark's rule that orders joins by their cost */
    public OrderJoinsOfAnyInput(Rule<LogicalPlan> reorder) {
        this.reorder = reorder;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (Plans.find(plan, Join.class).size() < 2
                || !SQLConf.get().cboEnabled()
                || !Setting.TUNE_PLANS.is("true", SQLConf.get())) {
            return reorder.apply(plan);
        }
        LogicalPlan guessed = Plans.transformUp(plan, node -> guess(node)
                .<LogicalPlan>map(rows -> new Guessed(node, rows))
                .orElse(node));
        return Plans.transformUp(reorder.apply(guessed), node -> node instanceof Guessed input ? input.child() : node);
    }

    private static Optional<Statistics> guess(LogicalPlan node) {
        boolean lacksEstimate = node instanceof Window
                || node instanceof Union
                || (node instanceof Aggregate && node.stats().rowCount().isEmpty());
        List<LogicalPlan> inputs = Scala.list(node.children());
        if (!lacksEstimate
                || inputs.stream().anyMatch(input -> input.stats().rowCount().isEmpty())) {
            return Optional.empty();
        }
        BigInt rows = inputs.stream()
                .map(input -> input.stats().rowCount().get())
                .reduce(BigInt::$plus)
                .orElseThrow();
        List<Attribute> output = Plans.output(node);
        List<Tuple2<Attribute, ColumnStat>> columns = new ArrayList<>();
        for (int position = 0; position < output.size(); position++) {
            Attribute column = output.get(position);
            int at = position;
            inputs.stream()
                    .flatMap(input -> Scala.optional(input.stats()
                                    .attributeStats()
                                    .get(node instanceof Union ? input.output().apply(at) : column))
                            .stream())
                    .filter(known -> known.distinctCount().isDefined())
                    .max(Comparator.comparingDouble(
                            known -> known.distinctCount().get().doubleValue()))
                    .ifPresent(known -> columns.add(new Tuple2<>(column, known)));
        }
        AttributeMap<ColumnStat> described = AttributeMap$.MODULE$.apply(Scala.seq(columns));
        return Optional.of(new Statistics(
                EstimationUtils.getOutputSize(node.output(), rows, described), Option.apply(rows), described, false));
    }

    /** Its input, with an estimate. */
    public static final class Guessed extends Passage {
        private final Statistics estimate;

        public Guessed(LogicalPlan child, Statistics estimate) {
            super(child);
            this.estimate = estimate;
        }

        @Override
        public Statistics stats() {
            return estimate;
        }

        @Override
        public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
            return new Guessed(children.head(), estimate);
        }
    }
}
