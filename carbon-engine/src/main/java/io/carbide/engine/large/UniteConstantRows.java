package io.carbide.engine.large;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Makes one table of a long union of constant rows, each of which would otherwise be compiled and run as a task.
 *
 * <pre>
 * SELECT 1, 'a' UNION ALL SELECT 2, 'b' UNION ALL ...   becomes   VALUES (1, 'a'), (2, 'b'), ...
 * </pre>
 *
 * The rows and their order stay the same.
 */
public final class UniteConstantRows implements UnaryOperator<LogicalPlan> {
    private static final int FEW_ROWS = 8;

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!plan.containsPattern(TreePattern.UNION())) {
            return plan;
        }
        return Plans.transformUp(plan, node -> node instanceof Union union ? rewrite(union) : node);
    }

    private static LogicalPlan rewrite(Union union) {
        if (union.children().size() <= FEW_ROWS || !union.children().forall(UniteConstantRows::isConstantRow)) {
            return union;
        }
        List<InternalRow> rows = Scala.list(union.children()).stream()
                .map(row -> Expressions.row(Scala.list(row.expressions()).stream()
                        .map(column -> column.eval(null))
                        .toArray()))
                .toList();
        return new LocalRelation(union.output(), Scala.seq(rows), false);
    }

    private static boolean isConstantRow(LogicalPlan branch) {
        return branch instanceof Project row
                && row.child() instanceof OneRowRelation
                && row.projectList()
                        .forall(column -> column instanceof Alias alias && alias.child() instanceof Literal);
    }
}
