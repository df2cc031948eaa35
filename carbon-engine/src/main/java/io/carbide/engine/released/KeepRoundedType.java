package io.carbide.engine.released;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import scala.Option;

/**
 * Lets {@code round} and {@code bround} keep the precision of a decimal, as they did in Spark 3.1.
 *
 * <pre>
 * round(d, 1) of a DECIMAL(10,4)   becomes   CAST(round(d, 1) AS DECIMAL(10,1)),   where Spark 3.5 has DECIMAL(8,1)
 * </pre>
 *
 * The value is the same: a carry has room wherever a digit is dropped. The type decides those of all that is computed
 * from it, and stored views insist on it.
 */
public final class KeepRoundedType {
    private static final TreeNodeTag<Boolean> MARK = new TreeNodeTag<>("keeps_rounded_type");

    private KeepRoundedType() {}

    public static Expression rewrite(Expression call) {
        List<Expression> arguments = Scala.list(call.children());
        if (!(arguments.get(0).dataType() instanceof DecimalType type)
                || !arguments.get(1).foldable()
                || !Cast.canCast(arguments.get(1).dataType(), DataTypes.IntegerType)) {
            return call;
        }
        int digits = Expressions.cast(arguments.get(1), DataTypes.IntegerType, ZoneOffset.UTC)
                                .eval(null)
                        instanceof Integer number
                ? number
                : 0;
        // Spark 3.1 refused to round a decimal to tens.
        if (digits < 0) {
            return call;
        }
        Expression cast =
                new Cast(call, new DecimalType(type.precision(), Math.min(type.scale(), digits)), Option.empty());
        cast.setTagValue(MARK, true);
        return cast;
    }

    static boolean isItsCast(Expression expression) {
        return expression.getTagValue(MARK).isDefined();
    }
}
