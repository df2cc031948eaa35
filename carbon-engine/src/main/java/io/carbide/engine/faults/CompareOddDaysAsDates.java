package io.carbide.engine.faults;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DateType;

/**
 * Runs Spark's rule that takes {@code to_date(ts) = d} for a range between two midnights, with the days hidden from it that
 * are no such range: the clocks go back across one of their midnights, or a TIMESTAMP may not hold them.
 *
 * <pre>
 * before:  to_date(ts) = DATE '2006-10-28', in St. John's, where 00:01 was followed by 23:01
 * after:   the same, where Spark would lose that second hour
 * </pre>
 */
public final class CompareOddDaysAsDates implements UnaryOperator<LogicalPlan> {
    private final Rule<LogicalPlan> spark;

    public CompareOddDaysAsDates(Rule<LogicalPlan> spark) {
        this.spark = spark;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        LogicalPlan hidden = Trees.rewriteExpressions(
                plan,
                TreePattern.CAST(),
                part -> part instanceof BinaryComparison
                        ? Trees.mapChildren(part, side -> isOddDay(side, part) ? new KnownNotNull(side) : side)
                        : part);
        if (hidden == plan) {
            return spark.apply(plan);
        }
        return Trees.rewriteExpressions(
                spark.apply(hidden),
                TreePattern.LITERAL(),
                part -> part instanceof KnownNotNull known && known.child() instanceof Literal day ? day : part);
    }

    private static boolean isOddDay(Expression side, Expression comparison) {
        return side instanceof Literal literal
                && literal.dataType() instanceof DateType
                && literal.value() instanceof Integer day
                && comparison
                        .children()
                        .exists(other -> other instanceof Cast cast
                                && cast.timeZoneId().isDefined()
                                && isOdd(LocalDate.ofEpochDay(day), cast.zoneId()));
    }

    private static boolean isOdd(LocalDate day, ZoneId zone) {
        return Math.abs(day.getYear()) > 9999
                || Stream.of(day, day.plusDays(1)).anyMatch(date -> goBackAcross(date.atStartOfDay(), zone));
    }

    private static boolean goBackAcross(LocalDateTime midnight, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().getTransition(midnight);
        return change != null && change.isOverlap() && change.getDateTimeAfter().isBefore(midnight);
    }
}
