package io.carbide.router.cache;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.TimeTexts;
import io.carbide.store.scan.TableScan;
import org.apache.spark.sql.catalyst.expressions.AesEncrypt;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.CurrentUser;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.ScriptTransformation;

/** Tells whether a query gives the same rows for as long as Carbide's tables stay as they are. In doubt it does not. */
public final class Repeatable {
    private Repeatable() {}

    public static boolean is(LogicalPlan analyzed) {
        return Plans.findWithSubqueries(analyzed, LogicalPlan.class).stream().allMatch(Repeatable::isSteady)
                && Plans.expressions(analyzed).stream().allMatch(Repeatable::isSteady);
    }

    /** Rows held in the plan are not: they come from a {@code system} table, or from VALUES that may have read the clock. */
    private static boolean isSteady(LogicalPlan node) {
        return node instanceof LeafNode
                ? node instanceof TableScan
                        || node instanceof OneRowRelation
                        || node instanceof Range
                        || node instanceof CTERelationRef
                : !(node instanceof Sample || node instanceof ScriptTransformation);
    }

    private static boolean isSteady(Expression expression) {
        return expression.deterministic()
                && !(Plans.readsClock(expression)
                        || expression instanceof CurrentUser
                        || expression instanceof AesEncrypt
                        || expression instanceof UserDefinedExpression
                        || expression instanceof CallMethodViaReflection)
                && (!TimeTexts.areReadBy(expression)
                        || (expression.children().head() instanceof Literal text
                                && TimeTexts.isFixed(String.valueOf(text.value()), expression.dataType())));
    }
}
