package io.carbide.partition.prune;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Setting;
import io.carbide.store.scan.TableScan;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/**
 * Aggregates only the groups that a join can use. Spark turns a correlated subquery into such a join, and would compute
 * it for every key of its table.
 *
 * <pre>
 * cells JOIN (SELECT cell_id, avg(duration) FROM cdr GROUP BY cell_id) USING (cell_id) WHERE cells.site = 'x'
 * becomes                                 ... FROM cdr WHERE cell_id IN (17, 4711) GROUP BY cell_id ...
 * </pre>
 *
 * Whole groups are left out, only those that have no partner, and only where the join drops such rows.
 */
public final class SkipGroupsWithoutPartner implements UnaryOperator<LogicalPlan> {
    /** Fewer rows are aggregated sooner than the keys are fetched. */
    private static final long MIN_ROWS = 100_000;

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!Setting.TUNE_PLANS.is("true", SQLConf.get())) {
            return plan;
        }
        return Plans.transformUp(plan, node -> node instanceof Join join ? rewrite(join) : node);
    }

    private static LogicalPlan rewrite(Join join) {
        JoinType type = join.joinType();
        boolean dropsBoth = type instanceof InnerLike || type == LeftSemi$.MODULE$;
        LogicalPlan left = join.left();
        LogicalPlan right = join.right();
        for (Expression conjunct :
                Scala.optional(join.condition()).map(Expressions::conjuncts).orElse(List.of())) {
            if (conjunct instanceof EqualTo equal
                    && equal.left() instanceof Attribute first
                    && equal.right() instanceof Attribute second
                    && hasOneFormForEachValue(first)
                    && has(left, first) != has(left, second)) {
                Attribute leftKey = has(left, first) ? first : second;
                Attribute rightKey = has(left, first) ? second : first;
                left = dropsBoth ? narrow(left, leftKey, keysOf(join.right(), rightKey), false) : left;
                right = dropsBoth || type == LeftOuter$.MODULE$
                        ? narrow(right, rightKey, keysOf(join.left(), leftKey), false)
                        : right;
            }
        }
        return join.withNewChildren(Scala.seq(List.of(left, right)));
    }

    private static boolean hasOneFormForEachValue(Attribute key) {
        return key.dataType() instanceof IntegralType
                || key.dataType() instanceof StringType
                || key.dataType() instanceof DateType;
    }

    private static boolean has(LogicalPlan plan, Attribute column) {
        return plan.outputSet().contains(column);
    }

    /** The parts of a plan that have all the values which the plan has in a column; the later ones perhaps more. */
    private static List<JoinKeys> keysOf(LogicalPlan plan, Attribute key) {
        Stream<JoinKeys> below = inputsWith(plan, key)
                .flatMap(input -> keysOf(input, columnBelow(plan, key).orElseThrow()).stream());
        return Stream.of(Stream.of(new JoinKeys(plan, key)), subqueriesOn(plan, key), below)
                .flatMap(candidates -> candidates)
                .toList();
    }

    private static Stream<JoinKeys> subqueriesOn(LogicalPlan plan, Attribute key) {
        List<Expression> conjuncts =
                plan instanceof Filter filter ? Expressions.conjuncts(filter.condition()) : List.of();
        return conjuncts.stream()
                .flatMap(conjunct -> conjunct instanceof InSubquery in
                                && in.values().size() == 1
                                && in.values().head().semanticEquals(key)
                                && in.query().children().isEmpty()
                        ? Stream.of(new JoinKeys(
                                in.query().plan(), in.query().plan().output().head()))
                        : Stream.empty());
    }

    /** Follows the key down to its scan, and filters that if the way led through an aggregation. */
    private static LogicalPlan narrow(LogicalPlan node, Attribute key, List<JoinKeys> partners, boolean isGrouped) {
        if (node instanceof TableScan) {
            long rows = JoinKeys.rowsScannedBy(node);
            return partners.stream()
                    .filter(keys -> isGrouped && rows >= Math.max(MIN_ROWS, 2 * JoinKeys.rowsScannedBy(keys.side())))
                    .filter(JoinKeys::areWorthFetching)
                    .findFirst()
                    .flatMap(JoinKeys::fetch)
                    .<LogicalPlan>map(values ->
                            new Filter(new InSet(key, Scala.seq(values).toSet()), node))
                    .orElse(node);
        }
        List<LogicalPlan> inputs = inputsWith(node, key).toList();
        return node.mapChildren(child -> inputs.contains(child)
                ? narrow(child, columnBelow(node, key).orElseThrow(), partners, isGrouped || node instanceof Aggregate)
                : child);
    }

    private static Stream<LogicalPlan> inputsWith(LogicalPlan node, Attribute key) {
        return columnBelow(node, key).stream()
                .flatMap(column -> Scala.list(node.children()).stream().filter(child -> has(child, column)));
    }

    /** The input column that an operator passes on as the key, if its rows of one key depend on no row of another. */
    private static Optional<Attribute> columnBelow(LogicalPlan node, Attribute key) {
        if (!Scala.list(node.expressions()).stream().allMatch(Expression::deterministic)) {
            return Optional.empty();
        }
        if (node instanceof Project project) {
            return copiedColumn(key, Scala.list(project.projectList()));
        }
        if (node instanceof Aggregate aggregate) {
            return copiedColumn(key, Scala.list(aggregate.aggregateExpressions()));
        }
        return node instanceof Filter || (node instanceof Join join && join.joinType() instanceof InnerLike)
                ? Optional.of(key)
                : Optional.empty();
    }

    private static Optional<Attribute> copiedColumn(Attribute key, List<NamedExpression> columns) {
        return Plans.inline(key, columns) instanceof Attribute column ? Optional.of(column) : Optional.empty();
    }
}
