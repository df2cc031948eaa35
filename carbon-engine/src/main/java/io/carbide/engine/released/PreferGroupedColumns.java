package io.carbide.engine.released;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.analysis.TempResolvedColumn;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedHaving;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Grouping;
import org.apache.spark.sql.catalyst.expressions.GroupingID;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * In an expression of a grouped query's ORDER BY, takes a name for the input's column before an alias that hides it.
 *
 * <pre>
 * SELECT k, sum(n) AS n FROM t GROUP BY k ORDER BY sum(n)   sorts by the sum of t.n,   where Spark 3.5 fails
 * </pre>
 *
 * A name that stands alone is the alias, as is one that is neither grouped nor aggregated. Spark 3.5 reads HAVING so
 * itself, except beside a window function and inside {@code grouping}.
 */
public final class PreferGroupedColumns implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.containsPattern(TreePattern.AGGREGATE())
                ? plan.resolveOperatorsUp(Scala.rewrite(PreferGroupedColumns::rewrite))
                : plan;
    }

    private static LogicalPlan rewrite(LogicalPlan node) {
        if (!(node instanceof Sort || node instanceof UnresolvedHaving || node instanceof Filter)
                || !(node.children().head() instanceof Aggregate groups && groups.childrenResolved())) {
            return node;
        }
        LogicalPlan preferred = node instanceof Filter
                ? node
                : node.mapExpressions(expression ->
                        expression instanceof SortOrder order && order.child() instanceof UnresolvedAttribute
                                ? expression
                                : withInputs(expression, groups));
        return preferred.transformExpressionsUp(
                Scala.rewrite(part -> isGrouping(part) ? part.mapChildren(column -> asKey(column, groups)) : part));
    }

    private static Expression withInputs(Expression expression, Aggregate groups) {
        return Plans.transformUp(
                expression,
                part -> part instanceof UnresolvedAttribute name
                                && name.nameParts().size() == 1
                                && isAlias(name.name(), groups)
                        ? only(name.name(), Plans.output(groups.child()))
                                .<Expression>map(column -> new TempResolvedColumn(column, name.nameParts(), false))
                                .orElse(part)
                        : part);
    }

    private static boolean isGrouping(Expression part) {
        return part instanceof Grouping
                || part instanceof GroupingID
                || (part instanceof UnresolvedFunction call
                        && StringUtils.equalsAnyIgnoreCase(call.nameParts().mkString("."), "grouping", "grouping_id"));
    }

    /** Once Spark has expanded the grouping sets, its keys are copies of the input's columns. */
    private static Expression asKey(Expression argument, Aggregate groups) {
        Expression column = argument instanceof TempResolvedColumn tentative ? tentative.child() : argument;
        return column instanceof Attribute named && isAlias(named.name(), groups)
                ? only(named.name(), Scala.list(groups.groupingExpressions())).orElse(argument)
                : argument;
    }

    private static boolean isAlias(String name, Aggregate groups) {
        return groups.aggregateExpressions()
                .exists(column -> column instanceof Alias alias && alias.name().equalsIgnoreCase(name));
    }

    private static Optional<Expression> only(String name, List<? extends Expression> columns) {
        List<? extends Expression> found = columns.stream()
                .filter(column -> column instanceof AttributeReference named
                        && named.name().equalsIgnoreCase(name))
                .toList();
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }
}
