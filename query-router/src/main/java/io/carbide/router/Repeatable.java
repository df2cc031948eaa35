package io.carbide.router;

import io.carbide.engine.Plans;
import io.carbide.store.scan.TableScan;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.AesEncrypt;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CsvToStructs;
import org.apache.spark.sql.catalyst.expressions.CurrentUser;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JsonToStructs;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ParseToDate;
import org.apache.spark.sql.catalyst.expressions.ParseToTimestamp;
import org.apache.spark.sql.catalyst.expressions.ToTimestamp;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.ScriptTransformation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Tells whether a query gives the same rows for as long as Carbide's tables stay as they are. In doubt it does not. */
final class Repeatable {
    /** Spark reads these as dates and times. */
    private static final Pattern CLOCK_WORD = Pattern.compile("(?i)\\b(now|today|tomorrow|yesterday)\\b");

    private Repeatable() {}

    static boolean is(LogicalPlan analyzed) {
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
                && !(readsTextAsTime(expression)
                        && mayNameTheClock(expression.children().head()));
    }

    private static boolean readsTextAsTime(Expression expression) {
        if (expression instanceof Cast cast) {
            return holds(cast.child().dataType(), StringType.class)
                    && (holds(cast.dataType(), DateType.class)
                            || holds(cast.dataType(), TimestampType.class)
                            || holds(cast.dataType(), TimestampNTZType.class));
        }
        return (expression instanceof ToTimestamp
                        || expression instanceof ParseToDate
                        || expression instanceof ParseToTimestamp
                        || expression instanceof JsonToStructs
                        || expression instanceof CsvToStructs)
                && holds(expression.children().head().dataType(), StringType.class);
    }

    private static boolean holds(DataType type, Class<? extends DataType> part) {
        return type.existsRecursively(part::isInstance);
    }

    private static boolean mayNameTheClock(Expression text) {
        return !(text instanceof Literal literal)
                || CLOCK_WORD.matcher(String.valueOf(literal.value())).find();
    }
}
