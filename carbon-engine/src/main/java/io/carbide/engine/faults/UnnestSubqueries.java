package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.LateralSubquery;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubExprUtils;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.optimizer.OptimizeOneRowRelationSubquery;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Option;
import scala.collection.Seq;

/**
 * Makes joins of the correlated subqueries that Spark would get wrong. Its joins lose the row that an aggregate without
 * GROUP BY has for no input, and repeat an outer row for which a subquery gives several values.
 *
 * <pre>
 * before:  FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k HAVING count(*) &lt; 5)
 * after:   FROM a LEFT JOIN (SELECT k, count(*) n FROM b GROUP BY k) b ON b.k = a.k WHERE coalesce(n, 0) &lt; 5
 * </pre>
 *
 * The result is that of running the subquery for each outer row. Two common kinds are right in Spark and are left to
 * it: IN and EXISTS without such an aggregate, and an aggregate such as {@code max} that is NULL for no input.
 */
public final class UnnestSubqueries implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!plan.containsPattern(TreePattern.OUTER_REFERENCE())) {
            return plan;
        }
        LogicalPlan marked = Trees.rewriteNodes(plan, TreePattern.LATERAL_JOIN(), UnnestSubqueries::keepOuterJoin);
        return Trees.rewriteNodes(
                OptimizeOneRowRelationSubquery.apply(marked), TreePattern.OUTER_REFERENCE(), this::unnestAll);
    }

    /** Without a condition, Spark takes {@code LEFT JOIN LATERAL explode(...)} for an inner join. */
    private static LogicalPlan keepOuterJoin(LogicalPlan node) {
        return node instanceof LateralJoin join
                        && join.joinType() == LeftOuter$.MODULE$
                        && join.condition().isEmpty()
                        && !Plans.find(join.right().plan(), Generate.class).isEmpty()
                ? new LateralJoin(join.left(), join.right(), join.joinType(), Option.apply(Literal.TrueLiteral()))
                : node;
    }

    private LogicalPlan unnestAll(LogicalPlan host) {
        return Trees.expressionsOf(host, SubqueryExpression.class)
                .filter(subquery -> SubExprUtils.hasOuterReferences(subquery.plan()) && !isRightInSpark(subquery))
                .findFirst()
                .map(subquery -> Trees.withColumnsOf(host, unnest(subquery, withOtherFiltersBelow(host))))
                .orElse(host);
    }

    private static boolean isRightInSpark(SubqueryExpression subquery) {
        if (subquery instanceof ScalarSubquery) {
            return OneRow.of(subquery.plan())
                    .filter(row -> row.isNullForNoInput()
                            && Correlation.isPlainBelowAggregate(row.aggregate().child()))
                    .isPresent();
        }
        return !(subquery instanceof LateralSubquery) && Correlation.isPlain(subquery.plan());
    }

    /** The domain is taken from the host's input, which without these filters may be a product of tables. */
    private static LogicalPlan withOtherFiltersBelow(LogicalPlan host) {
        if (!(host instanceof Filter filter)) {
            return host;
        }
        List<Expression> above = new ArrayList<>(Expressions.conjuncts(filter.condition()));
        List<Expression> below = above.stream()
                .filter(part -> part.deterministic() && !SubqueryExpression.hasSubquery(part))
                .toList();
        above.removeAll(below);
        return Plans.filter(above, Plans.filter(below, filter.child()));
    }

    private LogicalPlan unnest(SubqueryExpression subquery, LogicalPlan host) {
        LogicalPlan outer = Scala.list(host.children()).stream()
                .filter(child -> subquery.references().subsetOf(child.outputSet()))
                .findFirst()
                .orElseThrow(() -> ErrorCode.NOT_SUPPORTED.error(
                        "A subquery in ON cannot refer to both sides of the join. Move the condition to WHERE"));
        Optional<OneRow> row = oneRowOf(subquery);
        Correlation correlation = row.map(one -> Correlation.of(one.aggregate(), host))
                .orElseGet(() -> Correlation.keepingEmptyGroups(subquery.plan(), host));
        if (correlation.hasDomain() && !isRepeatable(outer)) {
            return unnestOnSharedRows(subquery, host, outer);
        }
        LogicalPlan inner = correlation.planFor(outer);
        List<Expression> conditions = new ArrayList<>(Scala.list(correlation.conditions()));
        if (host instanceof LateralJoin lateral && subquery instanceof LateralSubquery) {
            Scala.optional(lateral.condition()).ifPresent(conditions::add);
            return join(outer, inner, lateral.joinType(), conditions, subquery);
        } else if (row.isEmpty()) {
            return unnestAll(replace(host, subquery, joinedOn(correlation.conditions(), inner, subquery)));
        }
        Expression use = Trees.expressionsOf(host, InSubquery.class)
                .filter(in -> in.query().equals(subquery))
                .map(Expression.class::cast)
                .findFirst()
                .orElse(subquery);
        LogicalPlan joined = join(outer, inner, LeftOuter$.MODULE$, conditions, subquery);
        return unnestAll(replace(withInput(host, outer, joined), use, row.get().valueOf(use)));
    }

    private static Optional<OneRow> oneRowOf(SubqueryExpression subquery) {
        if (subquery instanceof LateralSubquery) {
            return Optional.empty();
        }
        Optional<OneRow> row = OneRow.of(subquery.plan());
        if (row.isEmpty() && subquery instanceof ScalarSubquery) {
            return Optional.of(OneRow.onlyValueOf(subquery.plan()));
        }
        return row;
    }

    /** Whether two evaluations give the very same values, which LIMIT or a sum of doubles need not. */
    private static boolean isRepeatable(LogicalPlan rows) {
        return rows.deterministic()
                && Plans.findWithSubqueries(rows, LogicalPlan.class).stream()
                        .allMatch(node -> node.children().isEmpty()
                                || node instanceof Project
                                || node instanceof Filter
                                || node instanceof Join
                                || node instanceof Union);
    }

    /** Spark computes a named query that it has not inlined once, for all its readers. */
    private LogicalPlan unnestOnSharedRows(SubqueryExpression subquery, LogicalPlan host, LogicalPlan outer) {
        CTERelationDef shared = new CTERelationDef(outer, CTERelationDef.newId(), Option.empty(), false);
        LogicalPlan reader = new CTERelationRef(shared.id(), true, outer.output(), false, Option.empty());
        return new WithCTE(unnest(subquery, withInput(host, outer, reader)), Scala.seqOf(shared));
    }

    private LogicalPlan join(
            LogicalPlan outer,
            LogicalPlan inner,
            JoinType type,
            List<Expression> conditions,
            SubqueryExpression source) {
        return new Join(
                outer,
                apply(inner),
                type,
                Option.apply(Expressions.and(conditions)),
                new JoinHint(Option.empty(), source.hint()));
    }

    private static Expression joinedOn(Seq<Expression> conditions, LogicalPlan inner, SubqueryExpression subquery) {
        if (subquery instanceof ListQuery list) {
            return new ListQuery(inner, list.outerAttrs(), list.exprId(), list.numCols(), conditions, list.hint());
        }
        Exists exists = (Exists) subquery;
        return new Exists(inner, exists.outerAttrs(), exists.exprId(), conditions, exists.hint());
    }

    private static LogicalPlan withInput(LogicalPlan host, LogicalPlan old, LogicalPlan input) {
        return Trees.mapChildren(host, child -> child.equals(old) ? input : child);
    }

    private static LogicalPlan replace(LogicalPlan host, Expression old, Expression replacement) {
        return host.transformExpressionsUp(Scala.rewrite(part -> part.equals(old) ? replacement : part));
    }
}
