package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Gives each use of a view columns of its own. Spark parses a view once for a statement, so all uses share the ids of its
 * computed columns. It tells them apart in a join, but not between a subquery and the query around it.
 *
 * <pre>
 * before:  FROM v[k#1] WHERE EXISTS (SELECT 1 FROM v[k#1] WHERE k#1 + 1 = outer(k#1))
 * after:   FROM v[k#2] WHERE EXISTS (SELECT 1 FROM v[k#3] WHERE k#3 + 1 = outer(k#2))
 * </pre>
 *
 * This happens as the view is looked up, when nothing names its columns yet.
 *
 * @param lookUp Spark's rule
 */
public record GiveViewsFreshColumns(Rule<LogicalPlan> lookUp) implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return lookUp.apply(plan.resolveOperatorsUp(
                Scala.rewrite(node -> node instanceof UnresolvedRelation ? renewed(lookUp.apply(node)) : node)));
    }

    private static LogicalPlan renewed(LogicalPlan found) {
        if (!(found instanceof SubqueryAlias alias
                && alias.child() instanceof View view
                && view.child() instanceof Project columns
                && columns.resolved())) {
            return found;
        }
        LogicalPlan fresh = Plans.project(
                Scala.list(columns.projectList()).stream()
                        .map(column -> column instanceof Alias ? column.newInstance() : column)
                        .toList(),
                columns.child());
        // It has been analyzed under the view's own settings.
        fresh.setAnalyzed();
        return alias.withNewChildren(Scala.seqOf(view.withNewChildren(Scala.seqOf(fresh))));
    }
}
