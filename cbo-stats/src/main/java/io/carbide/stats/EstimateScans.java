package io.carbide.stats;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.store.scan.TableScan;
import java.util.List;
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
    private final StatisticsCache statistics;

    public EstimateScans(StatisticsCache statistics) {
        this.statistics = statistics;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!SQLConf.get().cboEnabled()
                || !(mayJoin(plan) || CurrentStatement.context().showsEstimates())) {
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

    private LogicalPlan estimate(LogicalPlan node, List<Expression> filters, AttributeSet used) {
        if (node instanceof TableScan scan) {
            return scan.withSource(
                    scan.source().withEstimate(new ScanEstimate(scan, filters, statistics).toSpark(used)));
        }
        List<Expression> conjuncts =
                node instanceof Filter filter ? Expressions.conjuncts(filter.condition()) : List.of();
        return node.mapChildren(child -> estimate(child, conjuncts, used));
    }
}
