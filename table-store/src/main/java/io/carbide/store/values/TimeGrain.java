package io.carbide.store.values;

import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetDateField;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A function of a date or time column that has one value throughout each hour, day or other period.
 *
 * <pre>
 * date_trunc('hour', ts)   gives the start of each HOUR
 * month(to_date(ts))       stays the same through each MONTH
 * </pre>
 *
 * @param zone whose clocks divide the periods
 * @param givesStart whether its value is the start of the period
 */
public record TimeGrain(BoundReference column, Period period, ZoneId zone, boolean givesStart) {
    /** From the shortest to the longest. The names are stored in history. */
    public enum Period {
        SECOND(1),
        MINUTE(60),
        HOUR(3600),
        DAY(86_400),
        WEEK(7 * 86_400),
        MONTH(30 * 86_400),
        QUARTER(91 * 86_400),
        YEAR(365 * 86_400);

        private final int seconds;

        Period(int seconds) {
            this.seconds = seconds;
        }

        /** For months and years, about that many. */
        public long millis() {
            return 1000L * seconds;
        }

        public boolean liesWithin(Period longer) {
            return this == longer || (compareTo(longer) < 0 && this != WEEK);
        }
    }

    /** Another dialect's function that may write its first argument, a date or time, as text. */
    public interface Formatting {
        /** Present if it does, with a constant pattern: one of Spark's that shows the same parts of the time. */
        Optional<String> sparkPattern();

        ZoneId zone();
    }

    private static final Map<Integer, Period> LEVELS = Arrays.stream(Period.values())
            .collect(Collectors.toMap(
                    period -> DateTimeUtils.parseTruncLevel(UTF8String.fromString(period.name())), period -> period));

    private static final Map<Period, CharMatcher> FORMAT_LETTERS = Map.of(
            Period.SECOND, CharMatcher.is('s'),
            Period.MINUTE, CharMatcher.is('m'),
            Period.HOUR, CharMatcher.anyOf("HhKka"),
            Period.DAY, CharMatcher.anyOf("dDE"),
            Period.MONTH, CharMatcher.anyOf("ML"),
            Period.QUARTER, CharMatcher.anyOf("Qq"),
            Period.YEAR, CharMatcher.is('y'));

    private static final Pattern KNOWN_FORMAT = Pattern.compile("(?:[smHhKkadDEMLQqy/ :._,-]|'T'){1,40}");

    private static final Duration MARGIN = Duration.ofDays(2);

    /** Empty unless the expression is such a function of a bound column. */
    public static Optional<TimeGrain> of(Expression function) {
        if (function instanceof TruncTimestamp truncate) {
            return levelOf(truncate.format()).flatMap(period -> over(truncate.timestamp(), period, function, true));
        }
        if (function instanceof TruncDate truncate) {
            return levelOf(truncate.format())
                    .filter(period -> period.compareTo(Period.DAY) > 0)
                    .flatMap(period -> over(truncate.date(), period, function, true));
        }
        if (function instanceof Cast cast
                && cast.dataType() instanceof DateType
                && cast.child().dataType() instanceof TimestampType) {
            return over(cast.child(), Period.DAY, function, true);
        }
        return partOf(function).flatMap(period -> over(function.children().head(), period, function, false));
    }

    private static Optional<Period> levelOf(Expression unit) {
        return unit instanceof Literal literal && literal.value() instanceof UTF8String name
                ? Optional.ofNullable(LEVELS.get(DateTimeUtils.parseTruncLevel(name)))
                : Optional.empty();
    }

    private static Optional<Period> partOf(Expression function) {
        if (function instanceof org.apache.spark.sql.catalyst.expressions.Year) {
            return Optional.of(Period.YEAR);
        }
        if (function instanceof Quarter) {
            return Optional.of(Period.QUARTER);
        }
        if (function instanceof org.apache.spark.sql.catalyst.expressions.Month) {
            return Optional.of(Period.MONTH);
        }
        if (function instanceof GetDateField) {
            return Optional.of(Period.DAY);
        }
        if (function instanceof Hour || function instanceof Minute) {
            return Optional.of(function instanceof Hour ? Period.HOUR : Period.MINUTE);
        }
        if (function instanceof DateFormatClass format
                && format.right() instanceof Literal literal
                && literal.value() instanceof UTF8String pattern) {
            return shortestIn(pattern.toString());
        }
        return function instanceof Formatting other
                ? other.sparkPattern().flatMap(TimeGrain::shortestIn)
                : Optional.empty();
    }

    private static Optional<Period> shortestIn(String pattern) {
        return Arrays.stream(Period.values())
                .filter(period ->
                        FORMAT_LETTERS.getOrDefault(period, CharMatcher.none()).matchesAnyOf(pattern))
                .findFirst()
                .filter(period -> KNOWN_FORMAT.matcher(pattern).matches());
    }

    /** Spark converts the column first if the function takes the other of the two types. */
    private static Optional<TimeGrain> over(
            Expression argument, Period period, Expression function, boolean givesStart) {
        Expression input = argument instanceof Cast cast ? cast.child() : argument;
        if (!(input instanceof BoundReference column) || !isTime(input) || !isTime(argument)) {
            return Optional.empty();
        }
        List<ZoneId> zones = Stream.of(function, argument)
                .flatMap(TimeGrain::zoneOf)
                .map(ZoneId::normalized)
                .distinct()
                .toList();
        return zones.size() > 1
                ? Optional.empty()
                : Optional.of(
                        new TimeGrain(column, period, zones.isEmpty() ? ZoneOffset.UTC : zones.get(0), givesStart));
    }

    private static Stream<ZoneId> zoneOf(Expression function) {
        if (function instanceof Formatting other) {
            return Stream.of(other.zone());
        }
        return function instanceof TimeZoneAwareExpression local ? Stream.of(local.zoneId()) : Stream.empty();
    }

    private static boolean isTime(Expression value) {
        return value.dataType() instanceof DateType || value.dataType() instanceof TimestampType;
    }

    /** Whether another function gives for this one's value what it gives for the column, as far as clocks do not interfere. */
    public boolean refines(TimeGrain other) {
        return givesStart && column.equals(other.column) && period.liesWithin(other.period);
    }

    /** Whether neither zone ever changes its clocks. */
    public boolean isSteadyBeside(TimeGrain other) {
        return zone.getRules().isFixedOffset() && other.zone.getRules().isFixedOffset();
    }

    /**
     * Whether {@link #refines} holds for the column's values between two times in milliseconds: the zones begin this one's periods
     * together, and no change of the clocks cuts a period or moves a midnight.
     */
    public boolean keepsStepWith(TimeGrain other, long min, long max) {
        boolean isDate = column.dataType() instanceof DateType;
        Instant first = Instant.ofEpochMilli(min).minus(MARGIN).minusMillis(period.millis());
        Instant last = Instant.ofEpochMilli(max).plus(MARGIN);
        Predicate<Instant> agree = time -> isDate || beginTogether(other.zone, time);
        for (ZoneId each : List.of(zone, other.zone)) {
            ZoneRules rules = each.getRules();
            for (ZoneOffsetTransition change = rules.nextTransition(first);
                    change != null && change.getInstant().isBefore(last);
                    change = rules.nextTransition(change.getInstant())) {
                if (!isHarmless(change) || !agree.test(change.getInstant())) {
                    return false;
                }
            }
        }
        return agree.test(first);
    }

    private boolean beginTogether(ZoneId other, Instant time) {
        int apart = zone.getRules().getOffset(time).getTotalSeconds()
                - other.getRules().getOffset(time).getTotalSeconds();
        return period.compareTo(Period.DAY) < 0 ? apart % period.seconds == 0 : apart == 0;
    }

    private boolean isHarmless(ZoneOffsetTransition change) {
        int step = Math.min(period.seconds, Period.HOUR.seconds);
        return change.getDateTimeBefore()
                        .toLocalDate()
                        .equals(change.getDateTimeAfter().toLocalDate())
                && Stream.of(change.getDateTimeBefore(), change.getDateTimeAfter())
                        .mapToInt(time -> time.toLocalTime().toSecondOfDay())
                        .allMatch(second -> second > 0 && second % step == 0);
    }

    /** The function has one value throughout each multiple of this many of the column's keys. */
    public long keysPerValue(Domain domain) {
        if (!(column.dataType() instanceof TimestampType) || !zone.getRules().isFixedOffset()) {
            return 1;
        }
        long offset = zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds();
        return 1000
                * domain.keysPerMilli()
                * LongMath.gcd(Math.abs(offset), Math.min(period.seconds, Period.DAY.seconds));
    }
}
