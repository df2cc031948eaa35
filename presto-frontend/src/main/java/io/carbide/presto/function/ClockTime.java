package io.carbide.presto.function;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;

/**
 * Trino's plain timestamp: a reading of the session's clock, which still knows its instant. Arithmetic follows the clock,
 * as in Trino. But the clock cannot tell apart the two passes of an hour that it repeats, so a span of less than a day
 * from or to such a time is elapsed time.
 *
 * @param offset picks the pass, if the reading occurs twice
 */
record ClockTime(LocalDateTime reading, ZoneOffset offset, ZoneId zone) implements Temporal, Comparable<ClockTime> {
    private static final Duration DAY = Duration.ofDays(1);

    static ClockTime of(ZonedDateTime time) {
        return new ClockTime(time.toLocalDateTime(), time.getOffset(), time.getZone());
    }

    ZonedDateTime zoned() {
        return ZonedDateTime.ofLocal(reading, zone, offset);
    }

    private boolean countsElapsedTimeTo(LocalDateTime other) {
        return zone.getRules().getValidOffsets(reading).size() > 1
                && Duration.between(reading, other).abs().compareTo(DAY) < 0;
    }

    private ClockTime movedTo(LocalDateTime other) {
        return countsElapsedTimeTo(other) ? of(zoned().plus(Duration.between(reading, other))) : showing(other);
    }

    /** A point of the span that ends there. All of one span count time in the same way, so none is skipped. */
    ClockTime towards(ClockTime end, Duration distance) {
        return isElapsedTimeAwayFrom(end) ? of(zoned().plus(distance)) : showing(reading.plus(distance));
    }

    private ClockTime showing(LocalDateTime other) {
        return new ClockTime(other, offset, zone);
    }

    @Override
    public ClockTime plus(TemporalAmount length) {
        return movedTo(reading.plus(length));
    }

    @Override
    public ClockTime plus(long amount, TemporalUnit unit) {
        return movedTo(reading.plus(amount, unit));
    }

    @Override
    public long until(Temporal end, TemporalUnit unit) {
        ClockTime other = (ClockTime) end;
        return isElapsedTimeAwayFrom(other) ? zoned().until(other.zoned(), unit) : reading.until(other.reading, unit);
    }

    @Override
    public int compareTo(ClockTime other) {
        return isElapsedTimeAwayFrom(other)
                ? zoned().toInstant().compareTo(other.zoned().toInstant())
                : reading.compareTo(other.reading);
    }

    private boolean isElapsedTimeAwayFrom(ClockTime other) {
        return countsElapsedTimeTo(other.reading) || other.countsElapsedTimeTo(reading);
    }

    @Override
    public ClockTime with(TemporalField field, long value) {
        return showing(reading.with(field, value));
    }

    @Override
    public boolean isSupported(TemporalUnit unit) {
        return reading.isSupported(unit);
    }

    @Override
    public boolean isSupported(TemporalField field) {
        return reading.isSupported(field);
    }

    @Override
    public long getLong(TemporalField field) {
        return reading.getLong(field);
    }

    @Override
    public String toString() {
        return reading.toString();
    }
}
