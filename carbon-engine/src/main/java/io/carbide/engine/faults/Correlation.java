package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.SubExprUtils;
import org.apache.spark.sql.catalyst.optimizer.DecorrelateInnerQuery;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.DomainJoin;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Tuple2;
import scala.collection.Seq;

/**
 * A correlated query as a plan without outer references, and the conditions on which its rows belong to an outer row.
 * Where conditions cannot say that, the plan reads the distinct outer values, which Spark calls its domain.
 */
record Correlation(LogicalPlan plan, Seq<Expression> conditions) {
    /**
     * @param host the operator that has the subquery
     * @see #keepingEmptyGroups
     */
    static Correlation of(Aggregate aggregate, LogicalPlan host) {
        boolean hasInnerTotal = Plans.find(aggregate.child(), Aggregate.class).stream()
                .anyMatch(inner -> inner.groupingExpressions().isEmpty() && SubExprUtils.hasOuterReferences(inner));
        return of(DecorrelateInnerQuery.apply(withoutMergingKeys(aggregate), host, hasInnerTotal));
    }

    /** Each aggregate without GROUP BY has its row for every outer row. */
    static Correlation keepingEmptyGroups(LogicalPlan query, LogicalPlan host) {
        return of(DecorrelateInnerQuery.apply(withoutMergingKeys(query), host, true));
    }

    private static Correlation of(Tuple2<LogicalPlan, Seq<Expression>> parts) {
        return new Correlation(parts._1(), parts._2());
    }

    boolean hasDomain() {
        return !Plans.find(plan, DomainJoin.class).isEmpty();
    }

    LogicalPlan planFor(LogicalPlan outerRows) {
        return DecorrelateInnerQuery.rewriteDomainJoins(outerRows, plan, conditions);
    }

    /** Whether moving the correlated filters out of a query, as Spark does, keeps the set of its rows. */
    static boolean isPlain(LogicalPlan query) {
        return isPlain(query, false);
    }

    static boolean isPlainBelowAggregate(LogicalPlan input) {
        return isPlain(input, true);
    }

    private static boolean isPlain(LogicalPlan node, boolean isAggregated) {
        if (!SubExprUtils.hasOuterReferences(node)) {
            return true;
        }
        boolean isPlainHere;
        if (node instanceof Filter filter) {
            isPlainHere = !isAggregated
                    || Expressions.conjuncts(filter.condition()).stream()
                            .filter(SubExprUtils::containsOuter)
                            .allMatch(part -> DecorrelateInnerQuery.canPullUpOverAgg(part) && !mergesKeys(part));
        } else if (node instanceof Aggregate aggregate) {
            isPlainHere = aggregate.groupingExpressions().nonEmpty();
        } else {
            isPlainHere = !(node instanceof Union || node instanceof SetOperation)
                    && Trees.expressionsOf(node, OuterReference.class).findAny().isEmpty();
        }
        return isPlainHere
                && Scala.list(node.children()).stream()
                        .allMatch(child -> isPlain(child, isAggregated || node instanceof Aggregate));
    }

    /** Spark groups by the column of {@code CAST(column) = outer}, though several of its values may equal one outer value. */
    private static boolean mergesKeys(Expression condition) {
        return (condition instanceof EqualTo || condition instanceof EqualNullSafe)
                && SubExprUtils.containsOuter(condition)
                && Scala.list(condition.children()).stream().anyMatch(Correlation::isRoundedColumn);
    }

    private static boolean isRoundedColumn(Expression side) {
        return side instanceof Cast cast && cast.child() instanceof Attribute && KeepOperationsApart.rounds(cast);
    }

    private static LogicalPlan withoutMergingKeys(LogicalPlan query) {
        return Trees.rewriteExpressions(
                query,
                TreePattern.OUTER_REFERENCE(),
                part -> mergesKeys(part)
                        ? Trees.mapChildren(part, side -> isRoundedColumn(side) ? new KnownNullable(side) : side)
                        : part);
    }
}
