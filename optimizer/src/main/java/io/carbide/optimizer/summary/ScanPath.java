package io.carbide.optimizer.summary;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.Clock;
import io.carbide.store.scan.TableScan;
import io.carbide.store.summary.SummaryMatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.Option;

/**
 * The way from a scan up to an aggregate, through operators that do the same with all rows of a group: filters, projections,
 * grouping sets, and joins that never fill the scan's columns with NULL.
 *
 * @param steps from the scan's parent upwards, without the aggregate
 */
record ScanPath(TableScan scan, List<LogicalPlan> steps, Aggregate aggregate) {
    private static final int MAX_EXPRESSION_NODES = 4000;
    private static final int MAX_INLINED_NODES = 200;

    /**
     * The aggregate over the scan's groups.
     *
     * @param filter what the scan itself has to apply
     * @param dropsRows whether something above the scan may drop some of its rows
     * @param above builds the plan on a node that gives the terms' groups
     */
    record Regrouped(Terms terms, List<Expression> filter, boolean dropsRows, UnaryOperator<LogicalPlan> above) {}

    static List<ScanPath> below(Aggregate aggregate) {
        List<ScanPath> paths = new ArrayList<>();
        Deque<LogicalPlan> above = new ArrayDeque<>();
        LogicalPlan input = aggregate.child();
        if (GrandTotals.of(aggregate).isPresent()) {
            above.push(input);
            input = input.children().head();
        }
        if (isSteady(aggregate)) {
            descend(input, above, aggregate, paths);
        }
        return paths;
    }

    private static void descend(LogicalPlan node, Deque<LogicalPlan> above, Aggregate aggregate, List<ScanPath> paths) {
        if (node instanceof TableScan scan) {
            if (scan.output().size()
                    == scan.source().snapshot().definition().columns().size()) {
                paths.add(new ScanPath(scan, List.copyOf(above), aggregate));
            }
            return;
        }
        List<LogicalPlan> inputs = keptInputsOf(node);
        if (!inputs.isEmpty() && isSteady(node)) {
            above.push(node);
            inputs.forEach(input -> descend(input, above, aggregate, paths));
            above.pop();
        }
    }

    private static List<LogicalPlan> keptInputsOf(LogicalPlan node) {
        if (!(node instanceof Join join)) {
            return node instanceof Project || node instanceof Filter || node instanceof Expand
                    ? Scala.list(node.children())
                    : List.of();
        }
        JoinType type = join.joinType();
        if (type instanceof InnerLike) {
            return List.of(join.left(), join.right());
        }
        if (type == LeftOuter$.MODULE$ || type == LeftSemi$.MODULE$ || type == LeftAnti$.MODULE$) {
            return List.of(join.left());
        }
        return type == RightOuter$.MODULE$ ? List.of(join.right()) : List.of();
    }

    /** A correlated subquery names columns in a plan of its own, where they cannot be replaced. */
    private static boolean isSteady(LogicalPlan node) {
        List<Expression> parts = Scala.list(node.expressions()).stream()
                .flatMap(root -> Plans.find(root, Expression.class).stream())
                .toList();
        return parts.size() <= MAX_EXPRESSION_NODES
                && parts.stream()
                        .allMatch(part -> part.deterministic()
                                && !(part instanceof OuterReference)
                                && !(part instanceof SubqueryExpression
                                        && part.children().nonEmpty()));
    }

    /** @throws SummaryMatch.Mismatch if the offer is not enough */
    Regrouped regroup(Offer offer) {
        return new Rebuilder(new Terms(scan, offer)).rebuild();
    }

    /** Leaves projections out, and puts what they compute where it is used. */
    private final class Rebuilder {
        private final Terms terms;
        private final Map<ExprId, Expression> computed = new HashMap<>();
        private final List<Expression> filter = new ArrayList<>();
        private final List<UnaryOperator<LogicalPlan>> rebuilt = new ArrayList<>();
        private boolean dropsRows;

        Rebuilder(Terms terms) {
            this.terms = terms;
        }

        Regrouped rebuild() {
            LogicalPlan input = scan;
            for (LogicalPlan step : steps) {
                if (step instanceof Project project) {
                    Scala.list(project.projectList()).forEach(column -> define(column.exprId(), (Expression) column));
                } else if (step instanceof Filter where) {
                    addFilter(where);
                } else if (step instanceof Join join) {
                    addJoin(join, join.left() == input);
                } else if (step instanceof Expand expand) {
                    addExpand(expand);
                } else {
                    addGrandTotals(GrandTotals.of(aggregate).orElseThrow());
                }
                input = step;
            }
            addAggregate();
            return new Regrouped(terms, List.copyOf(filter), dropsRows, groups -> {
                LogicalPlan plan = groups;
                for (UnaryOperator<LogicalPlan> step : rebuilt) {
                    plan = step.apply(plan);
                }
                return plan;
            });
        }

        private void define(ExprId id, Expression column) {
            Expression value = inline(column instanceof Alias alias ? alias.child() : column);
            if (Plans.find(value, Expression.class).size() > MAX_INLINED_NODES) {
                throw new SummaryMatch.Mismatch("the query's expressions are too large");
            }
            computed.put(id, value);
        }

        private Expression inline(Expression expression) {
            return Plans.transformUp(
                    expression,
                    node -> node instanceof Attribute used ? computed.getOrDefault(used.exprId(), node) : node);
        }

        private Expression onKeys(Expression expression) {
            return terms.onKeys(inline(expression), reach());
        }

        private Terms.Reach reach() {
            return dropsRows ? Terms.Reach.SOME_ROWS : Terms.Reach.EVERY_ROW;
        }

        private void addFilter(Filter where) {
            List<Expression> above = new ArrayList<>();
            for (Expression part : Expressions.conjunctsInSparksOrder(inline(where.condition()))) {
                if (rebuilt.isEmpty() && !part.exists(PlanExpression.class::isInstance)) {
                    filter.add(Clock.withoutChecks(part));
                } else {
                    dropsRows = true;
                    above.add(terms.onKeys(part, Terms.Reach.SOME_ROWS));
                }
            }
            if (!above.isEmpty()) {
                rebuilt.add(input -> Plans.filter(above, input));
            }
        }

        private void addJoin(Join join, boolean isLeft) {
            dropsRows = true;
            Option<Expression> condition =
                    Scala.option(Scala.optional(join.condition()).map(this::onKeys));
            rebuilt.add(input -> new Join(
                    isLeft ? input : join.left(),
                    isLeft ? join.right() : input,
                    join.joinType(),
                    condition,
                    join.hint()));
        }

        /** A column that is the same in every grouping set is only passed on. */
        private void addExpand(Expand expand) {
            List<List<Expression>> sets =
                    Scala.list(expand.projections()).stream().map(Scala::list).toList();
            List<Attribute> output = Plans.output(expand);
            Map<Boolean, List<Integer>> isSame = IntStream.range(0, output.size())
                    .boxed()
                    .collect(Collectors.partitioningBy(position -> sets.stream().allMatch(set -> set.get(position)
                            .semanticEquals(sets.get(0).get(position)))));
            List<Integer> varying = requireNonNull(isSame.get(false));
            List<List<Expression>> onGroups = sets.stream()
                    .map(set -> varying.stream()
                            .map(position -> onKeys(set.get(position)))
                            .toList())
                    .toList();
            requireNonNull(isSame.get(true))
                    .forEach(position ->
                            define(output.get(position).exprId(), sets.get(0).get(position)));
            rebuilt.add(input -> new Expand(
                    Scala.seq(onGroups.stream()
                            .map(set -> Scala.<Expression>seq(Stream.concat(set.stream(), Plans.output(input).stream())
                                    .toList()))
                            .toList()),
                    Scala.seq(Stream.concat(varying.stream().map(output::get), Plans.output(input).stream())
                            .toList()),
                    input));
        }

        private void addGrandTotals(GrandTotals totals) {
            List<NamedExpression> seen =
                    totals.seenColumns().stream().map(this::fromGroups).toList();
            seen.forEach(column -> computed.remove(column.exprId()));
            rebuilt.add(input -> totals.addedTo(seen, input));
        }

        private NamedExpression fromGroups(Attribute column) {
            Expression value = onKeys(column);
            return value.semanticEquals(column) ? column : Expressions.alias(value, column.name(), column.exprId());
        }

        /** The aggregate keeps its keys and its columns' ids, so that nothing above it changes. */
        private void addAggregate() {
            Map<ExprId, NamedExpression> inputs = new LinkedHashMap<>();
            Scala.list(aggregate.groupingExpressions()).forEach(key -> mergeCalls(key, inputs));
            List<NamedExpression> columns = Scala.list(aggregate.aggregateExpressions()).stream()
                    .map(column -> (NamedExpression) mergeCalls((Expression) column, inputs))
                    .toList();
            rebuilt.add(input -> new Aggregate(
                    aggregate.groupingExpressions(),
                    Scala.seq(columns),
                    Plans.project(List.copyOf(inputs.values()), input)));
        }

        /** @param inputs takes what the aggregate then needs from below */
        private Expression mergeCalls(Expression expression, Map<ExprId, NamedExpression> inputs) {
            if (expression instanceof AggregateExpression call) {
                Expression merged = terms.merge((AggregateExpression) inline(call), reach());
                Plans.find(merged, Attribute.class).forEach(used -> inputs.putIfAbsent(used.exprId(), used));
                return merged;
            }
            if (expression instanceof Attribute key) {
                inputs.put(key.exprId(), fromGroups(key));
                return key;
            }
            return expression.mapChildren(child -> mergeCalls(child, inputs));
        }
    }
}
