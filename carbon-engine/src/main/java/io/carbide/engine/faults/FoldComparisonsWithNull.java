package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;

/**
 * Folds the comparison that Spark makes of a correlated {@code NULL IN (SELECT k ...)} after its own folding has ended.
 * The estimates of the cost-based optimizer fail on it.
 *
 * <pre>
 * before:  NULL = k
 * after:   NULL
 * </pre>
 */
public final class FoldComparisonsWithNull implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Trees.rewriteExpressions(
                plan,
                TreePattern.NULL_LITERAL(),
                part -> part instanceof EqualTo equal && (isNull(equal.left()) || isNull(equal.right()))
                        ? Expressions.literal(null, DataTypes.BooleanType)
                        : part);
    }

    private static boolean isNull(Expression side) {
        return side instanceof Literal literal && literal.value() == null;
    }
}
