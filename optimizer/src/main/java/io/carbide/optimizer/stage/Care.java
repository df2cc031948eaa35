package io.carbide.optimizer.stage;

import io.carbide.engine.interop.Scala;
import io.carbide.optimizer.aggregate.WideSum;
import io.carbide.store.rollup.Harmless;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.types.NumericType;

/**
 * What may become of the rows that a join is going to drop. An expression on their way to it must not meet a row that the
 * query does not have: it might divide by a count that is too low, or name a hidden row in its error.
 */
enum Care {
    /** Nothing on the way can fail. */
    NONE,
    /** Rows may be missing. None may appear for want of its partner, as in an outer or anti join. */
    NO_NEW_ROWS,
    /** Nor may a group or a window lose only some of its rows. */
    WHOLE_GROUPS;

    /** None of these fails unless a child does. */
    private static final List<Class<?>> STRUCTURE = List.of(
            SortOrder.class,
            Partitioning.class,
            AggregateExpression.class,
            Count.class,
            Min.class,
            Max.class,
            UnscaledValue.class,
            WindowExpression.class,
            WindowSpecDefinition.class,
            SpecialFrameBoundary.class,
            RankLike.class,
            RowNumber.class);

    static Care under(List<Expression> expressions) {
        return expressions.stream().anyMatch(Care::mayFail) ? NO_NEW_ROWS : NONE;
    }

    /** For the operator's inputs. */
    Care below(SparkPlan operator) {
        Care own = this == NONE ? under(Scala.list(operator.expressions())) : this;
        boolean groups = operator instanceof BaseAggregateExec
                || operator instanceof WindowExec
                || operator instanceof WindowGroupLimitExec;
        return own != NONE && groups ? WHOLE_GROUPS : own;
    }

    private static boolean mayFail(Expression expression) {
        boolean isSafe = Harmless.isHarmlessNode(expression)
                || STRUCTURE.stream().anyMatch(kind -> kind.isInstance(expression))
                || (expression instanceof SpecifiedWindowFrame frame && !frame.isValueBound())
                || (expression instanceof WideSum wide && wide.nullOnOverflow())
                || (expression instanceof Sum sum
                        && sum.evalMode() == EvalMode.LEGACY()
                        && sum.dataType() instanceof NumericType);
        return !isSafe || expression.children().exists(Care::mayFail);
    }
}
