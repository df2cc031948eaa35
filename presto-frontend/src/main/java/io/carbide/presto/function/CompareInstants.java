package io.carbide.presto.function;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArraysOverlap;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Except;
import org.apache.spark.sql.catalyst.plans.logical.Intersect;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.TimestampType;
import scala.Option;
import scala.collection.Seq;

/**
 * Makes one instant in two zones one value, wherever Spark itself groups, matches or sorts timestamps with time zone.
 *
 * <pre>
 * before:  SELECT z, count(*) ... GROUP BY z
 * after:   SELECT min(z), count(*) ... GROUP BY instant(z)
 * </pre>
 *
 * It runs after analysis, and again once DISTINCT and the set operations have become aggregates and joins.
 */
public final class CompareInstants implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolved() ? Plans.transformUp(plan, CompareInstants::rewrite) : plan;
    }

    private static LogicalPlan rewrite(LogicalPlan original) {
        if (original instanceof SetOperation sets && Plans.output(sets).stream().anyMatch(CompareInstants::isZoned)) {
            return asJoin(sets);
        }
        if (!original.expressions().exists(expression -> expression.exists(CompareInstants::bringsZoned))) {
            return original;
        }
        LogicalPlan node = original.transformExpressionsUp(Scala.rewrite(CompareInstants::compare));
        if (node instanceof Window window) {
            return new Window(
                    window.windowExpressions(), keys(window.partitionSpec()), window.orderSpec(), window.child());
        }
        return node instanceof Aggregate aggregate ? group(aggregate) : node;
    }

    /** As Spark would write it, but before it compares any constants. */
    private static LogicalPlan asJoin(SetOperation sets) {
        if (sets instanceof Intersect both ? both.isAll() : ((Except) sets).isAll()) {
            return sets;
        }
        List<Expression> matches = Streams.zip(
                        Plans.output(sets.left()).stream(), Plans.output(sets.right()).stream(), (left, right) ->
                                (Expression) new EqualNullSafe(key(left), key(right)))
                .toList();
        JoinType type = sets instanceof Intersect ? LeftSemi$.MODULE$ : LeftAnti$.MODULE$;
        return new Distinct(
                new Join(sets.left(), sets.right(), type, Option.apply(Expressions.and(matches)), JoinHint.NONE()));
    }

    private static Expression compare(Expression part) {
        if (part instanceof InSubquery in && in.values().exists(CompareInstants::isZoned)) {
            List<Alias> columns = Lists.transform(
                    Plans.output(in.query().plan()), column -> Expressions.alias(key(column), column.name()));
            return new InSubquery(
                    keys(in.values()),
                    in.query()
                            .withNewPlan(Plans.project(
                                    List.copyOf(columns), in.query().plan())));
        }
        if (part instanceof AggregateExpression call && call.aggregateFunction() instanceof Count) {
            return call.mapChildren(count -> count instanceof Count ? count.mapChildren(CompareInstants::key) : count);
        }
        boolean compares = part instanceof EqualTo
                || part instanceof EqualNullSafe
                || part instanceof ArraysOverlap
                || part instanceof SortOrder
                || part instanceof RankLike
                || part instanceof WindowSpecDefinition;
        return compares ? part.mapChildren(CompareInstants::key) : part;
    }

    /** A key that has one zone stays as it is, since Spark would sort the rows to find the least of a struct. */
    private static LogicalPlan group(Aggregate aggregate) {
        List<Expression> all = Scala.list(aggregate.groupingExpressions());
        List<Expression> mixed = all.stream()
                .filter(key -> isZoned(key) && !hasOneZone(key, aggregate.child()))
                .toList();
        if (mixed.isEmpty()) {
            return aggregate;
        }
        List<NamedExpression> columns = Scala.list(aggregate.aggregateExpressions()).stream()
                .map(column -> {
                    Expression value = withLeast((Expression) column, mixed);
                    return value instanceof NamedExpression named
                            ? named
                            : Expressions.alias(value, column.name(), column.exprId());
                })
                .toList();
        return new Aggregate(
                Scala.seq(all.stream()
                        .map(key -> mixed.contains(key) ? key(key) : key)
                        .toList()),
                Scala.seq(columns),
                aggregate.child());
    }

    private static Expression withLeast(Expression part, List<Expression> keys) {
        if (keys.stream().anyMatch(part::semanticEquals)) {
            return new Min(part).toAggregateExpression();
        }
        return part instanceof AggregateExpression ? part : part.mapChildren(child -> withLeast(child, keys));
    }

    private static boolean hasOneZone(Expression zoned, LogicalPlan rows) {
        if (zoned instanceof Attribute column) {
            return !(rows instanceof Union) && hasOneZoneIn(column, rows);
        }
        if (!(zoned instanceof Operation call) || !zoned.dataType().equals(SqlTypes.ZONED)) {
            return zoned.foldable();
        }
        List<Expression> arguments = Scala.list(call.children());
        return switch (call.prettyName()) {
            case "at_timezone", "with_timezone", "from_unixtime" ->
                arguments.stream().skip(1).allMatch(Expression::foldable);
            case "cast", "date_trunc", "date_add", "add", "subtract" ->
                arguments.stream()
                        .filter(argument -> SqlTypes.isTime(argument.dataType()))
                        .findFirst()
                        .filter(time -> !isZoned(time) || hasOneZone(time, rows))
                        .isPresent();
            default -> false;
        };
    }

    private static boolean hasOneZoneIn(Attribute column, LogicalPlan rows) {
        for (Expression computed : Scala.list(rows.expressions())) {
            if (computed instanceof Alias alias && alias.exprId().equals(column.exprId())) {
                return rows.children().size() == 1
                        && hasOneZone(alias.child(), rows.children().head());
            }
        }
        return Scala.list(rows.children()).stream()
                .anyMatch(input -> input.outputSet().contains(column) && hasOneZone(column, input));
    }

    private static boolean bringsZoned(Expression part) {
        return (part instanceof Attribute
                        || part instanceof Operation
                        || part instanceof Literal
                        || part instanceof GetStructField)
                && isZoned(part);
    }

    /** Also inside an array or a row. */
    private static boolean isZoned(Expression value) {
        // A window's frame and specification have no type, and a sort key has that of its value.
        return !(value instanceof WindowFrame
                        || value instanceof WindowSpecDefinition
                        || value instanceof SpecialFrameBoundary
                        || value instanceof SortOrder)
                && SqlTypes.holdsZoned(value.dataType());
    }

    private static Seq<Expression> keys(Seq<Expression> values) {
        return Scala.seq(Scala.list(values).stream().map(CompareInstants::key).toList());
    }

    private static Expression key(Expression value) {
        if (!isZoned(value)) {
            return value;
        }
        DataType instants = MicroTimestamp.replace(value.dataType(), SqlTypes.ZONED, DataTypes.TimestampType);
        return instants instanceof TimestampType
                ? Comparisons.instant(value)
                : new Call("cast", Dialect.ofSession(Flavor.PRESTO), List.of(value)).convert(value, instants);
    }
}
