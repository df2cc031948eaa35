package io.carbide.optimizer.summary;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.faults.AddGrandTotal;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/**
 * The rows that {@link AddGrandTotal} has put below an aggregate. They make groups, but no function sees them.
 *
 * @param seenColumns the keys, and the column that tells the real rows from these
 */
record GrandTotals(Union rows, List<Attribute> seenColumns) {
    static Optional<GrandTotals> of(Aggregate aggregate) {
        if (!(aggregate.child() instanceof Union union)
                || !Scala.list(union.children()).stream()
                        .skip(1)
                        .allMatch(added -> added instanceof Project row && row.child() instanceof OneRowRelation)) {
            return Optional.empty();
        }
        List<AggregateExpression> calls = Scala.list(aggregate.expressions()).stream()
                .flatMap(column -> Plans.find(column, AggregateExpression.class).stream())
                .toList();
        List<Attribute> columns = Plans.output(union);
        Optional<Attribute> isReal = columns.stream()
                .filter(column -> calls.stream().allMatch(call -> call.filter()
                        .exists(filter -> Expressions.conjuncts(filter).stream().anyMatch(column::semanticEquals))))
                .filter(column -> union.children()
                        .tail()
                        .forall(added -> isFalse(((Project) added).projectList().apply(columns.indexOf(column)))))
                .findAny();
        AttributeSet keys = AttributeSet.apply(aggregate.groupingExpressions());
        return calls.isEmpty() || isReal.isPresent()
                ? Optional.of(new GrandTotals(
                        union,
                        columns.stream()
                                .filter(column -> keys.contains(column) || isReal.equals(Optional.of(column)))
                                .toList()))
                : Optional.empty();
    }

    private static boolean isFalse(NamedExpression column) {
        return column instanceof Alias alias && alias.child().equals(Literal.FalseLiteral());
    }

    /**
     * These rows after some others, whose further columns they fill with NULL.
     *
     * @param seen the others' values of the seen columns
     */
    LogicalPlan addedTo(List<NamedExpression> seen, LogicalPlan real) {
        List<Attribute> further = Plans.output(real).stream()
                .filter(column -> seenColumns.stream().noneMatch(column::semanticEquals))
                .toList();
        List<LogicalPlan> inputs = new ArrayList<>();
        inputs.add(Plans.project(
                Stream.<NamedExpression>concat(seen.stream(), further.stream()).toList(), real));
        for (LogicalPlan added : Iterables.skip(Scala.list(rows.children()), 1)) {
            Stream<NamedExpression> values = seenColumns.stream().map(column -> ((Project) added)
                    .projectList()
                    .apply(Plans.output(rows).indexOf(column)));
            Stream<NamedExpression> nulls = further.stream()
                    .map(column -> Expressions.alias(Expressions.literal(null, column.dataType()), column.name()));
            inputs.add(Plans.project(Stream.concat(values, nulls).toList(), new OneRowRelation()));
        }
        return new Union(Scala.seq(inputs), false, false);
    }
}
