package io.carbide.engine.catalyst;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Stands in a plan for a value that each run supplies. The optimizer cannot fold it, so it assumes nothing of it. */
public record Slot(int index) implements Apply.Body {
    /** Until they are numbered anew: the time at which the statement runs. Its own values follow. */
    public static final int NOW = 0;

    public static Expression of(int index, DataType type) {
        return new Apply("slot", Expressions.literal(index, DataTypes.IntegerType), type, new Slot(index));
    }

    public static boolean is(Expression expression) {
        return expression instanceof Apply apply && apply.body() instanceof Slot;
    }

    public static List<Integer> indexesIn(Expression expression) {
        return Plans.find(expression, Apply.class).stream()
                .flatMap(apply -> apply.body() instanceof Slot slot ? Stream.of(slot.index) : Stream.empty())
                .toList();
    }

    public static Expression fill(Expression expression, BiFunction<Integer, DataType, Expression> filling) {
        return Plans.transformUp(
                expression,
                node -> node instanceof Apply apply && apply.body() instanceof Slot slot
                        ? filling.apply(slot.index, apply.dataType())
                        : node);
    }

    /** The expression with a constant for each slot. */
    public static Expression fill(Expression expression, Object[] values) {
        return fill(expression, (index, type) -> Expressions.literal(values[index], type));
    }

    @Override
    public Object apply(Object unused) {
        throw new IllegalStateException("A slot has no value until its plan runs");
    }
}
