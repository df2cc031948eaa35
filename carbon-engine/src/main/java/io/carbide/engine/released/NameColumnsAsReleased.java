package io.carbide.engine.released;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.released.Moment.Step;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Function1;
import scala.Option;

/**
 * Gives a column without an alias the {@link GeneratedName name that Spark 3.1 gave it}.
 *
 * <pre>
 * SELECT floor(n)   is named   FLOOR(CAST(n AS DOUBLE)),   where Spark 3.5 has FLOOR(n)
 * </pre>
 *
 * Only the name changes. Clients, stored views and tables made by CREATE TABLE AS know columns by it.
 */
public final class NameColumnsAsReleased implements UnaryOperator<LogicalPlan> {
    private static final Option<Function1<Expression, String>> NAMING =
            Option.apply(column -> GeneratedName.of(column, Step.NAMES));

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!plan.containsPattern(TreePattern.UNRESOLVED_ALIAS())) {
            return plan;
        }
        return plan.resolveExpressions(Scala.rewrite(expression -> expression instanceof UnresolvedAlias column
                ? new UnresolvedAlias(column.child(), NAMING)
                : expression));
    }
}
