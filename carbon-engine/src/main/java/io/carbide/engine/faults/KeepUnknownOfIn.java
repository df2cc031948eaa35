package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Option;
import scala.Tuple2;

/**
 * Keeps the NULL of {@code IN (subquery)}. Spark is about to make it a join that tells only whether it is true, and
 * {@code NOT IN} one that tells only whether that is true.
 *
 * <pre>
 * before:  (k IN (SELECT ...)) IS NULL
 * after:   CASE WHEN k IN (SELECT ...) THEN true WHEN k NOT IN (SELECT ...) THEN false END IS NULL
 * </pre>
 *
 * The one join stays wherever NULL has the effect of false, as in a WHERE clause, and wherever there can be no NULL.
 */
public final class KeepUnknownOfIn implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Trees.rewriteNodes(
                plan,
                TreePattern.IN_SUBQUERY(),
                node -> node.mapExpressions(
                        node instanceof Filter || node instanceof Join
                                ? KeepUnknownOfIn::asCondition
                                : KeepUnknownOfIn::asValue));
    }

    /** For a place where all that matters is whether the expression is true. */
    private static Expression asCondition(Expression expression) {
        if (expression instanceof And || expression instanceof Or) {
            return Trees.mapChildren(expression, KeepUnknownOfIn::asCondition);
        } else if (expression instanceof InSubquery) {
            return Trees.mapChildren(expression, KeepUnknownOfIn::asValue);
        } else if (expression instanceof Not not && not.child() instanceof InSubquery) {
            return Trees.mapChildren(expression, KeepUnknownOfIn::asCondition);
        }
        return asValue(expression);
    }

    private static Expression asValue(Expression expression) {
        if (!expression.containsPattern(TreePattern.IN_SUBQUERY())) {
            return expression;
        } else if (expression instanceof InSubquery in && in.nullable()) {
            InSubquery isTrue = (InSubquery) asCondition(in);
            return new CaseWhen(
                    Scala.seq(List.of(
                            new Tuple2<Expression, Expression>(isTrue, Literal.TrueLiteral()),
                            new Tuple2<Expression, Expression>(new Not(nullsOf(isTrue)), Literal.FalseLiteral()))),
                    Option.empty());
        }
        List<Expression> children = new ArrayList<>();
        for (Expression child : Scala.list(expression.children())) {
            children.add(isCondition(expression, children.size()) ? asCondition(child) : asValue(child));
        }
        return expression.withNewChildren(Scala.seq(children));
    }

    private static boolean isCondition(Expression parent, int child) {
        if (parent instanceof CaseWhen choice) {
            return child % 2 == 0 && child / 2 < choice.branches().size();
        }
        Expression last = parent.children().last();
        return child == 0
                && (parent instanceof If
                        || (parent instanceof EqualNullSafe && last.equals(Literal.TrueLiteral()))
                        || (parent instanceof Coalesce
                                && parent.children().size() == 2
                                && last.equals(Literal.FalseLiteral())));
    }

    /**
     * The join for NOT IN compares every pair of rows. Once no value has matched, all that matters of a single column is
     * which sides are NULL, and that leaves the subquery two rows at most.
     */
    private static InSubquery nullsOf(InSubquery in) {
        ListQuery list = in.query();
        if (in.values().size() > 1 || list.joinCond().nonEmpty()) {
            return in;
        }
        Alias column = Expressions.alias(unlessNull(list.plan().output().head(), Literal.FalseLiteral()), "known");
        List<Attribute> key = List.of(column.toAttribute());
        LogicalPlan distinct =
                new Aggregate(Scala.seq(key), Scala.seq(key), Plans.project(List.of(column), list.plan()));
        return new InSubquery(
                Scala.seqOf(unlessNull(in.values().head(), Literal.TrueLiteral())), list.withNewPlan(distinct));
    }

    private static Expression unlessNull(Expression value, Literal result) {
        return new If(new IsNull(value), Expressions.literal(null, result.dataType()), result);
    }
}
