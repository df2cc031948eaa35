package io.carbide.ingest.value;

import io.carbide.ingest.value.Spelling.RepeatedTime;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps into Catalyst's days and microseconds, never guessing and never rolling over. */
final class TimeReader {
    private static final int LAST_YEAR = 9999;
    private static final long FIRST_SECOND =
            Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();
    private static final long LAST_SECOND =
            Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int NANOS_PER_MICRO = 1000;
    private static final Pattern FAR_YEAR = Pattern.compile("[+-]\\d{4,10}-\\d\\d-\\d\\d");

    private final Spelling spelling;
    private final ZoneId zone;
    private final @Nullable TimePattern own;
    private final @Nullable TimePattern other;
    private final String option;

    private TimeReader(Spelling spelling, @Nullable String own, @Nullable String other, String option) {
        this.spelling = spelling;
        this.zone = spelling.zone().normalized();
        this.own = own == null ? null : TimePattern.of(own);
        this.other = other == null ? null : TimePattern.of(other);
        this.option = option;
    }

    static TimeReader forDates(Spelling spelling) {
        return new TimeReader(spelling, spelling.dateFormat(), spelling.timestampFormat(), "--date-format");
    }

    static TimeReader forTimestamps(Spelling spelling) {
        return new TimeReader(spelling, spelling.timestampFormat(), spelling.dateFormat(), "--timestamp-format");
    }

    int days(Field field) {
        Moment moment = moment(field);
        if (moment.time() != null && !moment.time().equals(LocalTime.MIDNIGHT)) {
            throw BadValue.unfit("has a time of day, which DATE cannot hold");
        }
        return (int) moment.date().toEpochDay();
    }

    /** Cuts digits finer than the column's toward the past, and counts the values that had any. */
    long micros(Field field, TargetColumn column, Remarks remarks) {
        Moment moment = moment(field);
        LocalDateTime local = moment.date().atTime(moment.time() == null ? LocalTime.MIDNIGHT : moment.time());
        long second = local.toEpochSecond(offset(local, moment.zone() == null ? zone : moment.zone()));
        if (second < FIRST_SECOND || second > LAST_SECOND) {
            throw outOfRange();
        }
        int cut = local.getNano() % (column.micros() ? NANOS_PER_MICRO : NANOS_PER_MILLI);
        if (cut != 0) {
            remarks.countCutTimestamp(column);
        }
        return second * 1_000_000 + (local.getNano() - cut) / NANOS_PER_MICRO;
    }

    private ZoneOffset offset(LocalDateTime local, ZoneId where) {
        if (where instanceof ZoneOffset fixed) {
            return fixed;
        }
        List<ZoneOffset> offsets = where.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw BadValue.unfit("does not exist in " + where + ", whose clocks skip it; check --timezone");
        }
        if (offsets.size() > 1 && spelling.repeatedTime() == RepeatedTime.REFUSE) {
            throw BadValue.ambiguous("is ambiguous: it happens twice in " + where
                    + ". Settle it with --repeated-time earlier or --repeated-time later");
        }
        return offsets.get(spelling.repeatedTime() == RepeatedTime.LATER ? offsets.size() - 1 : 0);
    }

    /** The moment, if the field is spelled like one. */
    Optional<Moment> known(Field field) {
        return Optional.ofNullable(possible(field));
    }

    private @Nullable Moment possible(Field field) {
        try {
            return parse(field);
        } catch (DateTimeException e) {
            throw BadValue.unfit("is an impossible date or time");
        }
    }

    private Moment moment(Field field) {
        Moment moment = possible(field);
        if (moment == null && FAR_YEAR.matcher(field).lookingAt()) {
            throw outOfRange();
        }
        if (moment == null) {
            throw BadValue.foreign(
                    own == null
                            ? "is not a date in a known spelling (name its format with " + option
                                    + ", or a missing value with --null)"
                            : "does not match " + option + " " + own);
        }
        if (moment.date().getYear() < 1 || moment.date().getYear() > LAST_YEAR) {
            throw outOfRange();
        }
        return moment;
    }

    private @Nullable Moment parse(Field field) {
        Moment moment = field.kind() == Field.Kind.TYPED ? CommonTimes.iso(field) : null;
        if (moment == null) {
            moment = byFormat(field);
        }
        if (moment != null) {
            return moment;
        }
        if (own == null) {
            return CommonTimes.parse(field);
        }
        return own.contradictsIso() ? null : CommonTimes.iso(field);
    }

    /** The moment that a format of the user's reads from the field, if one does. */
    Optional<Moment> formatted(Field field) {
        try {
            return Optional.ofNullable(byFormat(field));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private @Nullable Moment byFormat(Field field) {
        Moment moment = own == null ? null : own.parse(field);
        return moment == null && other != null ? other.parse(field) : moment;
    }

    private static BadValue outOfRange() {
        return BadValue.unfit("is outside the years 1 to 9999");
    }
}
