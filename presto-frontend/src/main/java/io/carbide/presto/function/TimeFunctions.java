package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalUnit;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.joda.time.chrono.ISOChronology;

/** The parts of dates, times and intervals, and calendar arithmetic, for the {@link Library}. */
final class TimeFunctions {
    private static final Map<String, TemporalUnit> UNITS = Map.of(
            "millisecond", ChronoUnit.MILLIS,
            "second", ChronoUnit.SECONDS,
            "minute", ChronoUnit.MINUTES,
            "hour", ChronoUnit.HOURS,
            "day", ChronoUnit.DAYS,
            "week", ChronoUnit.WEEKS,
            "month", ChronoUnit.MONTHS,
            "quarter", IsoFields.QUARTER_YEARS,
            "year", ChronoUnit.YEARS);

    private TimeFunctions() {}

    static long year(Temporal time) {
        return time.get(ChronoField.YEAR);
    }

    static long quarter(Temporal time) {
        return time.get(IsoFields.QUARTER_OF_YEAR);
    }

    static long month(Temporal time) {
        return time.get(ChronoField.MONTH_OF_YEAR);
    }

    static long week(Temporal time) {
        return time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
    }

    static long yearOfWeek(Temporal time) {
        return time.get(IsoFields.WEEK_BASED_YEAR);
    }

    static long day(Temporal time) {
        return time.get(ChronoField.DAY_OF_MONTH);
    }

    static long dayOfWeek(Temporal time) {
        return time.get(ChronoField.DAY_OF_WEEK);
    }

    static long dayOfYear(Temporal time) {
        return time.get(ChronoField.DAY_OF_YEAR);
    }

    static long hour(Dialect dialect, Temporal time) {
        return dialect.zoned(time).getHour();
    }

    static long minute(Dialect dialect, Temporal time) {
        return dialect.zoned(time).getMinute();
    }

    static long second(Dialect dialect, Temporal time) {
        return dialect.zoned(time).getSecond();
    }

    static long millisecond(Dialect dialect, Temporal time) {
        return dialect.zoned(time).get(ChronoField.MILLI_OF_SECOND);
    }

    static long hour(LocalTime time) {
        return time.getHour();
    }

    static long minute(LocalTime time) {
        return time.getMinute();
    }

    static long second(LocalTime time) {
        return time.getSecond();
    }

    static long millisecond(LocalTime time) {
        return time.get(ChronoField.MILLI_OF_SECOND);
    }

    static long timezoneHour(ZonedDateTime time) {
        return time.getOffset().getTotalSeconds() / 3600;
    }

    static long timezoneMinute(ZonedDateTime time) {
        return time.getOffset().getTotalSeconds() / 60 % 60;
    }

    static long year(Period length) {
        return length.toTotalMonths() / 12;
    }

    static long month(Period length) {
        return length.toTotalMonths() % 12;
    }

    static long day(Duration length) {
        return length.toMillis() / 86_400_000;
    }

    static long hour(Duration length) {
        return length.toMillis() / 3_600_000 % 24;
    }

    static long minute(Duration length) {
        return length.toMillis() / 60_000 % 60;
    }

    static long second(Duration length) {
        return length.toMillis() / 1000 % 60;
    }

    static long toMilliseconds(Duration length) {
        return length.toMillis();
    }

    static LocalDate lastDayOfMonth(Temporal time) {
        return LocalDate.from(time).with(TemporalAdjusters.lastDayOfMonth());
    }

    static Temporal dateTrunc(Dialect dialect, String unitName, Temporal time) {
        TemporalUnit unit = unit(unitName, time);
        if (unit.isTimeBased()) {
            return dialect.zoned(time).truncatedTo(unit);
        }
        LocalDate date = LocalDate.from(time);
        LocalDate first =
                switch (unitName.toLowerCase(Locale.ROOT)) {
                    case "week" -> date.with(DayOfWeek.MONDAY);
                    case "month" -> date.withDayOfMonth(1);
                    case "quarter" -> date.with(IsoFields.DAY_OF_QUARTER, 1);
                    case "year" -> date.withDayOfYear(1);
                    default -> date;
                };
        return time instanceof ZonedDateTime zoned ? first.atStartOfDay(zoned.getZone()) : first;
    }

    static LocalTime dateTrunc(String unit, LocalTime time) {
        return time.truncatedTo(unit(unit, time));
    }

    static LocalTime dateAdd(String unit, long amount, LocalTime time) {
        return time.plus(amount, unit(unit, time));
    }

    static long dateDiff(String unit, LocalTime from, LocalTime to) {
        return from.until(to, unit(unit, from));
    }

    static Temporal dateAdd(String unit, long amount, Temporal time) {
        return time.plus(amount, unit(unit, time));
    }

    /** Whole units. Months are Joda's, as in Presto: from 31 January to 28 February is one, and java.time says none. */
    static long dateDiff(Dialect dialect, String unitName, Temporal from, Temporal to) {
        TemporalUnit unit = unit(unitName, from);
        if (unit.getDuration().compareTo(ChronoUnit.MONTHS.getDuration()) < 0) {
            return from.until(to, unit);
        }
        ZonedDateTime start = dialect.zoned(from);
        ZonedDateTime end = dialect.zoned(to).withZoneSameInstant(start.getZone());
        ISOChronology calendar = ISOChronology.getInstanceUTC();
        long count = (unit == ChronoUnit.YEARS ? calendar.years() : calendar.months())
                .getDifferenceAsLong(clockMillis(end), clockMillis(start));
        return unit == IsoFields.QUARTER_YEARS ? count / 3 : count;
    }

    private static long clockMillis(ZonedDateTime time) {
        return time.toLocalDateTime().toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    private static TemporalUnit unit(String name, Temporal time) {
        TemporalUnit unit = UNITS.get(name.toLowerCase(Locale.ROOT));
        if (unit == null || !time.isSupported(unit)) {
            String type = time instanceof LocalDate ? "date" : time instanceof LocalTime ? "time" : "timestamp";
            throw new IllegalArgumentException("'" + name + "' is not a unit of a " + type);
        }
        return unit;
    }

    static ZonedDateTime fromUnixtime(Dialect dialect, double seconds) {
        checkArgument(Math.abs(seconds) < 0x1p41, "%s is out of range", seconds);
        return Instant.ofEpochMilli(Math.round(seconds * 1000)).atZone(dialect.zone());
    }

    static ZonedDateTime fromUnixtime(Dialect dialect, double seconds, String zone) {
        return atTimezone(fromUnixtime(dialect, seconds), zone);
    }

    static ZonedDateTime fromUnixtime(Dialect dialect, double seconds, long hours, long minutes) {
        return atTimezone(
                fromUnixtime(dialect, seconds), Duration.ofHours(hours).plusMinutes(minutes));
    }

    static double toUnixtime(Dialect dialect, Temporal time) {
        Instant instant = dialect.zoned(time).toInstant();
        return dialect.micros() ? DateTimeUtils.instantToMicros(instant) / 1e6 : instant.toEpochMilli() / 1000.0;
    }

    static ZonedDateTime atTimezone(ZonedDateTime time, String zone) {
        return time.withZoneSameInstant(ZoneId.of(zone));
    }

    static ZonedDateTime atTimezone(ZonedDateTime time, Duration offset) {
        return time.withZoneSameInstant(TimeText.zoneAt(offset));
    }

    static ZonedDateTime withTimezone(Dialect dialect, Temporal time, String zone) {
        return dialect.zoned(time).withZoneSameLocal(ZoneId.of(zone));
    }
}
