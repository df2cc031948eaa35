package io.carbide.router.direct;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Tuple4;
import scala.collection.Seq;

/** An aggregate, by the functions' own buffers and expressions. */
final class GroupRows {
    /** One aggregate function. Its buffer is a row for each group. */
    private interface Fold {
        InternalRow begin();

        InternalRow add(InternalRow buffer, InternalRow row);

        @Nullable
        Object end(InternalRow buffer);
    }

    /** @param distinct present if the function takes each value of its arguments once */
    private record Call(Fold fold, Predicate<InternalRow> filter, Optional<UnsafeProjection> distinct) {}

    private record Seen(int call, UnsafeRow group, UnsafeRow arguments) {}

    private final List<Call> calls;
    private final List<DataType> keyTypes;
    private final UnsafeProjection keyOf;
    private final UnaryOperator<InternalRow> result;

    private GroupRows(
            List<NamedExpression> keys,
            List<AggregateExpression> functions,
            List<NamedExpression> columns,
            List<Attribute> input,
            Binder binder) {
        List<Expression> keyValues = keys.stream()
                .map(key -> key instanceof Alias alias ? alias.child() : (Expression) key)
                .toList();
        keyTypes = keyValues.stream().map(Expression::dataType).toList();
        keyOf = binder.identity(keyValues, input);
        calls = functions.stream().map(call -> callOf(call, input, binder)).toList();
        result = binder.projection(
                columns,
                Stream.concat(
                                keys.stream().map(NamedExpression::toAttribute),
                                functions.stream().map(AggregateExpression::resultAttribute))
                        .toList());
    }

    /** The buffers of the other functions grow with the rows. */
    static boolean canRun(Aggregate aggregate) {
        return Scala.list(aggregate.expressions()).stream()
                .flatMap(column -> Plans.find(column, AggregateFunction.class).stream())
                .allMatch(function ->
                        function instanceof DeclarativeAggregate || function instanceof HyperLogLogPlusPlus);
    }

    static Step.Recipe of(Aggregate aggregate, Step.Recipe below) {
        Tuple4<Seq<NamedExpression>, Seq<AggregateExpression>, Seq<NamedExpression>, LogicalPlan> parts =
                PhysicalAggregation.unapply(aggregate).get();
        List<NamedExpression> keys = Scala.list(parts._1());
        List<AggregateExpression> functions = Scala.list(parts._2());
        List<NamedExpression> columns = Scala.list(parts._3());
        List<Attribute> output = Plans.output(aggregate);
        return below.then((input, binder) -> {
            GroupRows grouping = new GroupRows(keys, functions, columns, input.output(), binder);
            return new Step(output, run -> grouping.group(input.run(run), run.budget()));
        });
    }

    private static Call callOf(AggregateExpression call, List<Attribute> input, Binder binder) {
        AggregateFunction function = call.aggregateFunction();
        return new Call(
                function instanceof DeclarativeAggregate declared
                        ? foldOf(declared, input, binder)
                        : foldOf((HyperLogLogPlusPlus) binder.bind(function, input)),
                binder.condition(Scala.optional(call.filter()).orElse(Literal.TrueLiteral()), input),
                call.isDistinct()
                        ? Optional.of(binder.identity(Scala.list(function.children()), input))
                        : Optional.empty());
    }

    private static Fold foldOf(DeclarativeAggregate function, List<Attribute> input, Binder binder) {
        List<Attribute> buffer = List.copyOf(Scala.list(function.aggBufferAttributes()));
        InternalRow initial = binder.projection(Scala.list(function.initialValues()), List.of())
                .apply(InternalRow.empty());
        UnaryOperator<InternalRow> update = binder.projection(
                Scala.list(function.updateExpressions()),
                Stream.concat(buffer.stream(), input.stream()).toList());
        Expression value = binder.bind(function.evaluateExpression(), buffer);
        JoinedRow joined = new JoinedRow();
        return new Fold() {
            @Override
            public InternalRow begin() {
                return initial;
            }

            @Override
            public InternalRow add(InternalRow before, InternalRow row) {
                return update.apply(joined.apply(before, row));
            }

            @Override
            public @Nullable Object end(InternalRow last) {
                return value.eval(last);
            }
        };
    }

    private static Fold foldOf(HyperLogLogPlusPlus function) {
        return new Fold() {
            @Override
            public InternalRow begin() {
                InternalRow buffer =
                        new GenericInternalRow(function.aggBufferAttributes().size());
                function.initialize(buffer);
                return buffer;
            }

            @Override
            public InternalRow add(InternalRow buffer, InternalRow row) {
                function.update(buffer, row);
                return buffer;
            }

            @Override
            public Object end(InternalRow buffer) {
                return function.eval(buffer);
            }
        };
    }

    private List<InternalRow> group(List<InternalRow> rows, Budget budget) {
        Map<UnsafeRow, InternalRow[]> groups = new LinkedHashMap<>();
        Set<Seen> seen = new HashSet<>();
        if (keyTypes.isEmpty()) {
            groups.put(keyOf.apply(InternalRow.empty()).copy(), newBuffers(budget));
        }
        for (InternalRow row : rows) {
            budget.evaluate(1 + calls.size());
            UnsafeRow key = keyOf.apply(row).copy();
            InternalRow[] buffers = groups.computeIfAbsent(key, first -> {
                budget.hold(first);
                return newBuffers(budget);
            });
            for (int i = 0; i < buffers.length; i++) {
                Call call = calls.get(i);
                if (call.filter().test(row)
                        && (call.distinct().isEmpty()
                                || isNew(
                                        new Seen(
                                                i,
                                                key,
                                                call.distinct().get().apply(row).copy()),
                                        seen,
                                        budget))) {
                    buffers[i] = call.fold().add(buffers[i], row);
                }
            }
        }
        List<InternalRow> results = new ArrayList<>();
        groups.forEach((key, buffers) -> {
            budget.evaluate(1);
            budget.hold(resultOf(key, buffers), results);
        });
        return results;
    }

    private static boolean isNew(Seen value, Set<Seen> seen, Budget budget) {
        budget.hold(value.arguments());
        return seen.add(value);
    }

    private InternalRow[] newBuffers(Budget budget) {
        InternalRow[] buffers = new InternalRow[calls.size()];
        for (int i = 0; i < buffers.length; i++) {
            buffers[i] = calls.get(i).fold().begin();
            budget.hold(buffers[i]);
        }
        return buffers;
    }

    private InternalRow resultOf(UnsafeRow key, InternalRow[] buffers) {
        @Nullable Object[] values = new Object[keyTypes.size() + buffers.length];
        for (int i = 0; i < keyTypes.size(); i++) {
            values[i] = key.get(i, keyTypes.get(i));
        }
        for (int i = 0; i < buffers.length; i++) {
            values[keyTypes.size() + i] = calls.get(i).fold().end(buffers[i]);
        }
        return result.apply(Expressions.row(values));
    }
}
