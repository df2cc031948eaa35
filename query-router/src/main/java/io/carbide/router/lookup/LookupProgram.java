package io.carbide.router.lookup;

import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Slot;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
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
import org.apache.spark.sql.types.AtomicType;

/**
 * A lookup's steps, compiled by Catalyst. Each sees a row joined with the run's slots. One run at a time may use it.
 *
 * <p>What cannot be compiled, such as a bad pattern, fails here as it does in Spark. The interpreter would wait for a row. So only
 * a step that cannot fail is interpreted, until the program has run often enough to be worth compiling.
 */
final class LookupProgram {
    static final int INTERPRETED_RUNS = 30;

    private static final List<Class<?>> PLAIN = List.of(
            BoundReference.class,
            Literal.class,
            Alias.class,
            BinaryComparison.class,
            In.class,
            IsNull.class,
            IsNotNull.class,
            And.class,
            Or.class,
            Not.class);

    private final LogicalPlan plan;
    private final List<UnaryOperator<Stream<InternalRow>>> steps = new ArrayList<>();
    private final JoinedRow joined = new JoinedRow();
    private InternalRow slots = InternalRow.empty();

    private long runs;
    private boolean interprets;

    LookupProgram(LogicalPlan plan) {
        this.plan = plan;
        makeSteps();
    }

    private void makeSteps() {
        steps.clear();
        interprets = false;
        boolean rowsAreOwned = false;
        for (LogicalPlan step : Lists.reverse(Plans.find(plan, LogicalPlan.class))) {
            if (step instanceof Filter filter) {
                addFilter(filter);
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

    private boolean choosesInterpreter(List<Expression> expressions) {
        boolean chosen = runs < INTERPRETED_RUNS && expressions.stream().allMatch(LookupProgram::isPlain);
        interprets |= chosen;
        return chosen;
    }

    /** Whether it only passes on or compares single values. */
    private static boolean isPlain(Expression expression) {
        return expression.dataType() instanceof AtomicType
                && PLAIN.stream().anyMatch(kind -> kind.isInstance(expression))
                && Scala.list(expression.children()).stream().allMatch(LookupProgram::isPlain);
    }

    private void addFilter(Filter filter) {
        Expression bound =
                bind(Expressions.and(Expressions.conjunctsInSparksOrder(filter.condition())), filter.child());
        Predicate<InternalRow> condition = choosesInterpreter(List.of(bound))
                ? row -> Boolean.TRUE.equals(bound.eval(row))
                : GeneratePredicate.generate(bound, false)::eval;
        steps.add(rows -> rows.filter(row -> condition.test(joined.withLeft(row))));
    }

    private UnsafeProjection projectionOf(List<? extends Expression> columns, LogicalPlan input) {
        List<Expression> bound =
                columns.stream().map(column -> bind(column, input)).toList();
        return choosesInterpreter(bound)
                ? InterpretedUnsafeProjection.createProjection(Scala.seq(bound))
                : GenerateUnsafeProjection.generate(
                        Scala.seq(bound), SQLConf.get().subexpressionEliminationEnabled());
    }

    private void addProjection(List<? extends Expression> columns, LogicalPlan input) {
        UnsafeProjection projection = projectionOf(columns, input);
        steps.add(rows -> rows.map(row -> projection.apply(joined.withLeft(row)).copy()));
    }

    private void addSort(Sort sort) {
        List<Expression> computed = Scala.list(sort.order()).stream()
                .map(SortOrder::child)
                .filter(key -> !(key instanceof Attribute))
                .toList();
        if (!computed.isEmpty()) {
            // Spark may compute a key, and fail, for a row that is never compared.
            UnsafeProjection keys = projectionOf(computed, sort);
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

    /** Whether any step has yet to be compiled. */
    boolean interprets() {
        return interprets;
    }

    List<InternalRow> run(Stream<InternalRow> input, InternalRow values) {
        if (runs++ == INTERPRETED_RUNS && interprets) {
            makeSteps();
        }
        slots = values;
        joined.withRight(values);
        Stream<InternalRow> rows = input;
        for (UnaryOperator<Stream<InternalRow>> step : steps) {
            rows = step.apply(rows);
        }
        return rows.toList();
    }
}
