package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.DecimalLiteral;
import org.apache.spark.sql.catalyst.expressions.Equality;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.UnknownRuleId$;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.IntegralType;

/**
 * Hides a literal beyond BIGINT from the analyzer, which would decide its comparison with an integer even if that is NULL.
 *
 * <pre>
 * before:  i &lt; 9223372036854775808, which Spark takes for true
 * after:   i &lt; bound(9223372036854775808)
 * </pre>
 *
 * The two are then compared as decimals. That is exact, since the literal has as many whole digits as any BIGINT.
 */
public final class KeepUnknownOfHugeBounds implements UnaryOperator<LogicalPlan> {
    private record Bound() implements Apply.Body {
        @Override
        public Object apply(Object value) {
            return value;
        }

        @Override
        public boolean isPartOfItsCaller() {
            return true;
        }
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveExpressionsWithPruning(
                tree -> tree.containsPattern(TreePattern.BINARY_COMPARISON()),
                UnknownRuleId$.MODULE$,
                Scala.rewrite(part -> mayOrderIntegers(part)
                        ? Trees.mapChildren(
                                part,
                                side -> isHuge(side) ? new Apply("bound", side, side.dataType(), new Bound()) : side)
                        : part));
    }

    /** Spark may find the type of a side and decide the comparison in one pass. */
    private static boolean mayOrderIntegers(Expression part) {
        return part instanceof BinaryComparison comparison
                && Equality.unapply(comparison).isEmpty()
                && part.children().exists(side -> !side.resolved() || side.dataType() instanceof IntegralType);
    }

    private static boolean isHuge(Expression side) {
        return side instanceof Literal literal
                && literal.value() instanceof Decimal number
                && (DecimalLiteral.largerThanLargestLong(number) || DecimalLiteral.smallerThanSmallestLong(number));
    }
}
