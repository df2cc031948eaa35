package io.carbide.presto.function;

import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/**
 * Comparisons. They become Spark's own, so that pruning, joins and lookups work as usual, once the types are ones that
 * Presto compares. NaN is made to compare false, and NULL inside an array or row to give NULL.
 */
final class Comparisons {
    private Comparisons() {}

    static Expression equal(Call call) {
        if (SqlTypes.isRow(call.commonType())
                && call.get(0) instanceof CreateNamedStruct left
                && call.get(1) instanceof CreateNamedStruct right
                && SqlTypes.parts(call.commonType()).stream().allMatch(SqlTypes::isInteger)) {
            // Field by field, (year(ts), month(ts)) = (2024, 2) prunes.
            return Expressions.and(Streams.zip(
                            Scala.list(left.valExprs()).stream(),
                            Scala.list(right.valExprs()).stream(),
                            (first, second) -> equal(call.with(first, second)))
                    .toList());
        }
        if (!SqlTypes.parts(call.commonType()).isEmpty()) {
            return call.unified()
                    .compute(DataTypes.BooleanType, values -> ValueOrder.equal(values.get(0), values.get(1)));
        }
        return compared(call, EqualTo::new);
    }

    static Expression unequal(Call call) {
        return new Not(equal(call));
    }

    static Expression less(Call call) {
        return ordered(call, 1, LessThan::new);
    }

    static Expression atMost(Call call) {
        return ordered(call, 1, LessThanOrEqual::new);
    }

    static Expression greater(Call call) {
        return ordered(call, 0, GreaterThan::new);
    }

    static Expression atLeast(Call call) {
        return ordered(call, 0, GreaterThanOrEqual::new);
    }

    static Expression distinct(Call call) {
        List<Expression> sides = comparable(call);
        return new Not(new EqualNullSafe(sides.get(0), sides.get(1)));
    }

    static Expression between(Call call) {
        call.commonType();
        Expression range =
                new And(atLeast(call.with(call.get(0), call.get(1))), atMost(call.with(call.get(0), call.get(2))));
        for (Expression bound : call.arguments().subList(1, 3)) {
            boolean mayBeNull = bound.dataType() instanceof NullType
                    || (bound.nullable() && bound.references().nonEmpty());
            // Presto gives NULL for a NULL bound even if the other bound excludes the value.
            if (mayBeNull && !call.dialect().isTrino()) {
                range = new Or(range, new And(new IsNull(bound), Expressions.literal(null, DataTypes.BooleanType)));
            }
        }
        return range;
    }

    static Expression in(Call call) {
        DataType type = call.commonType();
        if (SqlTypes.isFloating(type) || !SqlTypes.parts(type).isEmpty()) {
            return call.unified()
                    .computeWithNulls(
                            DataTypes.BooleanType,
                            values -> values.orNull(0) == null
                                            || (values.get(0) instanceof List<?> row && row.contains(null))
                                    ? null
                                    : ValueOrder.contains(values.all().subList(1, values.size()), values.get(0)));
        }
        List<Expression> values = comparable(call);
        return new In(values.get(0), Scala.seq(values.subList(1, values.size())));
    }

    static Expression like(Call call) {
        call.require(IntStream.range(0, call.size()).allMatch(i -> call.is(i, StringType.class::isInstance)));
        Expression pattern = call.with(call.arguments().stream()
                        .skip(1)
                        .map(text -> call.convert(text, DataTypes.StringType))
                        .toArray(Expression[]::new))
                .named("like_pattern")
                .compute(
                        DataTypes.StringType,
                        values -> LikePattern.forSpark(values.text(0), values.size() > 1 ? values.text(1) : null));
        return new Like(call.convert(call.get(0), DataTypes.StringType), pattern, '\\');
    }

    /** @param larger the side that is larger when the comparison holds, which is where Spark lets NaN pass */
    private static Expression ordered(Call call, int larger, BinaryOperator<Expression> comparison) {
        DataType type = call.commonType();
        call.require(SqlTypes.isOrderable(type));
        if (SqlTypes.parts(type).isEmpty()) {
            return compared(call, larger, comparison);
        }
        Expression order = call.unified()
                .named("compare")
                .compute(DataTypes.IntegerType, values -> ValueOrder.compare(values.get(0), values.get(1)));
        return comparison.apply(order, Expressions.literal(0, DataTypes.IntegerType));
    }

    private static Expression compared(Call call, BinaryOperator<Expression> comparison) {
        return compared(call, 0, comparison);
    }

    private static Expression compared(Call call, int larger, BinaryOperator<Expression> comparison) {
        List<Expression> sides = comparable(call);
        Expression result = comparison.apply(sides.get(0), sides.get(1));
        if (!SqlTypes.isFloating(call.commonType()) || SqlTypes.isExact(call.type(larger))) {
            return result;
        }
        // The form below repeats its operands, so it would double at each level of comparisons within comparisons.
        if (sides.stream().anyMatch(side -> side.exists(IsNaN.class::isInstance))) {
            Expression test = comparison.apply(
                    new BoundReference(0, DataTypes.DoubleType, false),
                    new BoundReference(1, DataTypes.DoubleType, false));
            return call.unified().named(test.prettyName()).compute(DataTypes.BooleanType, values -> {
                double left = ((Number) values.get(0)).doubleValue();
                double right = ((Number) values.get(1)).doubleValue();
                return !Double.isNaN(left) && !Double.isNaN(right) && (Boolean) test.eval(Expressions.row(left, right));
            });
        }
        return new And(result, new Or(new Not(new IsNaN(sides.get(larger))), new IsNull(sides.get(1 - larger))));
    }

    private static List<Expression> comparable(Call call) {
        DataType type = call.commonType();
        if (SqlTypes.isExact(type)) {
            // Spark compares these exactly too, and fits a literal to the column, which keeps the column bare.
            return call.arguments();
        }
        if (!type.equals(SqlTypes.ZONED)) {
            return call.unified().arguments();
        }
        return call.arguments().stream()
                .map(side -> side.dataType().equals(type) ? instant(side) : call.convert(side, DataTypes.TimestampType))
                .toList();
    }

    static Expression instant(Expression zoned) {
        return new MicrosToTimestamp(new GetStructField(zoned, 0, Option.empty()));
    }
}
