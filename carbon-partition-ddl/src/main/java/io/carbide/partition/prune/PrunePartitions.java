package io.carbide.partition.prune;

import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.store.scan.TableScan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Narrows each scan to the partitions and files that the filter above it can match.
 *
 * <pre>
 * Filter(c &gt;= 20, TableScan(all files))   becomes   Filter(c &gt;= 20, TableScan(files of partitions 3 and 0))
 * </pre>
 *
 * The filter stays, and {@link Pruner} drops no file that holds a row which passes it. This runs after filters have been
 * pushed through views, subqueries and joins, and before joins are ordered.
 */
public final class PrunePartitions implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return prune(plan, List.of());
    }

    private static LogicalPlan prune(LogicalPlan node, List<Expression> filters) {
        if (node instanceof TableScan scan) {
            return scan.withSource(
                    new Pruner(scan, SQLConf.get(), CurrentStatement.context()).prune(Expressions.and(filters)));
        }
        // What rand() or a row number gives depends on which rows came before.
        boolean isTransparent = (node instanceof Filter || node instanceof Project || node instanceof Barrier)
                && Scala.list(node.expressions()).stream().allMatch(Expression::deterministic);
        List<Expression> above = new ArrayList<>(isTransparent ? filters : List.of());
        if (node instanceof Filter filter) {
            above.add(filter.condition());
        }
        return node.mapChildren(child -> prune(child, above));
    }
}
