package io.carbide.store.rollup;

import io.carbide.engine.catalyst.Expressions;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetDateField;
import org.apache.spark.sql.catalyst.expressions.GetTimeField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Substring;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;

/** The expressions that cannot fail, keep no state between rows, and mean the same under all settings. In doubt one is not. */
public final class PlainExpressions {
    private static final List<Class<?>> ALWAYS = List.of(
            BoundReference.class,
            Literal.class,
            BinaryComparison.class,
            And.class,
            Or.class,
            Not.class,
            IsNull.class,
            IsNotNull.class,
            IsNaN.class,
            In.class,
            InSet.class,
            If.class,
            CaseWhen.class,
            Coalesce.class,
            StartsWith.class,
            EndsWith.class,
            Contains.class,
            Substring.class,
            GetDateField.class,
            GetTimeField.class,
            TruncDate.class,
            TruncTimestamp.class);

    private PlainExpressions() {}

    public static boolean isPlain(Expression expression) {
        return !expression.exists(node -> !isPlainNode(node));
    }

    /** Whatever its arguments are. */
    public static boolean isPlainNode(Expression node) {
        if (node instanceof Cast cast) {
            return (cast.child().dataType() instanceof DatetimeType && cast.dataType() instanceof DatetimeType)
                    || widens(cast);
        }
        if (node instanceof BinaryArithmetic step) {
            return step.evalMode() == EvalMode.LEGACY() && !(step.left().dataType() instanceof DecimalType);
        }
        for (Class<?> kind : ALWAYS) {
            if (kind.isInstance(node)) {
                return true;
            }
        }
        return false;
    }

    /** Whether it gives each number a wider type, and so keeps their order and their NULLs. */
    public static boolean widens(Cast cast) {
        DataType from = cast.child().dataType();
        return from instanceof NumericType
                && cast.dataType() instanceof NumericType
                && Cast.canUpCast(from, cast.dataType());
    }

    /** The expression, or a copy if it may keep state. */
    public static Expression forOneThread(Expression expression) {
        return isPlain(expression) ? expression : Expressions.deepCopy(expression);
    }
}
