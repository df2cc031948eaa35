package io.carbide.presto.function;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Dates, times and intervals as Presto reads and writes them. */
public final class TimeText {
    private static final String DAY = "([+-]?\\d{4,7})-(\\d{1,2})-(\\d{1,2})";
    private static final String CLOCK = "(\\d{1,2}):(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d{1,12}))?)?";
    private static final Pattern DATE = Pattern.compile(DAY);
    private static final Pattern TIMESTAMP =
            Pattern.compile(DAY + "(?: " + CLOCK + ")?(?: *([+-]\\S+)| +([A-Za-z]\\S*))?");
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final List<DateTimeFormatter> FORMATS = withEachPrecision("uuuu-MM-dd HH:mm:ss");
    private static final List<DateTimeFormatter> TIME_FORMATS = withEachPrecision("HH:mm:ss");
    private static final Duration MAX_OFFSET = Duration.ofHours(14);

    private TimeText() {}

    private static List<DateTimeFormatter> withEachPrecision(String pattern) {
        return IntStream.rangeClosed(0, 9)
                .mapToObj(digits -> DateTimeFormatter.ofPattern(
                        pattern + (digits == 0 ? "" : "." + "S".repeat(digits)), Locale.ROOT))
                .toList();
    }

    public static LocalDate parseDate(String text) {
        return dateOf(match(DATE, text, "date"));
    }

    /** A {@link LocalDateTime}, or a {@link ZonedDateTime} if the text names a zone. */
    public static Temporal parseTimestamp(String text) {
        Matcher parts = match(TIMESTAMP, text, "timestamp");
        LocalDateTime time = dateOf(parts).atTime(clockOf(parts, 4));
        String zone = parts.group(8) == null ? parts.group(9) : parts.group(8);
        return zone == null ? time : time.atZone(ZoneId.of(zone));
    }

    static LocalTime parseTime(String text) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException("'" + text + "' is not a time");
        }
        return clockOf(parts, 1);
    }

    public static LocalTime timeOfDay(long micros) {
        return LocalTime.MIDNIGHT.plus(micros, ChronoUnit.MICROS);
    }

    private static LocalTime clockOf(Matcher parts, int first) {
        String fraction = Objects.toString(parts.group(first + 3), "") + "000000000";
        return LocalTime.of(
                number(parts, first),
                number(parts, first + 1),
                number(parts, first + 2),
                Integer.parseInt(fraction, 0, 9, 10));
    }

    private static Matcher match(Pattern pattern, String text, String type) {
        Matcher parts = pattern.matcher(text.strip());
        if (!parts.matches()) {
            throw new DateTimeException("'" + text + "' is not a " + type);
        }
        return parts;
    }

    private static LocalDate dateOf(Matcher parts) {
        return LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    /** With this many digits of the second, and the zone if the time has one. */
    public static String format(Temporal time, int digits) {
        String text = (time instanceof LocalTime ? TIME_FORMATS : FORMATS)
                        .get(Math.min(digits, 9))
                        .format(time)
                + "0".repeat(Math.max(0, digits - 9));
        return time instanceof ZonedDateTime zoned ? text + " " + zoneName(zoned.getZone()) : text;
    }

    static String zoneName(ZoneId zone) {
        return zone.normalized().equals(ZoneOffset.UTC)
                ? "UTC"
                : zone.normalized().getId();
    }

    static ZoneOffset zoneAt(Duration offset) {
        if (offset.abs().compareTo(MAX_OFFSET) > 0 || !offset.equals(offset.truncatedTo(ChronoUnit.MINUTES))) {
            throw new DateTimeException("a zone is whole minutes from UTC, and 14 hours at most");
        }
        return ZoneOffset.ofTotalSeconds((int) offset.toSeconds());
    }

    public static String dayToSecond(long millis) {
        Duration length = Duration.ofMillis(millis).abs();
        return String.format(
                Locale.ROOT,
                "%s%d %02d:%02d:%02d.%03d",
                millis < 0 ? "-" : "",
                length.toDays(),
                length.toHoursPart(),
                length.toMinutesPart(),
                length.toSecondsPart(),
                length.toMillisPart());
    }

    public static String yearToMonth(long months) {
        return (months < 0 ? "-" : "") + Math.abs(months / 12) + "-" + Math.abs(months % 12);
    }
}
