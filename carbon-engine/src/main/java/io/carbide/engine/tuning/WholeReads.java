package io.carbide.engine.tuning;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.NumericType;
import scala.Enumeration;

/** The named queries of which some reader needs all rows, and the columns that such readers use. */
final class WholeReads {
    private static final List<Class<?>> PASS_NO_FILTER =
            List.of(Project.class, Aggregate.class, Union.class, Sort.class, Window.class);
    private static final List<Class<?>> PLAIN =
            List.of(Alias.class, Literal.class, AggregateExpression.class, Count.class, Min.class, Max.class);

    private final Set<Long> tables = new HashSet<>();
    private final Multimap<Long, Integer> columns = HashMultimap.create();

    WholeReads(LogicalPlan query) {
        note(query, true, query.outputSet());
    }

    /** Whether all of it may be computed. A ratio that is only read under a filter might fail on the other rows. */
    boolean cover(CTERelationDef table) {
        List<Attribute> output = Plans.output(table);
        Set<ExprId> computed = computedIn(table);
        return tables.contains(table.id())
                && IntStream.range(0, output.size())
                        .allMatch(at -> columns.containsEntry(table.id(), at)
                                || !computed.contains(output.get(at).exprId()));
    }

    /** The columns that are more than copies and aggregates of copies, or whose origin is out of sight. */
    private static Set<ExprId> computedIn(LogicalPlan table) {
        Set<ExprId> computed = new HashSet<>();
        for (LogicalPlan operator : Lists.reverse(Plans.find(table, LogicalPlan.class))) {
            List<Attribute> output = Plans.output(operator);
            for (int at = 0; at < output.size(); at++) {
                if (isComputedBy(operator, at, output.get(at), computed)) {
                    computed.add(output.get(at).exprId());
                }
            }
        }
        return computed;
    }

    /** @param below the computed columns of the operator's inputs */
    private static boolean isComputedBy(LogicalPlan operator, int at, Attribute column, Set<ExprId> below) {
        if (operator instanceof Union) {
            return operator.children()
                    .exists(branch -> below.contains(branch.output().apply(at).exprId()));
        }
        if (operator.children().isEmpty()) {
            return operator instanceof CTERelationRef;
        }
        if (operator.children().exists(input -> input.outputSet().contains(column))) {
            return false;
        }
        return Scala.list(operator.expressions()).stream()
                .noneMatch(each -> each instanceof Alias named
                        && named.exprId().equals(column.exprId())
                        && !named.exists(part ->
                                part instanceof Attribute used ? below.contains(used.exprId()) : !isPlain(part)));
    }

    private static boolean isPlain(Expression part) {
        if (part instanceof Sum sum) {
            return cannotOverflow(sum.evalMode(), sum.dataType());
        }
        if (part instanceof Average average) {
            return cannotOverflow(average.evalMode(), average.dataType());
        }
        return PLAIN.stream().anyMatch(kind -> kind.isInstance(part));
    }

    /** A sum of intervals fails in every mode. */
    private static boolean cannotOverflow(Enumeration.Value mode, DataType total) {
        return total instanceof DoubleType || (!mode.equals(EvalMode.ANSI()) && total instanceof NumericType);
    }

    /** @param isWhole whether no filter can reach the operator from above */
    private void note(LogicalPlan operator, boolean isWhole, AttributeSet used) {
        if (operator instanceof CTERelationRef read && isWhole) {
            tables.add(read.cteId());
            columns.putAll(read.cteId(), positionsOf(used, read));
        }
        boolean readsAll = (operator instanceof Aggregate total
                        && total.groupingExpressions().isEmpty())
                || (isWhole && PASS_NO_FILTER.stream().anyMatch(kind -> kind.isInstance(operator)));
        Scala.list(operator.children()).forEach(input -> note(input, readsAll, usedOf(input, operator, used)));
        Scala.list(operator.expressions()).stream()
                .filter(each -> !isUnusedColumn(each, operator, used))
                .flatMap(each -> Plans.find(each, SubqueryExpression.class).stream())
                .forEach(
                        subquery -> note(subquery.plan(), false, subquery.plan().outputSet()));
    }

    private static AttributeSet usedOf(LogicalPlan input, LogicalPlan operator, AttributeSet used) {
        if (operator instanceof Union) {
            return AttributeSet.apply(Scala.<Expression>seq(positionsOf(used, operator).stream()
                    .map(Plans.output(input)::get)
                    .toList()));
        }
        return used.$plus$plus(AttributeSet.apply(Scala.seq(Scala.list(operator.expressions()).stream()
                .filter(each -> !isUnusedColumn(each, operator, used))
                .toList())));
    }

    private static boolean isUnusedColumn(Expression expression, LogicalPlan operator, AttributeSet used) {
        boolean isColumn = expression instanceof Alias || operator instanceof Project;
        return isColumn && !used.contains((NamedExpression) expression);
    }

    private static List<Integer> positionsOf(AttributeSet used, LogicalPlan operator) {
        List<Attribute> output = Plans.output(operator);
        return IntStream.range(0, output.size())
                .filter(at -> used.contains(output.get(at)))
                .boxed()
                .toList();
    }
}
