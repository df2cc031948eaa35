package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;

/**
 * Lets an INSERT leave out a CHAR or VARCHAR column of one of Spark's own tables. Spark fills it with a NULL of that
 * type, which no plan may hold, and then fails. The value stays NULL.
 *
 * <pre>
 * before:  Project [id, NULL::VARCHAR(5)]
 * after:   Project [id, NULL::STRING]
 * </pre>
 */
public final class FillCharColumnsWithStrings implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(
                Scala.rewrite(node -> node instanceof InsertIntoStatement insert && insert.query() instanceof Project
                        ? Trees.mapChildren(node, FillCharColumnsWithStrings::withStrings)
                        : node));
    }

    private static LogicalPlan withStrings(LogicalPlan rows) {
        return rows.transformExpressionsUp(Scala.rewrite(FillCharColumnsWithStrings::asString));
    }

    private static Expression asString(Expression value) {
        return value instanceof Literal literal && CharVarcharUtils.hasCharVarchar(literal.dataType())
                ? Expressions.literal(
                        literal.value(), CharVarcharUtils.replaceCharVarcharWithString(literal.dataType()))
                : value;
    }
}
