package io.carbide.router.lookup;

import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Slot;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.GeneratePredicate;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A lookup's steps, compiled by Catalyst. Each sees a row joined with the run's slots. One run at a time may use it.
 *
 * <p>What cannot be compiled, such as a bad pattern, fails here as it does in Spark. The interpreter would wait for a row.
 */
final class LookupProgram {
    private final List<UnaryOperator<Stream<InternalRow>>> steps = new ArrayList<>();
    private final JoinedRow joined = new JoinedRow();
    private InternalRow slots = InternalRow.empty();

    LookupProgram(LogicalPlan plan) {
        boolean rowsAreOwned = false;
        for (LogicalPlan step : Lists.reverse(Plans.find(plan, LogicalPlan.class))) {
            if (step instanceof Filter filter) {
                BasePredicate condition = GeneratePredicate.generate(
                        bind(Expressions.and(Expressions.conjunctsInSparksOrder(filter.condition())), filter.child()),
                        false);
                steps.add(rows -> rows.filter(row -> condition.eval(joined.withLeft(row))));
            } else if (step instanceof Project project) {
                addProjection(
                        Scala.list(project.projectList()).stream()
                                .map(Expression.class::cast)
                                .toList(),
                        project.child());
                rowsAreOwned = true;
            } else if (step instanceof Sort sort) {
                // A row of a batch is overwritten by the next.
                if (!rowsAreOwned) {
                    addProjection(Plans.output(sort), sort);
                    rowsAreOwned = true;
                }
                addSort(sort);
            } else if (step instanceof GlobalLimit limit) {
                int count = (Integer) limit.limitExpr().eval(null);
                steps.add(rows -> rows.limit(count));
            } else if (step instanceof Offset offset) {
                int count = (Integer) offset.offsetExpr().eval(null);
                steps.add(rows -> rows.skip(count));
            }
        }
        if (!rowsAreOwned) {
            addProjection(Plans.output(plan), plan);
        }
    }

    private static UnsafeProjection compile(List<? extends Expression> columns, LogicalPlan input) {
        return GenerateUnsafeProjection.generate(
                Scala.seq(columns.stream().map(column -> bind(column, input)).toList()),
                SQLConf.get().subexpressionEliminationEnabled());
    }

    private void addProjection(List<? extends Expression> columns, LogicalPlan input) {
        UnsafeProjection projection = compile(columns, input);
        steps.add(rows -> rows.map(row -> projection.apply(joined.withLeft(row)).copy()));
    }

    private void addSort(Sort sort) {
        List<Expression> computed = Scala.list(sort.order()).stream()
                .map(SortOrder::child)
                .filter(key -> !(key instanceof Attribute))
                .toList();
        if (!computed.isEmpty()) {
            // Spark may compute a key, and fail, for a row that is never compared.
            UnsafeProjection keys = compile(computed, sort);
            steps.add(rows -> rows.peek(row -> keys.apply(joined.withLeft(row))));
        }
        BaseOrdering order = RowOrdering.create(
                Scala.seq(Scala.list(sort.order()).stream()
                        .map(key -> (SortOrder) bind(key, sort))
                        .toList()),
                Scala.emptySeq());
        JoinedRow other = new JoinedRow();
        steps.add(
                rows -> rows.sorted((left, right) -> order.compare(joined.withLeft(left), other.apply(right, slots))));
    }

    /** A copy, since interpreted expressions keep state too. */
    private static Expression bind(Expression expression, LogicalPlan input) {
        Expression bound = Slot.fill(
                Expressions.bind(expression, Plans.output(input)),
                (index, type) -> new BoundReference(input.output().size() + index, type, false));
        return Expressions.deepCopy(bound);
    }

    List<InternalRow> run(Stream<InternalRow> input, InternalRow values) {
        slots = values;
        joined.withRight(values);
        Stream<InternalRow> rows = input;
        for (UnaryOperator<Stream<InternalRow>> step : steps) {
            rows = step.apply(rows);
        }
        return rows.toList();
    }
}
