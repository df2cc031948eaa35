package io.carbide.engine.faults;

import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RoundBase;
import org.apache.spark.sql.catalyst.expressions.SubExprUtils;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.HllSketchAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.HllUnionAgg;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * A subquery that aggregates without GROUP BY, taken apart.
 *
 * @param aggregate has only the calls, and gives one row even for no input
 * @param columns what the subquery selects, as expressions of the calls' columns and of outer references
 * @param condition whether the subquery keeps the row, likewise
 */
record OneRow(Aggregate aggregate, List<? extends NamedExpression> columns, Expression condition) {
    static Optional<OneRow> of(LogicalPlan plan) {
        if (plan instanceof Sort || plan instanceof Distinct) {
            return of(plan.children().head());
        } else if (plan instanceof Aggregate aggregate
                && aggregate.groupingExpressions().isEmpty()) {
            Project split = (Project) MoveSubqueriesAboveAggregate.split(aggregate);
            return Optional.of(
                    new OneRow((Aggregate) split.child(), Scala.list(split.projectList()), Literal.TrueLiteral()));
        } else if (Trees.expressionsOf(plan, Expression.class).anyMatch(OneRow::mustStay)) {
            return Optional.empty();
        } else if (plan instanceof Project project) {
            return of(project.child()).map(row -> row.select(Scala.list(project.projectList())));
        } else if (plan instanceof Filter filter) {
            return of(filter.child()).map(row -> row.where(filter.condition()));
        }
        return Optional.empty();
    }

    /** Any query as one row, which is NULL if the query has none and fails if it has several. */
    static OneRow onlyValueOf(LogicalPlan plan) {
        Attribute value = plan.output().head();
        Alias count = Expressions.count(Literal.TrueLiteral());
        Alias first = Expressions.alias(new First(value, false).toAggregateExpression(), "first");
        Expression checked = new If(
                new GreaterThan(count.toAttribute(), Expressions.literalOf(1L)),
                Apply.failure(
                        value.dataType(),
                        ErrorCode.INVALID_VALUE,
                        "A subquery that is used as a value returned more than one row: %s",
                        count.toAttribute()),
                first.toAttribute());
        return new OneRow(
                new Aggregate(Scala.emptySeq(), Scala.seq(List.of(count, first)), plan),
                List.of(Expressions.alias(checked, value.name())),
                Literal.TrueLiteral());
    }

    private static boolean mustStay(Expression part) {
        return !part.deterministic() || (part instanceof SubqueryExpression nested && nested.isCorrelated());
    }

    private OneRow select(List<NamedExpression> projection) {
        return new OneRow(
                aggregate,
                projection.stream()
                        .map(column -> Expressions.alias(
                                Plans.inline(unnamed(column), columns), column.name(), column.exprId()))
                        .toList(),
                condition);
    }

    private OneRow where(Expression added) {
        return new OneRow(aggregate, columns, new And(condition, Plans.inline(added, columns)));
    }

    private static Expression unnamed(NamedExpression column) {
        return column instanceof Alias alias ? alias.child() : (Expression) column;
    }

    /** Whether the subquery is a value that is NULL for no input, which is what an outer join gives for no partner. */
    boolean isNullForNoInput() {
        Expression value = unnamed(columns.get(0));
        return condition.equals(Literal.TrueLiteral())
                && !SubExprUtils.containsOuter(value)
                && isNull(replaceCalls(value, (column, empty) -> empty));
    }

    private static boolean isNull(Expression value) {
        return value instanceof Literal literal
                ? literal.value() == null
                : (value instanceof BinaryArithmetic || value instanceof Cast || value instanceof RoundBase)
                        && Scala.list(value.children()).stream().anyMatch(OneRow::isNull);
    }

    /** The subquery as an expression of the outer rows, once they have an outer join to the aggregate. */
    Expression valueOf(Expression use) {
        Expression value;
        if (use instanceof InSubquery in) {
            List<Expression> comparisons = Streams.zip(
                            Scala.list(in.values()).stream(), columns.stream(), (left, right) ->
                                    (Expression) new EqualTo(left, unnamed(right)))
                    .toList();
            value = new If(condition, Expressions.and(comparisons), Literal.FalseLiteral());
        } else if (use instanceof Exists) {
            value = new EqualNullSafe(condition, Literal.TrueLiteral());
        } else {
            value = new If(condition, unnamed(columns.get(0)), Expressions.literal(null, use.dataType()));
        }
        // A call that is not NULL for no input never is.
        return SubExprUtils.stripOuterReference(replaceCalls(
                value,
                (column, empty) -> empty.value() == null ? column : new Coalesce(Scala.seq(List.of(column, empty)))));
    }

    private interface Replacement {
        Expression of(Attribute column, Literal forNoInput);
    }

    private Expression replaceCalls(Expression expression, Replacement replacement) {
        Map<ExprId, Literal> forNoInput = new HashMap<>();
        for (NamedExpression call : Scala.list(aggregate.aggregateExpressions())) {
            forNoInput.put(call.exprId(), forNoInput(((AggregateExpression) unnamed(call)).aggregateFunction()));
        }
        return Plans.transformUp(expression, part -> {
            if (!(part instanceof Attribute column)) {
                return part;
            }
            Literal empty = forNoInput.get(column.exprId());
            return empty == null ? part : replacement.of(column.withNullability(true), empty);
        });
    }

    private static Literal forNoInput(AggregateFunction function) {
        if (function instanceof HllSketchAgg sketch) {
            return Expressions.literal(sketch.eval(sketch.createAggregationBuffer()), sketch.dataType());
        } else if (function instanceof HllUnionAgg union) {
            return Expressions.literal(union.eval(union.createAggregationBuffer()), union.dataType());
        }
        return Scala.optional(function.defaultResult()).orElse(Expressions.literal(null, function.dataType()));
    }
}
