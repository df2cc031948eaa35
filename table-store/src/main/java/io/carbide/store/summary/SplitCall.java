package io.carbide.store.summary;

import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.store.rollup.Measure;
import io.carbide.store.rollup.PlainExpressions;
import io.carbide.store.rollup.Sketch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NaNvl;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MathUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Splits a call of an aggregate function into measures, and an expression that merges those of many groups.
 *
 * <pre>
 * avg(x) FILTER (WHERE p)   becomes   sum(SUM of if(p, x, NULL)) / sum(COUNT of if(p, x, NULL))
 * </pre>
 *
 * The type, the rounding and the value on no rows are the function's own. Whole numbers and decimals are added exactly, and
 * overflow only where their total does.
 */
public final class SplitCall {
    /** Up to this precision Spark averages decimals as doubles. */
    private static final int SPARK_AVERAGES = 11;

    private final AggregateExpression call;
    private final Function<Measure, Expression> partial;

    /** Puts a decimal together from the sums of its pieces. */
    private record Joined(int scale) implements Apply.Body {
        @Override
        public Object apply(Object sums) {
            ArrayData pieces = (ArrayData) sums;
            BigDecimal total = BigDecimal.ZERO;
            for (int piece = 0; piece < pieces.numElements(); piece++) {
                if (!pieces.isNullAt(piece)) {
                    total = total.add(pieces.getDecimal(piece, Measure.SUM_TYPE.precision(), 0)
                            .toJavaBigDecimal()
                            .movePointRight(Measure.PIECE_DIGITS * piece));
                }
            }
            return Decimal.apply(new BigDecimal(total.toBigIntegerExact(), scale));
        }
    }

    private record Scaled(int scale) implements Apply.Body {
        @Override
        public Object apply(Object sum) {
            return Decimal.apply(((Decimal) sum).toJavaBigDecimal().scaleByPowerOfTen(-scale));
        }
    }

    /** Wraps around as Spark's sum does, or fails as it does in ANSI mode. */
    private record Narrowed(boolean fails) implements Apply.Body {
        @Override
        public Object apply(Object sum) {
            BigInteger total = ((Decimal) sum).toJavaBigInteger();
            return fails && total.bitLength() >= Long.SIZE ? MathUtils.addExact(Long.MAX_VALUE, 1L) : total.longValue();
        }
    }

    private SplitCall(AggregateExpression call, Function<Measure, Expression> partial) {
        this.call = call;
        this.partial = partial;
    }

    /**
     * Empty if the function cannot be split.
     *
     * @param partial gives one group's value of a measure
     */
    public static Optional<Expression> of(AggregateExpression call, Function<Measure, Expression> partial) {
        return call.isDistinct() ? Optional.empty() : Optional.ofNullable(new SplitCall(call, partial).merged());
    }

    /** What a summary keeps for a call, which serves the same call in every dialect. */
    static Optional<List<Measure>> measuresFor(AggregateExpression call) {
        List<Measure> measures = new ArrayList<>();
        Function<Measure, Expression> note = measure -> {
            measures.add(measure);
            return Expressions.literal(null, measure.type());
        };
        if (call.aggregateFunction() instanceof Max max && max.dataType() instanceof DoubleType) {
            new SplitCall(call, note).maxBesideNaN(max.child());
        }
        return of(call, note).map(merged -> measures);
    }

    /** A measure in the one form in which summaries keep it: without casts that change nothing, and with CASE as IF. */
    public static Measure normalized(Measure measure) {
        Expression value = measure.argument();
        if (value instanceof Cast cast && leavesAlone(cast, measure.kind())) {
            return normalized(measure.of(cast.child()));
        }
        if (value instanceof CaseWhen choice) {
            value = Scala.optional(choice.elseValue()).orElse(Expressions.literal(null, choice.dataType()));
            for (Tuple2<Expression, Expression> branch : Lists.reverse(Scala.list(choice.branches()))) {
                value = new If(branch._1(), branch._2(), value);
            }
        }
        return measure.of(value);
    }

    private static boolean leavesAlone(Cast cast, Measure.Kind kind) {
        boolean keepsDigits = scaleOf(cast.child().dataType()) == scaleOf(cast.dataType());
        return PlainExpressions.widens(cast)
                && (kind == Measure.Kind.COUNT || (kind == Measure.Kind.SUM && keepsDigits));
    }

    private static int scaleOf(DataType type) {
        return type instanceof DecimalType decimal ? decimal.scale() : 0;
    }

    private @Nullable Expression merged() {
        AggregateFunction function = call.aggregateFunction();
        if (function instanceof MaxBy max && ranksNaNLowest(max)) {
            return maxBesideNaN(max.valueExpr());
        }
        if (function.children().size() != 1) {
            return null;
        }
        Expression value = function.children().head();
        if (function instanceof Count) {
            return count(value);
        }
        if (function instanceof Min) {
            return new Min(partialOf(Measure.Kind.MIN, value, 0)).toAggregateExpression();
        }
        if (function instanceof Max) {
            return max(value);
        }
        if (function instanceof HyperLogLogPlusPlus sketch) {
            return new MergeSketches(
                            partialOf(Measure.Kind.SKETCH, value, sketch.relativeSD()), new Sketch(sketch.relativeSD()))
                    .toAggregateExpression();
        }
        if (!(value.dataType() instanceof NumericType)) {
            return null;
        }
        if (function instanceof Sum sum && sum.evalMode() != EvalMode.TRY()) {
            return sum(value, sum.dataType(), sum.evalMode() == EvalMode.ANSI());
        }
        return function instanceof Average average && average.evalMode() != EvalMode.TRY() ? average(average) : null;
    }

    private Expression partialOf(Measure.Kind kind, Expression value, double detail) {
        Measure measure = normalized(new Measure(kind, value, detail));
        Expression plain = measure.argument();
        return partial.apply(Scala.optional(call.filter())
                .map(filter -> measure.of(new If(filter, plain, Expressions.literal(null, plain.dataType()))))
                .orElse(measure));
    }

    private Expression added(Measure.Kind kind, Expression value, int piece) {
        return new Sum(partialOf(kind, value, piece), EvalMode.LEGACY()).toAggregateExpression();
    }

    private Expression count(Expression value) {
        return new Coalesce(Scala.seq(List.of(added(Measure.Kind.COUNT, value, 0), Expressions.literalOf(0L))));
    }

    private Expression max(Expression value) {
        return new Max(partialOf(Measure.Kind.MAX, value, 0)).toAggregateExpression();
    }

    /** As Presto's max of doubles is translated. */
    private static boolean ranksNaNLowest(MaxBy max) {
        return max.orderingExpr() instanceof NaNvl rank
                && rank.left().semanticEquals(max.valueExpr())
                && rank.right() instanceof Literal lowest
                && Double.valueOf(Double.NEGATIVE_INFINITY).equals(lowest.value());
    }

    private Expression maxBesideNaN(Expression value) {
        Expression number = new If(new IsNaN(value), Expressions.literal(null, value.dataType()), value);
        return new Coalesce(Scala.seq(List.of(max(number), max(value))));
    }

    private Expression sum(Expression value, DataType type, boolean fails) {
        if (type instanceof DoubleType) {
            return sumAsDouble(value);
        }
        if (!(type instanceof DecimalType decimal)) {
            return new Apply("narrow", added(Measure.Kind.SUM, value, 0), type, new Narrowed(fails));
        }
        DataType kept =
                normalized(new Measure(Measure.Kind.SUM, value, 0)).argument().dataType();
        List<Expression> pieces = IntStream.range(0, Measure.piecesOf(kept))
                .mapToObj(piece -> added(Measure.Kind.SUM, value, piece))
                .toList();
        Expression total = pieces.size() == 1
                ? new Apply("scale", pieces.get(0), type, new Scaled(decimal.scale()))
                : new If(
                        new IsNull(pieces.get(0)),
                        Expressions.literal(null, type),
                        new Apply("join", new CreateArray(Scala.seq(pieces)), type, new Joined(decimal.scale())));
        return new CheckOverflow(total, decimal, !fails);
    }

    private Expression sumAsDouble(Expression value) {
        Expression whole = value instanceof Cast cast && cast.dataType() instanceof DoubleType ? cast.child() : value;
        return whole.dataType() instanceof IntegralType
                ? asDouble(added(Measure.Kind.SUM, whole, 0))
                : added(Measure.Kind.DOUBLE_SUM, asDouble(value), 0);
    }

    private static Expression asDouble(Expression number) {
        return Expressions.cast(number, DataTypes.DoubleType, ZoneOffset.UTC);
    }

    private Expression average(Average average) {
        Expression value = average.child();
        if (value.dataType() instanceof DecimalType type && type.precision() <= SPARK_AVERAGES) {
            Expression unscaled =
                    new Divide(asDouble(added(Measure.Kind.SUM, value, 0)), asDouble(count(value)), EvalMode.LEGACY());
            return Expressions.cast(
                    new Divide(unscaled, Expressions.literalOf(Math.pow(10, type.scale())), EvalMode.LEGACY()),
                    average.dataType(),
                    ZoneOffset.UTC);
        }
        Expression sum = sum(value, average.sumDataType(), average.evalMode() == EvalMode.ANSI());
        Expression count = count(value);
        return Plans.transformUp(
                average.evaluateExpression(),
                part -> part instanceof Attribute buffer
                        ? (buffer.dataType() instanceof LongType ? count : sum)
                        : part);
    }
}
