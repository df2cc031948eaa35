package io.carbide.presto.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Preconditions;
import io.carbide.engine.catalyst.MicroTimestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.chrono.ISOChronology;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.DateTimeFormatterBuilder;
import org.joda.time.format.ISODateTimeFormat;

/** Times to and from text by a pattern, for the {@link Library}. Presto's patterns are MySQL's and Joda's. */
final class TimeFormats {
    private static final Cache<String, DateTimeFormatter> MYSQL_FORMATS =
            Caffeine.newBuilder().maximumSize(1000).build();

    private static final Pattern SPECIFIER = Pattern.compile("%.");

    private TimeFormats() {}

    static String dateFormat(Dialect dialect, Temporal time, String format) {
        ZonedDateTime zoned = dialect.zoned(time);
        String filled = dialect.micros()
                ? SPECIFIER.matcher(format).replaceAll(found -> found.group().equals("%f") ? microsOf(zoned) : "$0")
                : format;
        return mysql(filled).print(joda(zoned));
    }

    /** Joda knows only milliseconds. */
    private static String microsOf(ZonedDateTime time) {
        return StringUtils.leftPad(Integer.toString(time.get(ChronoField.MICRO_OF_SECOND)), MicroTimestamp.DIGITS, '0');
    }

    static Instant dateParse(Dialect dialect, String text, String format) {
        return parse(mysql(format), text, dialect).toInstant();
    }

    static String formatDatetime(Dialect dialect, Temporal time, String pattern) {
        return DateTimeFormat.forPattern(pattern).withLocale(Locale.ENGLISH).print(joda(dialect.zoned(time)));
    }

    static ZonedDateTime parseDatetime(Dialect dialect, String text, String pattern) {
        return parse(DateTimeFormat.forPattern(pattern).withLocale(Locale.ENGLISH), text, dialect);
    }

    static ZonedDateTime fromIso8601Timestamp(Dialect dialect, String text) {
        return parse(ISODateTimeFormat.dateTimeParser(), text, dialect);
    }

    static LocalDate fromIso8601Date(Dialect dialect, String text) {
        return parse(ISODateTimeFormat.dateElementParser(), text, dialect).toLocalDate();
    }

    static String toIso8601(Dialect dialect, Temporal time) {
        if (time instanceof LocalDate) {
            return time.toString();
        }
        ZonedDateTime zoned = dialect.zoned(time);
        String text = (time instanceof ZonedDateTime
                        ? ISODateTimeFormat.dateTime()
                        : ISODateTimeFormat.dateHourMinuteSecondMillis())
                .print(joda(zoned));
        return dialect.micros() ? text.replaceFirst("\\.\\d{3}", "." + microsOf(zoned)) : text;
    }

    /** Joda's own tables of zones are older than Java's, so it is told the offset wherever the two disagree. */
    private static DateTime joda(ZonedDateTime time) {
        long millis = time.toInstant().toEpochMilli();
        int offset = time.getOffset().getTotalSeconds() * 1000;
        String name = time.getZone().getId();
        boolean agrees = DateTimeZone.getAvailableIDs().contains(name)
                && DateTimeZone.forID(name).getOffset(millis) == offset;
        return new DateTime(millis, agrees ? DateTimeZone.forID(name) : DateTimeZone.forOffsetMillis(offset));
    }

    private static ZonedDateTime parse(DateTimeFormatter format, String text, Dialect dialect) {
        // No real zone is a millisecond off UTC, so this one shows that the text named none.
        DateTimeZone none = DateTimeZone.forOffsetMillis(1);
        DateTime parsed = format.withChronology(ISOChronology.getInstance(none))
                .withOffsetParsed()
                .parseDateTime(text);
        Instant instant = Instant.ofEpochMilli(parsed.getMillis());
        return parsed.getZone().equals(none)
                ? LocalDateTime.ofInstant(instant.plusMillis(1), ZoneOffset.UTC).atZone(dialect.zone())
                : instant.atZone(ZoneId.of(parsed.getZone().getID()));
    }

    private static DateTimeFormatter mysql(String format) {
        Preconditions.checkArgument(!format.isEmpty(), "the format is empty");
        return MYSQL_FORMATS.get(format, text -> {
            DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder();
            for (int at = 0; at < text.length(); at++) {
                if (text.charAt(at) != '%') {
                    builder.appendLiteral(text.charAt(at));
                } else if (++at < text.length()) {
                    append(builder, text.charAt(at));
                }
            }
            return builder.toFormatter().withLocale(Locale.ENGLISH);
        });
    }

    private static DateTimeFormatterBuilder append(DateTimeFormatterBuilder builder, char specifier) {
        return switch (specifier) {
            case 'Y' -> builder.appendYear(4, 4);
            case 'y' -> builder.appendTwoDigitYear(2020);
            case 'x' -> builder.appendWeekyear(4, 4);
            case 'f' -> builder.appendFractionOfSecond(6, 9);
            case 'a' -> builder.appendPattern("EEE");
            case 'W' -> builder.appendPattern("EEEE");
            case 'b' -> builder.appendPattern("MMM");
            case 'M' -> builder.appendPattern("MMMM");
            case 'c' -> builder.appendPattern("M");
            case 'm' -> builder.appendPattern("MM");
            case 'e' -> builder.appendPattern("d");
            case 'd' -> builder.appendPattern("dd");
            case 'j' -> builder.appendPattern("DDD");
            case 'v' -> builder.appendPattern("ww");
            case 'k' -> builder.appendPattern("H");
            case 'H' -> builder.appendPattern("HH");
            case 'l' -> builder.appendPattern("h");
            case 'h', 'I' -> builder.appendPattern("hh");
            case 'i' -> builder.appendPattern("mm");
            case 's', 'S' -> builder.appendPattern("ss");
            case 'p' -> builder.appendPattern("a");
            case 'r' -> builder.appendPattern("hh:mm:ss a");
            case 'T' -> builder.appendPattern("HH:mm:ss");
            case 'D', 'U', 'u', 'V', 'w', 'X' ->
                throw new IllegalArgumentException("%" + specifier + " is not supported");
            default -> builder.appendLiteral(specifier);
        };
    }
}
