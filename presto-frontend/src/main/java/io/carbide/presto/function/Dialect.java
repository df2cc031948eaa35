package io.carbide.presto.function;

import io.carbide.engine.catalyst.MicroTimestamp;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;

/**
 * What a function's answer depends on besides its arguments: the client's engine and the session's zone.
 *
 * @param micros whether the timestamps that it is given are {@code TIMESTAMP(6)}
 */
record Dialect(Flavor flavor, ZoneId zone, boolean micros) implements Serializable {
    Dialect(Flavor flavor, ZoneId zone) {
        this(flavor, zone, false);
    }

    static Dialect ofSession(Flavor flavor) {
        return new Dialect(flavor, DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone()));
    }

    Dialect withMicros() {
        return new Dialect(flavor, zone, true);
    }

    int digits() {
        return micros ? MicroTimestamp.DIGITS : MicroTimestamp.PLAIN_DIGITS;
    }

    boolean isTrino() {
        return flavor == Flavor.TRINO;
    }

    /** A TIMESTAMP is an instant to Presto and a reading of the clock to Trino, which differ when clocks change. */
    Temporal timestamp(Instant instant) {
        return isTrino() ? ClockTime.of(instant.atZone(zone)) : instant.atZone(zone);
    }

    ZonedDateTime zoned(Temporal time) {
        if (time instanceof LocalDate date) {
            return date.atStartOfDay(zone);
        }
        if (time instanceof ClockTime clock) {
            return clock.zoned();
        }
        return time instanceof LocalDateTime local ? local.atZone(zone) : (ZonedDateTime) time;
    }
}
