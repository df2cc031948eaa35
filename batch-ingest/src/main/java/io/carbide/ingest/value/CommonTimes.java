package io.carbide.ingest.value;

import com.google.common.base.Strings;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of dates and times that can mean only one thing, and so need no option. */
final class CommonTimes {
    private static final int DATE_LENGTH = 10;
    private static final int TIMESTAMP_LENGTH = 19;
    private static final int MAX_LENGTH = 64;
    private static final int NANO_DIGITS = 9;

    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)(?!\\d)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}|\\d\\d)(?![\\d.])");
    private static final Pattern DAY_MONTH =
            Pattern.compile("(\\d\\d?)\\.?[- ]?([A-Za-z]{3,9})\\.?[-, ]*(\\d{4}|\\d\\d)(?!\\d)");
    private static final Pattern MONTH_DAY = Pattern.compile("([A-Za-z]{3,9})\\.? +(\\d\\d?),? +(\\d{4})(?!\\d)");
    private static final Pattern COMPACT =
            Pattern.compile("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:T?(\\d\\d)(\\d\\d)(\\d\\d)(Z)?)?");
    private static final Pattern TIME = Pattern.compile(
            "(?:T|,? +)(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)? ?([AP]M)? ?(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?",
            Pattern.CASE_INSENSITIVE);

    private CommonTimes() {}

    /**
     * Reads any of the spellings.
     *
     * @return null if the text is none of them
     * @throws DateTimeException if it is one, but of a day or time that does not exist
     */
    static @Nullable Moment parse(CharSequence text) {
        Moment iso = iso(text);
        if (iso != null || text.length() > MAX_LENGTH) {
            return iso;
        }
        Matcher match = COMPACT.matcher(text);
        if (match.matches()) {
            LocalTime time = match.group(4) == null ? null : LocalTime.of(at(match, 4), at(match, 5), at(match, 6));
            LocalDate date = LocalDate.of(at(match, 1), at(match, 2), at(match, 3));
            return new Moment(date, time, match.group(7) == null ? null : ZoneOffset.UTC);
        }
        if (match.usePattern(YEAR_FIRST).lookingAt()) {
            return withTime(() -> LocalDate.of(at(match, 1), at(match, 3), at(match, 4)), text, match.end());
        }
        if (match.usePattern(YEAR_LAST).lookingAt()) {
            return withTime(() -> yearLast(match), text, match.end());
        }
        if (match.usePattern(DAY_MONTH).lookingAt() && month(match.group(2)) > 0) {
            return withTime(() -> LocalDate.of(year(match, 3), month(match.group(2)), at(match, 1)), text, match.end());
        }
        if (match.usePattern(MONTH_DAY).lookingAt() && month(match.group(1)) > 0) {
            return withTime(() -> LocalDate.of(at(match, 3), month(match.group(1)), at(match, 2)), text, match.end());
        }
        return null;
    }

    /** Reads ISO 8601 only, with or without a time. */
    static @Nullable Moment iso(CharSequence text) {
        int length = text.length();
        if (length < DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
            return null;
        }
        int year = digits(text, 0, 4);
        int month = digits(text, 5, 7);
        int day = digits(text, 8, 10);
        if ((year | month | day) < 0) {
            return null;
        }
        if (length >= TIMESTAMP_LENGTH && text.charAt(13) == ':' && text.charAt(16) == ':') {
            LocalTime time = isoTime(text);
            if (time != null) {
                return new Moment(
                        LocalDate.of(year, month, day), time, text.charAt(length - 1) == 'Z' ? ZoneOffset.UTC : null);
            }
        }
        return length == DATE_LENGTH
                ? new Moment(LocalDate.of(year, month, day), null, null)
                : withTime(() -> LocalDate.of(year, month, day), text, DATE_LENGTH);
    }

    /** Most timestamps are written so, and a regular expression would cost more than the rest of their row. */
    private static @Nullable LocalTime isoTime(CharSequence text) {
        int end = text.charAt(text.length() - 1) == 'Z' ? text.length() - 1 : text.length();
        int places = end - TIMESTAMP_LENGTH - 1;
        int nanos = end == TIMESTAMP_LENGTH ? 0 : -1;
        if (places > 0 && places <= NANO_DIGITS && text.charAt(TIMESTAMP_LENGTH) == '.') {
            nanos = digits(text, TIMESTAMP_LENGTH + 1, end);
            for (int i = places; i < NANO_DIGITS; i++) {
                nanos *= 10;
            }
        }
        int hour = digits(text, 11, 13);
        int minute = digits(text, 14, 16);
        int second = digits(text, 17, 19);
        boolean separated = text.charAt(DATE_LENGTH) == ' ' || text.charAt(DATE_LENGTH) == 'T';
        return separated && (hour | minute | second | nanos) >= 0 ? LocalTime.of(hour, minute, second, nanos) : null;
    }

    /** A date followed by nothing or by a time of day. The date is judged last, so that other text is not called a bad date. */
    static @Nullable Moment withTime(Supplier<LocalDate> date, CharSequence text, int from) {
        if (from == text.length()) {
            return new Moment(date.get(), null, null);
        }
        Matcher match = TIME.matcher(text).region(from, text.length());
        if (!match.matches()) {
            return null;
        }
        int hour = at(match, 1);
        if (match.group(5) != null) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + ("PM".equalsIgnoreCase(match.group(5)) ? 12 : 0);
        }
        int nanos = match.group(4) == null ? 0 : Integer.parseInt(Strings.padEnd(match.group(4), NANO_DIGITS, '0'));
        LocalTime time = LocalTime.of(hour, at(match, 2), match.group(3) == null ? 0 : at(match, 3), nanos);
        return new Moment(
                date.get(),
                time,
                match.group(6) == null ? null : ZoneId.of(match.group(6).toUpperCase(Locale.ROOT)));
    }

    private static LocalDate yearLast(Matcher match) {
        int first = at(match, 1);
        int second = at(match, 3);
        int year = year(match, 4);
        String mark = match.group(2);
        // Countries that write dates with points all put the day first.
        if (mark.equals(".") || first > 12 || first == second) {
            return LocalDate.of(year, second, first);
        }
        if (second > 12) {
            return LocalDate.of(year, first, second);
        }
        throw BadValue.ambiguous(
                "is ambiguous: the day or the month may come first. Settle it with --date-format dd%1$sMM%1$syyyy or --date-format MM%1$sdd%1$syyyy, or with --timestamp-format"
                        .formatted(mark));
    }

    private static int year(Matcher match, int group) {
        if (match.group(group).length() < 4) {
            throw BadValue.ambiguous(
                    "is ambiguous: it has no four-digit year. Settle it with --date-format or --timestamp-format");
        }
        return at(match, group);
    }

    /** The number of an English month, in full or abbreviated; 0 for any other word. */
    private static int month(String name) {
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, name, 0, name.length())) {
                return month.getValue();
            }
        }
        return 0;
    }

    private static int at(Matcher match, int group) {
        return Integer.parseInt(match.group(group));
    }

    private static int digits(CharSequence text, int from, int to) {
        int value = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }
}
