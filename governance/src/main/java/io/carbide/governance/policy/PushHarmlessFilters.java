package io.carbide.governance.policy;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.NullOnFailure;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.Guard;
import io.carbide.store.rollup.Harmless;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Lets the conditions that cannot fail pass a {@link Barrier}, so that they are applied as early as for any other reader.
 *
 * <pre>
 * Filter(day = 1 AND f(x), Barrier(rows))   becomes   Filter(f(x), Barrier(Filter(day = 1, rows)))
 * </pre>
 *
 * Such a condition tells nothing of a hidden row that it meets. A part of a row filter or mask that has turned out to be
 * one loses its {@link NullOnFailure}, so that other rules understand it.
 */
public final class PushHarmlessFilters implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!CurrentStatement.guard().filter(Guard::mayRestrict).isPresent()) {
            return plan;
        }
        return Plans.transformDown(plan, node -> push(node)
                .transformExpressionsUp(
                        Scala.rewrite(part -> part instanceof NullOnFailure guarded && Harmless.is(guarded.child())
                                ? guarded.child()
                                : part)));
    }

    private static LogicalPlan push(LogicalPlan node) {
        if (!(node instanceof Filter filter
                && filter.child() instanceof Barrier barrier
                && filter.condition().deterministic())) {
            return node;
        }
        Map<Boolean, List<Expression>> byPassing =
                Expressions.conjuncts(filter.condition()).stream().collect(Collectors.partitioningBy(Harmless::is));
        List<Expression> passing = requireNonNull(byPassing.get(true));
        return passing.isEmpty()
                ? filter
                : Plans.filter(
                        requireNonNull(byPassing.get(false)), new Barrier(Plans.filter(passing, barrier.child())));
    }
}
