package io.carbide.engine.assign;

import io.carbide.engine.interop.Scala;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The {@link Loss} of reading text as a date or time. Spark completes {@code 2026} and {@code 12:30}, moves a time that
 * the zone's clocks skip, and ignores the seventh digit of a second and whatever follows a DATE.
 */
record TimeTextLoss(DataType type, ZoneId zone) implements Loss {
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?");
    private static final Pattern WORD = Pattern.compile("\\p{Alpha}{3}");
    private static final Pattern BELOW_MICROSECONDS = Pattern.compile("\\.\\d{6}0*+[1-9]");

    @Override
    public boolean occurred(Object given, Object stored) {
        return occursIn(given);
    }

    /** Also true for what {@link #occurred} refuses. */
    boolean isIn(Object given) {
        try {
            return occursIn(given);
        } catch (IllegalArgumentException meaningless) {
            return true;
        }
    }

    private boolean occursIn(Object given) {
        UTF8String trimmed = ((UTF8String) given).trimAll();
        String text = trimmed.toString();
        Matcher date = DATE.matcher(text);
        if (!date.lookingAt()) {
            // A word, such as today, means what is stored.
            return !WORD.matcher(text).lookingAt();
        }
        if (date.end() == text.length()) {
            return false;
        }
        if (type instanceof DateType) {
            LocalDateTime time = localTime(DateTimeUtils.stringToTimestampWithoutTimeZone(trimmed, true))
                    .orElseThrow(() -> new IllegalArgumentException("What follows the date is no time"));
            return !time.toLocalTime().equals(LocalTime.MIDNIGHT);
        }
        return BELOW_MICROSECONDS.matcher(text).find() || (type instanceof TimestampType && isSkipped(trimmed));
    }

    private boolean isSkipped(UTF8String text) {
        return !zone.getRules().isFixedOffset()
                && localTime(DateTimeUtils.stringToTimestampWithoutTimeZone(text, false))
                        .filter(time -> zone.getRules().getValidOffsets(time).isEmpty())
                        .isPresent();
    }

    private static Optional<LocalDateTime> localTime(scala.Option<Object> micros) {
        return Scala.optional(micros).map(value -> DateTimeUtils.microsToLocalDateTime((Long) value));
    }
}
