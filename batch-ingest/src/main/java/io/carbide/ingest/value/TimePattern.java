package io.carbide.ingest.value;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A format that the user gave for dates or timestamps: a {@link DateTimeFormatter} pattern, or a count since 1970. */
public final class TimePattern {
    private static final Map<String, ChronoUnit> EPOCHS = Map.of(
            "epoch-seconds", ChronoUnit.SECONDS, "epoch-millis", ChronoUnit.MILLIS, "epoch-micros", ChronoUnit.MICROS);
    private static final Pattern COUNT = Pattern.compile("-?\\d{1,15}");
    private static final Pattern COUNT_OF_MICROS = Pattern.compile("-?\\d{1,18}");
    private static final Pattern DAY_AFTER_YEAR = Pattern.compile("[yu]+-d.*");
    private static final Pattern PADDED = Pattern.compile("(?<![A-Za-z])([dMHh])\\1(?![A-Za-z])");
    private static final ZonedDateTime PROBE = ZonedDateTime.of(2031, 11, 23, 17, 45, 56, 0, ZoneId.of("UTC"));

    private final String pattern;
    private final Function<CharSequence, @Nullable Moment> parser;

    private TimePattern(String pattern, Function<CharSequence, @Nullable Moment> parser) {
        this.pattern = pattern;
        this.parser = parser;
    }

    /**
     * Compiles a format.
     *
     * @throws IllegalArgumentException if it is malformed, or cannot read back what it writes
     */
    public static TimePattern of(String pattern) {
        ChronoUnit unit = EPOCHS.get(pattern);
        if (unit != null) {
            return new TimePattern(pattern, text -> sinceEpoch(text, unit));
        }
        // People write dd/MM/yyyy for files that hold 3/4/2025 too.
        String unpadded =
                pattern.contains("'") ? pattern : PADDED.matcher(pattern).replaceAll("$1");
        DateTimeFormatter formatter = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(unpadded)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
        if (!readsBack(formatter)) {
            throw new IllegalArgumentException(
                    "it does not give a whole date and time. The letters are yyyy year, MM month, dd day, HH hour, mm minute, ss second");
        }
        return new TimePattern(pattern, text -> parse(text, formatter));
    }

    private static boolean readsBack(DateTimeFormatter formatter) {
        try {
            TemporalAccessor parsed = formatter.parse(formatter.format(PROBE));
            LocalTime time = parsed.query(TemporalQueries.localTime());
            boolean writesTime = !formatter.format(PROBE).equals(formatter.format(PROBE.with(LocalTime.MIDNIGHT)));
            return PROBE.toLocalDate().equals(parsed.query(TemporalQueries.localDate()))
                    && (time == null ? !writesTime : time.getHour() == PROBE.getHour());
        } catch (DateTimeException e) {
            return false;
        }
    }

    private static @Nullable Moment sinceEpoch(CharSequence text, ChronoUnit unit) {
        if (!(unit == ChronoUnit.MICROS ? COUNT_OF_MICROS : COUNT).matcher(text).matches()) {
            return null;
        }
        LocalDateTime time = LocalDate.EPOCH.atStartOfDay().plus(Long.parseLong(text.toString()), unit);
        return new Moment(time.toLocalDate(), time.toLocalTime(), ZoneOffset.UTC);
    }

    private static @Nullable Moment parse(CharSequence text, DateTimeFormatter formatter) {
        ParsePosition position = new ParsePosition(0);
        // Unlike parse(), this tells another spelling from an impossible date, and without an exception.
        if (formatter.parseUnresolved(text, position) == null) {
            return null;
        }
        int end = position.getIndex();
        TemporalAccessor parsed = formatter.parse(text.subSequence(0, end));
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null) {
            return CommonTimes.withTime(() -> LocalDate.from(parsed), text, end);
        }
        ZoneId offset = parsed.query(TemporalQueries.offset());
        ZoneId zone = offset == null ? parsed.query(TemporalQueries.zoneId()) : offset;
        return end == text.length() ? new Moment(LocalDate.from(parsed), time, zone) : null;
    }

    /** Reads a text as {@link CommonTimes#parse} does. A format for dates also takes an ordinary time after the date. */
    @Nullable
    Moment parse(CharSequence text) {
        return parser.apply(text);
    }

    /** Whether this format gives another meaning to what looks like ISO 8601. */
    boolean contradictsIso() {
        return DAY_AFTER_YEAR.matcher(pattern).matches();
    }

    @Override
    public String toString() {
        return pattern;
    }
}
