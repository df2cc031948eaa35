package io.carbide.engine.released;

import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Rewrites the calls of a resolved plan whose answers have changed since Spark 3.1 with no flag to undo it. */
public final class KeepAnswers implements UnaryOperator<LogicalPlan> {
    private static final List<UnaryOperator<Expression>> REWRITES = List.of(
            ReadTimesAsReleased::rewrite,
            SplitAsReleased::rewrite,
            DecodeBase64AsReleased::rewrite,
            HashAsReleased::rewrite,
            NameTypesAsReleased::rewrite);

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(
                Scala.rewrite(node -> node.transformExpressionsUp(Scala.rewrite(KeepAnswers::rewrite))));
    }

    private static Expression rewrite(Expression call) {
        Expression rewritten = call;
        if (call.resolved()) {
            for (UnaryOperator<Expression> rewrite : REWRITES) {
                rewritten = rewrite.apply(rewritten);
            }
        }
        return rewritten;
    }
}
