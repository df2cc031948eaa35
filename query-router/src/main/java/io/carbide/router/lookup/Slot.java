package io.carbide.router.lookup;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Stands in a plan for a value that each run supplies. The optimizer cannot fold it, so it assumes nothing of it. */
record Slot(int index) implements Apply.Body {
    /** Until {@link Operands} numbers them anew: the time at which the statement runs. Its own values follow. */
    static final int NOW = 0;

    static Expression of(int index, DataType type) {
        return new Apply("slot", Expressions.literal(index, DataTypes.IntegerType), type, new Slot(index));
    }

    static boolean is(Expression expression) {
        return expression instanceof Apply apply && apply.body() instanceof Slot;
    }

    static List<Integer> indexesIn(Expression expression) {
        return Plans.find(expression, Apply.class).stream()
                .flatMap(apply -> apply.body() instanceof Slot slot ? Stream.of(slot.index) : Stream.empty())
                .toList();
    }

    static Expression fill(Expression expression, BiFunction<Integer, DataType, Expression> filling) {
        return Plans.transformUp(
                expression,
                node -> node instanceof Apply apply && apply.body() instanceof Slot slot
                        ? filling.apply(slot.index, apply.dataType())
                        : node);
    }

    @Override
    public Object apply(Object unused) {
        throw new IllegalStateException("A slot has no value until a lookup runs");
    }
}
