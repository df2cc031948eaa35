package io.carbide.partition.scheme;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The width of the partitions that are created as rows arrive. They lie on a fixed grid, so a stray value creates one
 * partition and none in between.
 *
 * @param text as the user typed it
 * @param count how many units; for {@link Unit#KEYS} a number's unscaled step or, for timestamps, milliseconds
 */
public record Interval(String text, Unit unit, long count) implements Serializable {
    private static final Pattern CALENDAR = Pattern.compile("(?:([1-9]\\d{0,3})\\s+)?(hour|day|week|month|year)s?");
    /** The grid of days starts on a Monday, so that weeks do. */
    private static final long FIRST_MONDAY = 4;

    public enum Unit {
        KEYS,
        DAYS,
        MONTHS
    }

    public static Interval parse(String text, Column column) {
        return parse(text, column, Level.FIRST);
    }

    public static Interval parse(String text, Column column, Level level) {
        DataType type = column.type();
        Matcher calendar = CALENDAR.matcher(text.strip().toLowerCase(Locale.ROOT));
        if ((type instanceof TimestampType
                        || (type instanceof DateType
                                && !text.toLowerCase(Locale.ROOT).contains("hour")))
                && calendar.matches()) {
            long count = calendar.group(1) == null ? 1 : Long.parseLong(calendar.group(1));
            return switch (calendar.group(2)) {
                case "hour" ->
                    new Interval(text, Unit.KEYS, Duration.ofHours(count).toMillis());
                case "day" -> new Interval(text, Unit.DAYS, count);
                case "week" -> new Interval(text, Unit.DAYS, 7 * count);
                case "month" -> new Interval(text, Unit.MONTHS, count);
                default -> new Interval(text, Unit.MONTHS, 12 * count);
            };
        }
        if ((Domain.isIntegral(type) || type instanceof DecimalType)
                && text.strip().matches("[\\d.]+")
                && Bound.parse(text.strip(), column, ZoneOffset.UTC).key(column.domain()) instanceof Key.Whole step
                && step.value() > 0) {
            return new Interval(text, Unit.KEYS, step.value());
        }
        throw ErrorCode.INVALID_PARTITION.error(
                "Invalid %s '%s' for column %s, which is %s. A TIMESTAMP takes hours, days, weeks, months or years, "
                        + "such as '1 day'; a DATE any of those but hours; an integer or a DECIMAL of up to 18 digits a step above 0",
                level.property("PARTITION_INTERVAL"), text, column.name(), type.sql());
    }

    /** The cell of the grid that holds a key. It is open where it reaches past the column's values. */
    ValueSet.Range cellOf(long key, Domain domain, ZoneId zone) {
        long low;
        long high;
        boolean overflows = false;
        if (unit == Unit.KEYS) {
            long step = count * domain.keysPerMilli();
            long offset = Math.floorMod(key, step);
            low = LongMath.saturatedSubtract(key, offset);
            high = LongMath.saturatedAdd(key, step - offset);
            overflows = key > Long.MAX_VALUE - (step - offset);
        } else {
            LocalDate start = startOf(
                    domain.type() instanceof DateType
                            ? LocalDate.ofEpochDay(key)
                            : LocalDate.ofInstant(Instant.ofEpochMilli(domain.millisOf(new Key.Whole(key))), zone));
            // Clocks that go back across midnight show the day before for a while.
            start = key < keyOf(after(start), domain, zone) ? start : after(start);
            low = keyOf(start, domain, zone);
            high = keyOf(after(start), domain, zone);
        }
        Key from = new Key.Whole(low);
        Key to = new Key.Whole(high);
        boolean isLast = to.compareTo(requireNonNull(domain.last())) > 0 || overflows;
        return new ValueSet.Range(from.compareTo(domain.first()) <= 0 ? null : from, isLast ? null : to);
    }

    private LocalDate startOf(LocalDate day) {
        return unit == Unit.DAYS
                ? day.minusDays(Math.floorMod(day.toEpochDay() - FIRST_MONDAY, count))
                : day.withDayOfMonth(1).minusMonths(Math.floorMod(day.getLong(ChronoField.PROLEPTIC_MONTH), count));
    }

    private LocalDate after(LocalDate start) {
        return unit == Unit.DAYS ? start.plusDays(count) : start.plusMonths(count);
    }

    private static long keyOf(LocalDate day, Domain domain, ZoneId zone) {
        return domain.type() instanceof DateType
                ? day.toEpochDay()
                : day.atStartOfDay(zone).toInstant().toEpochMilli() * domain.keysPerMilli();
    }
}
