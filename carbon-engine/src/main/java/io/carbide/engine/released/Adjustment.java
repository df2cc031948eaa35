package io.carbide.engine.released;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;

/** A change to the argument or the result of one of Spark's functions, after which it answers as it did in Spark 3.1. */
interface Adjustment extends Apply.Body {
    @Override
    default boolean isPartOfItsCaller() {
        return true;
    }

    /** Applying it twice adds it once, since Spark analyzes a subquery or a view more than once. */
    default Expression of(Expression value, DataType type) {
        if (value instanceof Apply adjusted && equals(adjusted.body())) {
            return value;
        }
        return new Apply("as_released", value, type, this);
    }

    /** The call with this adjustment of a text among its arguments. A constant stays one. */
    default Expression ofText(Expression call, int position) {
        List<Expression> arguments = new ArrayList<>(Scala.list(call.children()));
        Expression text = arguments.get(position);
        arguments.set(
                position,
                text instanceof Literal constant
                        ? Expressions.literal(
                                constant.value() == null ? null : ofConstant(constant.value()), text.dataType())
                        : of(text, text.dataType()));
        return call.withNewChildren(Scala.seq(arguments));
    }

    default Object ofConstant(Object value) {
        return apply(value);
    }
}
