package io.carbide.stats;

import io.carbide.engine.Expressions;
import io.carbide.engine.Plans;
import io.carbide.engine.sql.StatementContext;
import io.carbide.store.scan.TableScan;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Gives each pruned scan an estimate of the rows that pass its filter, from the statistics of the files that it keeps.
 *
 * <pre>
 * Filter(to_date(t) = '2025-03-14', TableScan(March))   becomes   Filter(..., TableScan(March, a 31st of its rows))
 * </pre>
 *
 * Only estimates change. Derived predicates have done their work by choosing the files, and are not counted again.
 */
public final class EstimateScans implements UnaryOperator<LogicalPlan> {
    /** A statement's wish for estimates even where they decide nothing. */
    private static final class Wanted extends AtomicBoolean {
        private static final long serialVersionUID = 1L;
    }

    EstimateScans() {}

    /** Has the statement's plans estimated even if they have no join, for showing. */
    public static void evenWithoutJoins(StatementContext context) {
        wanted(context).set(true);
    }

    private static Wanted wanted(StatementContext context) {
        return context.resource(Wanted.class, Wanted::new);
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!SQLConf.get().cboEnabled()
                || !(mayJoin(plan) || wanted(StatementContext.current()).get())) {
            return plan;
        }
        AttributeSet used = Plans.find(plan, LogicalPlan.class).stream()
                .map(LogicalPlan::references)
                .reduce(plan.outputSet(), AttributeSet::$plus$plus);
        return estimate(plan, List.of(), used);
    }

    /** Subqueries become joins later. */
    private static boolean mayJoin(LogicalPlan plan) {
        return plan instanceof Subquery
                || !Plans.find(plan, Join.class).isEmpty()
                || plan.subqueriesAll().nonEmpty();
    }

    private static LogicalPlan estimate(LogicalPlan node, List<Expression> filters, AttributeSet used) {
        if (node instanceof TableScan scan) {
            return scan.withSource(scan.source().withEstimate(new ScanEstimate(scan, filters).toSpark(used)));
        }
        List<Expression> conjuncts =
                node instanceof Filter filter ? Expressions.conjuncts(filter.condition()) : List.of();
        return node.mapChildren(child -> estimate(child, conjuncts, used));
    }
}
