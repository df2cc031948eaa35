package io.carbide.optimizer.aggregate;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.Seq;

/** The exact sum of unscaled decimals of up to 18 digits, kept in two longs: {@code high * 2^62 + low}. */
public final class WideSum extends DeclarativeAggregate {
    private static final long serialVersionUID = 1L;
    private static final int LOW_BITS = 62;

    private final Expression value;
    private final DecimalType type;
    private final boolean nullOnOverflow;
    /** NULL until there is a value. Never negative, so adding a value or another low part cannot overflow. */
    private final AttributeReference low = Expressions.attribute("low", DataTypes.LongType);

    private final AttributeReference high =
            Expressions.attribute("high", DataTypes.LongType).withNullability(false);

    public WideSum(Expression value, DecimalType type, boolean nullOnOverflow) {
        this.value = value;
        this.type = type;
        this.nullOnOverflow = nullOnOverflow;
    }

    public boolean nullOnOverflow() {
        return nullOnOverflow;
    }

    /** Called by generated code. */
    public static Decimal total(long low, long high, int scale) {
        return Decimal.apply(
                new BigDecimal(BigInteger.valueOf(high).shiftLeft(LOW_BITS).add(BigInteger.valueOf(low)), scale));
    }

    @Override
    public Seq<AttributeReference> aggBufferAttributes() {
        return Scala.seq(List.of(low, high));
    }

    @Override
    public Seq<Expression> initialValues() {
        return Scala.seq(List.of(Expressions.literal(null, DataTypes.LongType), Expressions.literalOf(0L)));
    }

    @Override
    public Seq<Expression> updateExpressions() {
        return adding(value, high);
    }

    @Override
    public Seq<Expression> mergeExpressions() {
        return adding(
                inputAggBufferAttributes().head(),
                new Add(high, inputAggBufferAttributes().last(), EvalMode.LEGACY()));
    }

    private Seq<Expression> adding(Expression more, Expression highBefore) {
        Expression sum = new Add(orElse(low, Expressions.literalOf(0L)), more, EvalMode.LEGACY());
        return Scala.seq(List.of(
                orElse(new BitwiseAnd(sum, Expressions.literalOf((1L << LOW_BITS) - 1)), low),
                new Add(
                        highBefore,
                        orElse(new ShiftRight(sum, Expressions.literalOf(LOW_BITS)), Expressions.literalOf(0L)),
                        EvalMode.LEGACY())));
    }

    private static Expression orElse(Expression first, Expression second) {
        return new Coalesce(Scala.seq(List.of(first, second)));
    }

    @Override
    public Expression evaluateExpression() {
        Expression total = new StaticInvoke(
                WideSum.class,
                type,
                "total",
                Scala.seq(List.of(low, high, Expressions.literalOf(type.scale()))),
                Scala.emptySeq(),
                true,
                true,
                true);
        return new CheckOverflow(total, type, nullOnOverflow);
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seqOf(value);
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public String prettyName() {
        return "wide_sum";
    }

    @Override
    public scala.collection.Iterator<Object> flatArguments() {
        return Scala.scalaIterator(List.<Object>of(value).iterator());
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return legacyWithNewChildren(children);
    }

    @Override
    public int productArity() {
        return 3;
    }

    @Override
    public Object productElement(int index) {
        return List.of(value, type, nullOnOverflow).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof WideSum;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WideSum sum
                && value.equals(sum.value)
                && type.equals(sum.type)
                && nullOnOverflow == sum.nullOnOverflow;
    }

    @Override
    public int hashCode() {
        return Objects.hash(value, type);
    }
}
