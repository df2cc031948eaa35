package io.carbide.router.direct;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Slot;
import io.carbide.engine.interop.Scala;
import io.carbide.store.rollup.PlainExpressions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Makes expressions ready for Catalyst's interpreter, for one thread at a time. A report's operators see few rows, for which
 * generating code would cost more than it saves.
 */
final class Binder {
    private final List<Consumer<Run>> preparations = new ArrayList<>();
    private Object[] slots = {};

    /** For work that can show a report to be too large, before any of its steps has read a row. */
    void beforeEachRun(Consumer<Run> preparation) {
        preparations.add(preparation);
    }

    /** Gives the expressions the values of another run. */
    void begin(Run run) {
        slots = run.slots();
        preparations.forEach(preparation -> preparation.accept(run));
    }

    Expression bind(Expression expression, List<Attribute> input) {
        Expression own = PlainExpressions.forOneThread(Expressions.bind(expression, input));
        Expressions.checkPatterns(own);
        return Slot.fill(
                own, (index, type) -> new Apply("slot", Expressions.literalOf(index), type, same -> slots[index]));
    }

    Predicate<InternalRow> condition(Expression condition, List<Attribute> input) {
        Expression bound = bind(Expressions.and(Expressions.conjunctsInSparksOrder(condition)), input);
        return row -> Boolean.TRUE.equals(bound.eval(row));
    }

    /** Gives a new row each time. */
    UnaryOperator<InternalRow> projection(List<?> columns, List<Attribute> input) {
        Expression[] bound =
                columns.stream().map(column -> bind((Expression) column, input)).toArray(Expression[]::new);
        return row -> {
            @Nullable Object[] values = new Object[bound.length];
            for (int i = 0; i < values.length; i++) {
                Object value = bound[i].eval(row);
                // A function may use a nested value again for the next row.
                values[i] = value instanceof UTF8String ? value : InternalRow.copyValue(value);
            }
            return Expressions.row(values);
        };
    }

    /** Gives rows that are equal where SQL takes the keys for the same. Each is valid until the next is made. */
    UnsafeProjection identity(List<? extends Expression> keys, List<Attribute> input) {
        return InterpretedUnsafeProjection.createProjection(Scala.seq(keys.stream()
                .map(key -> bind(NormalizeFloatingNumbers$.MODULE$.normalize(key), input))
                .toList()));
    }
}
