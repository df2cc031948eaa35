package io.carbide.engine.large;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Keeps Spark from gathering the constants of a long sum or product, whose cost grows with the cube of its length.
 *
 * <pre>
 * 1 + a + 2            becomes   a + 3
 * 1 + a + ... + z + 2  stays, with a hundred terms between
 * </pre>
 *
 * The statement is then computed as it was written.
 */
public record LeaveLongSumsAsWritten(Rule<LogicalPlan> gatherConstants) implements UnaryOperator<LogicalPlan> {
    private static final int MAX_TERMS = 100;

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        boolean hasLongSum = plan.containsPattern(TreePattern.BINARY_ARITHMETIC())
                && Plans.expressions(plan).stream().anyMatch(sum -> countTerms(sum, MAX_TERMS) > MAX_TERMS);
        return hasLongSum ? plan : gatherConstants.apply(plan);
    }

    /** Stops counting soon after the limit. */
    private static int countTerms(Expression sum, int limit) {
        if (limit <= 0 || !(sum instanceof Add || sum instanceof Multiply)) {
            return 1;
        }
        int terms = 0;
        for (Expression part : Scala.list(sum.children())) {
            terms += countTerms(part, limit - terms - 1);
        }
        return terms;
    }
}
