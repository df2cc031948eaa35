package io.carbide.optimizer.aggregate;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.store.scan.PartnerKeys;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.values.Domain;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import scala.math.BigInt;

/**
 * Groups a large table by the columns that its joins use, so that they handle groups and not rows. This serves where the
 * groups are too many, or the filter too involved, for the scan to group them.
 *
 * <pre>
 * Aggregate(name, count(id), customers LEFT JOIN orders)
 *   becomes   Aggregate(name, sum(n), customers LEFT JOIN Aggregate(customer, count(id) AS n, orders))
 * </pre>
 *
 * The rows of a group agree in all that the joins look at, so each has the same partners as its group. The functions take
 * plain columns, so no row that a join would have dropped can cause an error.
 */
public final class AggregateBeforeJoining implements UnaryOperator<LogicalPlan> {
    private static final long MIN_ROWS = 100_000;

    /** So many values cannot overflow a sum of decimals, which has ten digits more than they have. */
    private static final long MAX_ROWS = 9_999_999_999L;

    private static final int DIGITS_ADDED_BY_SUM = 10;

    /** Of more, a task meets each too seldom to make its rows fewer. */
    private static final double MAX_GROUPS = 250_000;

    private static final double MIN_ROWS_PER_GROUP = 8;

    /** Joins that keep less do better to come first. */
    private static final double MIN_SHARE_JOINED = 0.25;

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        // The limit on rows is one of today's files.
        return CurrentStatement.context().plansForReuse()
                        || (plan instanceof Subquery subquery && subquery.correlated())
                ? plan
                : Plans.transformUp(plan, node -> node instanceof Aggregate aggregate ? rewrite(aggregate) : node);
    }

    private static LogicalPlan rewrite(Aggregate aggregate) {
        List<AggregateExpression> calls = Scala.list(aggregate.aggregateExpressions()).stream()
                .flatMap(column -> Plans.find((Expression) column, AggregateExpression.class).stream())
                .toList();
        if (calls.isEmpty()
                || !isRepeatable(aggregate)
                || Plans.find(aggregate.child(), Join.class).isEmpty()
                || !calls.stream().allMatch(AggregateBeforeJoining::canBeSplit)) {
            return aggregate;
        }
        Map<Expression, Alias> partials = new LinkedHashMap<>();
        calls.forEach(call -> partials.putIfAbsent(
                call.canonicalized(), Expressions.alias(call.aggregateFunction().toAggregateExpression(), "partial")));
        Descent descent = new Descent(
                List.copyOf(partials.values()), rowsOf(aggregate.child()).orElse(0.0));
        return descent.group(aggregate.child(), AttributeSet.apply(aggregate.groupingExpressions()), false)
                .map(grouped -> aggregate
                        .withNewChildInternal(grouped)
                        .transformExpressionsUp(Scala.rewrite(part -> part instanceof AggregateExpression call
                                ? merged(call, requireNonNull(partials.get(call.canonicalized())))
                                : part)))
                .orElse(aggregate);
    }

    private static boolean canBeSplit(AggregateExpression call) {
        AggregateFunction function = call.aggregateFunction();
        if (call.isDistinct() || call.filter().nonEmpty() || function.children().size() != 1) {
            return false;
        }
        Expression value = function.children().head();
        if (!(value instanceof Attribute)) {
            return function instanceof Count && value instanceof Literal constant && constant.value() != null;
        }
        if (function instanceof Sum sum) {
            return value.dataType() instanceof DecimalType type
                    ? type.precision() + DIGITS_ADDED_BY_SUM <= DecimalType.MAX_PRECISION()
                            && sum.evalMode() != EvalMode.TRY()
                    : value.dataType() instanceof IntegralType && sum.evalMode() == EvalMode.LEGACY();
        }
        // Which of the two zeros is the least depends on the order of the rows.
        return function instanceof Count
                || ((function instanceof Min || function instanceof Max)
                        && Domain.exists(value.dataType())
                        && !(value.dataType() instanceof DoubleType));
    }

    private static Expression merged(AggregateExpression call, Alias partial) {
        Attribute value = partial.toAttribute().withNullability(true);
        AggregateFunction function = call.aggregateFunction();
        if (function instanceof Count) {
            // A row that an outer join has padded is one row, and has no value.
            Expression counted = function.children().head() instanceof Literal ? orElse(value, 1) : value;
            return orElse(new Sum(counted, EvalMode.LEGACY()).toAggregateExpression(), 0);
        }
        Expression total = ((AggregateFunction) function.withNewChildren(Scala.seqOf(value))).toAggregateExpression();
        return function instanceof Sum sum && sum.dataType() instanceof DecimalType type
                ? new CheckOverflow(total, type, sum.evalMode() != EvalMode.ANSI())
                : total;
    }

    private static Expression orElse(Expression count, long otherwise) {
        return new Coalesce(Scala.seq(List.of(count, Expressions.literalOf(otherwise))));
    }

    private static boolean isRepeatable(LogicalPlan node) {
        return node.expressions().forall(part -> part.deterministic() && !SubqueryExpression.hasSubquery(part));
    }

    private static boolean canBeBroadcast(LogicalPlan side) {
        return side.stats().sizeInBytes().doubleValue() <= SQLConf.get().autoBroadcastJoinThreshold();
    }

    private static Optional<Double> rowsOf(LogicalPlan plan) {
        return Scala.optional(plan.stats().rowCount()).map(BigInt::doubleValue);
    }

    /** The way down to the table whose columns the functions take. */
    private record Descent(List<Alias> partials, double rowsJoined) {
        /**
         * @param used the columns that the operators above look at, other than through the functions
         * @param isMoved whether a join above would shuffle or hash these rows. To probe a small table costs less than to group them
         */
        Optional<LogicalPlan> group(LogicalPlan node, AttributeSet used, boolean isMoved) {
            if (!isRepeatable(node)
                    || !AttributeSet.apply(Scala.<Expression>seq(partials)).subsetOf(node.outputSet())) {
                return Optional.empty();
            }
            if (node instanceof Join join) {
                return join.joinType() instanceof InnerLike || join.joinType() == LeftOuter$.MODULE$
                        ? groupOneSide(join, used.$plus$plus(join.references()), isMoved)
                        : Optional.empty();
            }
            if (Plans.find(node, Join.class).isEmpty()) {
                return isMoved
                        ? groupTable(
                                node,
                                Plans.output(node).stream()
                                        .filter(used::contains)
                                        .toList())
                        : Optional.empty();
            }
            if (!(node instanceof Project project) || !project.projectList().forall(Attribute.class::isInstance)) {
                return Optional.empty();
            }
            return group(project.child(), used, isMoved)
                    .map(input -> Plans.project(
                            Plans.output(input).stream()
                                    .filter(column -> project.outputSet().contains(column)
                                            || !project.child().outputSet().contains(column))
                                    .toList(),
                            input));
        }

        private Optional<LogicalPlan> groupOneSide(Join join, AttributeSet used, boolean isMoved) {
            return group(join.left(), used, isMoved || !canBeBroadcast(join.right()))
                    .map(left -> join.withNewChildren(Scala.seq(List.of(left, join.right()))))
                    .or(() -> group(
                                    join.right(),
                                    used,
                                    isMoved || join.joinType() == LeftOuter$.MODULE$ || !canBeBroadcast(join.left()))
                            .map(right -> join.withNewChildren(Scala.seq(List.of(join.left(), right)))));
        }

        private Optional<LogicalPlan> groupTable(LogicalPlan rows, List<Attribute> keys) {
            boolean isPlainScan = Plans.find(rows, LogicalPlan.class).stream()
                    .allMatch(node -> node instanceof Project
                            || node instanceof Filter
                            || (node instanceof TableScan scan
                                    && FileSet.rowsOf(scan.source().files()) <= MAX_ROWS
                                    // Buckets spare the shuffle already.
                                    && scan.source()
                                                    .snapshot()
                                                    .definition()
                                                    .layout()
                                                    .buckets()
                                            == 0));
            double count = rowsOf(rows).orElse(0.0);
            double groups = keys.stream()
                    .mapToDouble(
                            key -> Scala.optional(rows.stats().attributeStats().get(key))
                                    .filter(known -> PartnerKeys.existFor(key.dataType()))
                                    .flatMap(known -> Scala.optional(known.distinctCount()))
                                    .map(BigInt::doubleValue)
                                    .orElse(Double.POSITIVE_INFINITY))
                    .reduce(1, (left, right) -> left * right);
            // Without a key, a table with no rows would give one group.
            if (keys.isEmpty()
                    || !isPlainScan
                    || count < MIN_ROWS
                    || groups > Math.min(MAX_GROUPS, count / MIN_ROWS_PER_GROUP)
                    || rowsJoined < MIN_SHARE_JOINED * count) {
                return Optional.empty();
            }
            List<NamedExpression> columns = new ArrayList<>(keys);
            columns.addAll(partials);
            return Optional.of(new Aggregate(Scala.seq(keys), Scala.seq(columns), rows));
        }
    }
}
