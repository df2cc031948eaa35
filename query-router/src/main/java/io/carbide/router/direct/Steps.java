package io.carbide.router.direct;

import com.google.common.collect.Comparators;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.report.RollupScan;
import io.carbide.store.scan.ReadsTable;
import io.carbide.store.scan.TableScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** Makes the steps of an optimized plan. They only move rows; all that is computed is Catalyst's expressions. */
final class Steps {
    /** Up to so many first rows are picked without sorting the others. */
    private static final int FEW_ROWS = 1000;

    private static final List<Class<?>> OPERATORS = List.of(
            ReadsTable.class,
            LocalRelation.class,
            OneRowRelation.class,
            Project.class,
            Filter.class,
            Expand.class,
            Union.class,
            GlobalLimit.class,
            LocalLimit.class,
            Offset.class);

    /**
     * What is wanted of an operator's rows.
     *
     * @param first present if only so many are, in the operator's own order or else in {@code order}
     */
    record Wanted(AttributeSet columns, OptionalInt first, Optional<SortOrder> order) {
        static Wanted all(AttributeSet columns) {
            return new Wanted(columns, OptionalInt.empty(), Optional.empty());
        }
    }

    private Steps() {}

    static boolean canRun(LogicalPlan node) {
        return OPERATORS.stream().anyMatch(kind -> kind.isInstance(node))
                || (node instanceof Sort sort && sort.global())
                || (node instanceof Aggregate aggregate && GroupRows.canRun(aggregate))
                || (node instanceof Join join && JoinRows.canRun(join));
    }

    static Step.Recipe of(LogicalPlan plan) {
        return of(plan, Wanted.all(plan.outputSet()));
    }

    private static Step.Recipe of(LogicalPlan node, Wanted wanted) {
        if (node instanceof TableScan scan) {
            return ScanRows.of(scan, Literal.TrueLiteral(), wanted);
        }
        if (node instanceof RollupScan scan) {
            return ScanGroups.of(scan);
        }
        if (node instanceof Filter filter) {
            return filter.child() instanceof TableScan scan
                    ? ScanRows.of(scan, filter.condition(), wanted)
                    : filter(filter.condition(), of(filter.child()));
        }
        if (node instanceof Project project) {
            return expand(
                    List.of(Scala.list(project.projectList())),
                    Plans.output(project),
                    of(project.child(), new Wanted(project.references(), wanted.first(), wanted.order())));
        }
        if (node instanceof Expand expand) {
            return expand(
                    Scala.list(expand.projections()).stream()
                            .<List<?>>map(Scala::list)
                            .toList(),
                    Plans.output(expand),
                    of(expand.child(), Wanted.all(expand.references())));
        }
        if (node instanceof Aggregate aggregate) {
            return GroupRows.of(aggregate, of(aggregate.child(), Wanted.all(aggregate.references())));
        }
        if (node instanceof Join join) {
            return JoinRows.of(join, of(join.left()), of(join.right()));
        }
        if (node instanceof Sort sort) {
            return sort(sort, wanted.order().isEmpty() ? wanted.first() : OptionalInt.empty());
        }
        if (node instanceof Union union) {
            return union(
                    Plans.output(union),
                    Scala.list(union.children()).stream().map(Steps::of).toList());
        }
        return node.children().isEmpty() ? constant(node) : slice(node);
    }

    private static Step.Recipe constant(LogicalPlan leaf) {
        List<InternalRow> rows =
                leaf instanceof LocalRelation values ? Scala.list(values.data()) : List.of(InternalRow.empty());
        Step step = new Step(Plans.output(leaf), run -> rows);
        return binder -> step;
    }

    private static Step.Recipe filter(Expression condition, Step.Recipe below) {
        return below.then((input, binder) -> {
            Predicate<InternalRow> passes = binder.condition(condition, input.output());
            return new Step(input.output(), run -> input.run(run).stream()
                    .filter(row -> {
                        run.budget().evaluate(1);
                        return passes.test(row);
                    })
                    .toList());
        });
    }

    /** Gives one row for each row of the input and each list of columns. */
    private static Step.Recipe expand(List<List<?>> lists, List<Attribute> output, Step.Recipe below) {
        return below.then((input, binder) -> {
            List<UnaryOperator<InternalRow>> projections = lists.stream()
                    .map(columns -> binder.projection(columns, input.output()))
                    .toList();
            return new Step(output, run -> {
                List<InternalRow> rows = new ArrayList<>();
                for (InternalRow row : input.run(run)) {
                    run.budget().evaluate(projections.size());
                    projections.forEach(projection -> run.budget().hold(projection.apply(row), rows));
                }
                return rows;
            });
        });
    }

    private static Step.Recipe union(List<Attribute> output, List<Step.Recipe> below) {
        return binder -> {
            List<Step> inputs =
                    below.stream().map(recipe -> recipe.build(binder)).toList();
            return new Step(output, run -> {
                List<InternalRow> rows = new ArrayList<>();
                inputs.forEach(
                        input -> input.run(run).forEach(row -> run.budget().hold(row, rows)));
                return rows;
            });
        };
    }

    private static Step.Recipe sort(Sort sort, OptionalInt first) {
        List<SortOrder> order = Scala.list(sort.order());
        Wanted wanted = first.isEmpty()
                ? Wanted.all(sort.outputSet())
                : new Wanted(sort.outputSet(), first, Optional.of(order.get(0)));
        return of(sort.child(), wanted).then((input, binder) -> {
            UnaryOperator<InternalRow> keysOf =
                    binder.projection(order.stream().map(SortOrder::child).toList(), input.output());
            Comparator<InternalRow> byKeys = new InterpretedOrdering(Scala.seq(IntStream.range(0, order.size())
                    .mapToObj(position -> new SortOrder(
                            new BoundReference(position, order.get(position).dataType(), true),
                            order.get(position).direction(),
                            order.get(position).nullOrdering(),
                            Scala.emptySeq()))
                    .toList()));
            return new Step(input.output(), run -> input.run(run).stream()
                    .map(row -> {
                        InternalRow keys = keysOf.apply(row);
                        run.budget().evaluate(1);
                        run.budget().hold(keys);
                        return Map.entry(keys, row);
                    })
                    .collect(inOrder(first, Map.Entry.<InternalRow, InternalRow>comparingByKey(byKeys)))
                    .stream()
                    .map(Map.Entry::getValue)
                    .toList());
        });
    }

    private static <T> Collector<T, ?, List<T>> inOrder(OptionalInt first, Comparator<T> order) {
        return first.isPresent() && first.getAsInt() <= FEW_ROWS
                ? Comparators.least(first.getAsInt(), order)
                : Collectors.collectingAndThen(
                        Collectors.toList(), all -> all.stream().sorted(order).toList());
    }

    /** A limit or an offset. */
    private static Step.Recipe slice(LogicalPlan node) {
        int count = (Integer) node.expressions().head().eval(null);
        boolean skips = node instanceof Offset;
        Wanted wanted =
                new Wanted(node.outputSet(), skips ? OptionalInt.empty() : OptionalInt.of(count), Optional.empty());
        return of(node.children().head(), wanted)
                .then((input, binder) -> new Step(input.output(), run -> {
                    List<InternalRow> rows = input.run(run);
                    int end = Math.min(count, rows.size());
                    return skips ? rows.subList(end, rows.size()) : rows.subList(0, end);
                }));
    }
}
