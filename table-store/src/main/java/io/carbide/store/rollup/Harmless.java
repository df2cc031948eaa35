package io.carbide.store.rollup;

import io.carbide.engine.catalyst.NullOnFailure;
import io.carbide.engine.catalyst.Slot;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Length;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Lower;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;

/** The expressions that may be evaluated on a hidden row, since they cannot fail. In doubt one may not. */
public final class Harmless {
    private static final List<Class<?>> BESIDE_PLAIN = List.of(
            AttributeReference.class, Alias.class, GetStructField.class, Length.class, Lower.class, Upper.class);

    /** Days since 1970. A function of a time much further away can overflow. */
    private static final long MAX_DAYS = 3_000_000;

    private Harmless() {}

    public static boolean is(Expression expression) {
        return expression instanceof NullOnFailure
                || Slot.is(expression)
                // No rule moves an aggregate's arguments into a condition.
                || expression instanceof AggregateExpression
                || (isHarmlessNode(expression) && expression.children().forall(Harmless::is));
    }

    public static boolean isHarmlessNode(Expression node) {
        if (node instanceof Literal constant) {
            return isModest(constant);
        }
        if (!(node instanceof Predicate) && node.children().exists(Harmless::mayBeAnyTime)) {
            return false;
        }
        if (node instanceof BinaryArithmetic && !(node.dataType() instanceof NumericType)) {
            return false;
        }
        return PlainExpressions.isPlainNode(node)
                || (node instanceof Concat && node.dataType() instanceof StringType)
                || BESIDE_PLAIN.stream().anyMatch(kind -> kind.isInstance(node));
    }

    /** A condition could choose a time that overflows for some rows only. */
    private static boolean isModest(Literal constant) {
        if (constant.value() instanceof Number time && constant.dataType() instanceof DatetimeType) {
            long days = constant.dataType() instanceof DateType
                    ? time.longValue()
                    : TimeUnit.MICROSECONDS.toDays(time.longValue());
            return Math.abs(days) <= MAX_DAYS;
        }
        return constant.value() == null || !constant.dataType().existsRecursively(part -> part instanceof DatetimeType);
    }

    private static boolean mayBeAnyTime(Expression argument) {
        return Slot.is(argument) && argument.dataType().existsRecursively(part -> part instanceof DatetimeType);
    }
}
