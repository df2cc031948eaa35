package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.UnknownRuleId$;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import scala.Enumeration;

/** Rewrites that skip, at no cost, each part of a plan that lacks a pattern. None of them enters a subquery. */
final class Trees {
    private Trees() {}

    /** Children first. */
    static LogicalPlan rewriteNodes(LogicalPlan plan, Enumeration.Value pattern, UnaryOperator<LogicalPlan> rewrite) {
        return plan.transformUpWithPruning(
                tree -> tree.containsPattern(pattern), UnknownRuleId$.MODULE$, Scala.rewrite(rewrite));
    }

    /** Children first. */
    static LogicalPlan rewriteExpressions(
            LogicalPlan plan, Enumeration.Value pattern, UnaryOperator<Expression> rewrite) {
        return rewriteNodes(
                plan,
                pattern,
                node -> node.transformExpressionsUpWithPruning(
                        tree -> tree.containsPattern(pattern), UnknownRuleId$.MODULE$, Scala.rewrite(rewrite)));
    }

    /** The parts of one operator's expressions that have a type, parents first. */
    static <T> Stream<T> expressionsOf(LogicalPlan node, Class<T> type) {
        return Scala.list(node.expressions()).stream().flatMap(expression -> Plans.find(expression, type).stream());
    }

    static <N extends TreeNode<N>> N mapChildren(N node, UnaryOperator<N> rewrite) {
        return node.mapChildren(rewrite::apply);
    }

    /** The rows with more columns. */
    static LogicalPlan extend(LogicalPlan rows, Collection<? extends NamedExpression> added) {
        List<NamedExpression> columns = new ArrayList<>(Plans.output(rows));
        columns.addAll(added);
        return Plans.project(columns, rows);
    }

    /** A rewritten operator without the columns that the rewrite has added. */
    static LogicalPlan withColumnsOf(LogicalPlan original, LogicalPlan rewritten) {
        return rewritten.output().size() == original.output().size()
                ? rewritten
                : Plans.project(Plans.output(original), rewritten);
    }
}
