package io.carbide.engine.faults;

import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampType;
import scala.Enumeration;

/**
 * Stops Spark from merging two nested operations whose merger has another value.
 *
 * <pre>
 * before:  CAST(CAST(i AS FLOAT) AS DOUBLE), which Spark takes for CAST(i AS DOUBLE)
 * after:   CAST(knownnullable(CAST(i AS FLOAT)) AS DOUBLE)
 * </pre>
 *
 * The added function returns its argument, and no rule looks through it.
 */
public final class KeepOperationsApart implements UnaryOperator<LogicalPlan> {
    /** The rounding of the inner cast would be lost. */
    public static final KeepOperationsApart CASTS = new KeepOperationsApart(
            TreePattern.CAST(),
            (outer, inner) -> outer instanceof Cast
                    && outer.dataType().equals(DataTypes.DoubleType)
                    && inner instanceof Cast cast
                    && cast.dataType().equals(DataTypes.FloatType)
                    && rounds(cast));

    /** In {@code try_add(a, 1) + 2}, the NULL of an overflow would be lost, or appear in {@code (a + 1) + 2} beside it. */
    public static final KeepOperationsApart ARITHMETIC = new KeepOperationsApart(
            TreePattern.BINARY_ARITHMETIC(),
            (outer, inner) -> (outer instanceof Add || outer instanceof Multiply)
                    && outer.getClass() == inner.getClass()
                    && (isTry(outer) || isTry(inner)));

    /** The text of two joined arrays would become the joined texts of the arrays. */
    public static final KeepOperationsApart CONCATS = new KeepOperationsApart(
            TreePattern.CONCAT(),
            (outer, inner) ->
                    outer instanceof Cast && inner instanceof Concat && inner.dataType() instanceof ArrayType);

    private final Enumeration.Value pattern;
    private final BiPredicate<Expression, Expression> mustStayApart;

    private KeepOperationsApart(Enumeration.Value pattern, BiPredicate<Expression, Expression> mustStayApart) {
        this.pattern = pattern;
        this.mustStayApart = mustStayApart;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Trees.rewriteExpressions(
                plan,
                pattern,
                outer -> outer.children().exists(inner -> mustStayApart.test(outer, inner))
                        ? Trees.mapChildren(
                                outer, inner -> mustStayApart.test(outer, inner) ? new KnownNullable(inner) : inner)
                        : outer);
    }

    /** Whether a cast is one of those that Spark counts as exact although they round. */
    static boolean rounds(Cast cast) {
        DataType from = cast.child().dataType();
        DataType to = cast.dataType();
        return (from instanceof IntegerType && to instanceof FloatType)
                || (from instanceof LongType && (to instanceof FloatType || to instanceof DoubleType))
                || (from instanceof TimestampType && to instanceof LongType);
    }

    private static boolean isTry(Expression operation) {
        return ((BinaryArithmetic) operation).evalMode().equals(EvalMode.TRY());
    }
}
