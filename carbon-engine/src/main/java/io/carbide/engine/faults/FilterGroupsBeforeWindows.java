package io.carbide.engine.faults;

import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedHaving;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.UnknownRuleId$;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Applies HAVING before the windows of a select list that also has a generator. Spark has just put the generator
 * between the two, after which the windows would see the groups that HAVING removes.
 *
 * <pre>
 * before:  HAVING c &gt; 1, over SELECT explode(a), over SELECT a, count(*) c, rank() OVER (...) GROUP BY a
 * after:   SELECT explode(a), over HAVING c &gt; 1, over the same
 * </pre>
 */
public final class FilterGroupsBeforeWindows implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUpWithPruning(
                tree -> tree.containsPattern(TreePattern.GENERATOR()),
                UnknownRuleId$.MODULE$,
                Scala.rewrite(node -> node instanceof UnresolvedHaving having
                                && having.child() instanceof Project select
                                && select.child() instanceof Aggregate groups
                                && Trees.expressionsOf(groups, WindowExpression.class)
                                        .findAny()
                                        .isPresent()
                                && Trees.expressionsOf(select, Generator.class)
                                        .findAny()
                                        .isPresent()
                        ? new Project(select.projectList(), new UnresolvedHaving(having.havingCondition(), groups))
                        : node));
    }
}
