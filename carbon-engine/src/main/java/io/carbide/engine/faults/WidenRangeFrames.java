package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Apply;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;

/**
 * Computes the ends of a window's RANGE frame as BIGINT. Spark adds the distance in the type of the sort key, and
 * overflows near that type's ends.
 *
 * <pre>
 * before:  ORDER BY tiny RANGE 100 PRECEDING
 * after:   ORDER BY CAST(tiny AS BIGINT) RANGE 100L PRECEDING
 * </pre>
 *
 * A key for which even that would overflow fails the statement, since DECIMAL keys would slow down all the others.
 */
public final class WidenRangeFrames implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return Trees.rewriteNodes(
                plan,
                TreePattern.WINDOW(),
                node -> node instanceof Window window
                                && window.orderSpec().size() == 1
                                && window.orderSpec().head().dataType() instanceof IntegralType
                        ? widen(window)
                        : node);
    }

    private static LogicalPlan widen(Window window) {
        SortOrder order = window.orderSpec().head();
        List<Long> distances = Trees.expressionsOf(window, SpecifiedWindowFrame.class)
                .filter(WidenRangeFrames::isRange)
                .flatMap(frame -> Stream.of(frame.lower(), frame.upper()))
                .filter(end -> !(end instanceof SpecialFrameBoundary))
                .map(end -> order.isAscending() ? distanceOf(end) : -distanceOf(end))
                .toList();
        if (distances.isEmpty()) {
            return window;
        }
        SortOrder wide = new SortOrder(
                checked(order.child(), distances), order.direction(), order.nullOrdering(), Scala.emptySeq());
        return window.transformExpressionsUp(Scala.rewrite(part -> {
            if (part instanceof SpecifiedWindowFrame frame && isRange(frame)) {
                return Trees.mapChildren(
                        part,
                        end -> end instanceof SpecialFrameBoundary ? end : Expressions.literalOf(distanceOf(end)));
            }
            return part instanceof SortOrder ? wide : part;
        }));
    }

    private static boolean isRange(SpecifiedWindowFrame frame) {
        return frame.frameType() == RangeFrame$.MODULE$;
    }

    /** Spark has cast the distance to the key's type, which may be too narrow for it. */
    private static long distanceOf(Expression end) {
        Expression written =
                end instanceof Cast cast && cast.child().dataType() instanceof IntegralType ? cast.child() : end;
        return ((Number) written.eval(null)).longValue();
    }

    private static Expression checked(Expression key, List<Long> distances) {
        Expression wide = new Cast(key, DataTypes.LongType, Option.empty());
        Expression overflows = new Or(
                new GreaterThan(wide, Expressions.literalOf(Long.MAX_VALUE - Math.max(0, Collections.max(distances)))),
                new LessThan(wide, Expressions.literalOf(Long.MIN_VALUE - Math.min(0, Collections.min(distances)))));
        Expression failure = Apply.failure(
                DataTypes.LongType,
                ErrorCode.NOT_SUPPORTED,
                "The RANGE frame of the value %s ends beyond BIGINT. Order the window by CAST(... AS DECIMAL(20))",
                wide);
        return new If(overflows, failure, wide);
    }
}
