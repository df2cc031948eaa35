package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedHint;

/**
 * Turns a timestamp with time zone that is about to be stored into the TIMESTAMP of the same instant.
 *
 * <pre>
 * before:  the hint PRESTO_STORED on  SELECT id, now()
 * after:   SELECT id, instant(now())
 * </pre>
 *
 * Every other column passes untouched.
 */
public final class ConvertForStorage implements UnaryOperator<LogicalPlan> {
    public static final String HINT = "PRESTO_STORED";

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(
                node -> node instanceof UnresolvedHint hint && hint.name().equals(HINT) && hint.childrenResolved()
                        ? convert(hint.child())
                        : node));
    }

    private static LogicalPlan convert(LogicalPlan query) {
        return Plans.project(
                Plans.output(query).stream()
                        .map(column -> {
                            Expression stored = Functions.resolve(Flavor.PRESTO, "stored", List.of(column));
                            return stored == column
                                    ? column
                                    : (NamedExpression) Expressions.alias(stored, column.name());
                        })
                        .toList(),
                query);
    }
}
