package io.carbide.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** Walks and rewrites Catalyst trees with Java lambdas. A rewrite leaves a node alone by returning it. */
public final class Plans {
    private Plans() {}

    /** The nodes of a tree that have a type, parents first. */
    public static <N extends TreeNode<N>, T> List<T> find(N tree, Class<T> type) {
        List<T> found = new ArrayList<>();
        if (type.isInstance(tree)) {
            found.add(type.cast(tree));
        }
        Scala.list(tree.children()).forEach(child -> found.addAll(find(child, type)));
        return found;
    }

    /** Like {@link #find}, but looks into subqueries too. */
    public static <T> List<T> findWithSubqueries(LogicalPlan plan, Class<T> type) {
        List<T> found = find(plan, type);
        Scala.list(plan.subqueriesAll()).forEach(subquery -> found.addAll(find(subquery, type)));
        return found;
    }

    /** The operators of a physical plan that have a type, through adaptive stages, reused exchanges and subqueries. */
    public static <T> List<T> findExecuted(SparkPlan plan, Class<T> type) {
        List<T> found = new ArrayList<>();
        if (type.isInstance(plan)) {
            found.add(type.cast(plan));
        }
        List<SparkPlan> inputs = new ArrayList<>(Scala.list(plan.children()));
        inputs.addAll(Scala.list(plan.subqueries()));
        if (plan instanceof AdaptiveSparkPlanExec adaptive) {
            inputs.add(adaptive.executedPlan());
        } else if (plan instanceof QueryStageExec stage) {
            inputs.add(stage.plan());
        } else if (plan instanceof ReusedExchangeExec reused) {
            inputs.add(reused.child());
        }
        inputs.forEach(input -> found.addAll(findExecuted(input, type)));
        return found;
    }

    public static <N extends TreeNode<N>> N transformUp(N tree, UnaryOperator<N> rewrite) {
        return tree.transformUp(Scala.rewrite(rewrite));
    }

    public static <N extends TreeNode<N>> N transformDown(N tree, UnaryOperator<N> rewrite) {
        return tree.transformDown(Scala.rewrite(rewrite));
    }

    public static List<Attribute> output(LogicalPlan plan) {
        return Scala.list(plan.output());
    }

    public static LogicalPlan project(List<? extends NamedExpression> columns, LogicalPlan input) {
        return new Project(Scala.seq(columns), input);
    }
}
