package io.carbide.table.write;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.table.Age;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;

/**
 * How long a table keeps its rows, measured against the clock and never against other rows. NULL never expires.
 *
 * @param period such as "13 months"
 * @param zone in which days and months are counted
 */
public record Retention(int column, String period, String zone) {
    private static final String ATTACHMENT = "retention";

    public static boolean fits(Column column) {
        return column.type() instanceof DateType || column.type() instanceof TimestampType;
    }

    public static Retention of(Column column, String period, ZoneId zone) {
        if (!fits(column)) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error(
                    "RETENTION needs a DATE or TIMESTAMP column, but %s is %s; name one with RETENTION_COLUMN",
                    column.name(), column.type().sql());
        }
        Retention retention = new Retention(column.id(), period, zone.getId());
        if (retention.cutoff(Instant.now()).getYear() < 1) {
            throw ErrorCode.INVALID_TABLE_DEFINITION.error("RETENTION '%s' reaches back before the year 1", period);
        }
        return retention;
    }

    public static Optional<Retention> of(TableDefinition table) {
        return table.attachment(ATTACHMENT, Retention[].class)
                .flatMap(stored -> Arrays.stream(stored).findAny());
    }

    public static TableDefinition attach(Optional<Retention> retention, TableDefinition table) {
        return table.withAttachment(ATTACHMENT, retention.stream().toList());
    }

    public ZonedDateTime cutoff(Instant now) {
        Age age = Age.parse(period)
                .filter(parsed -> !parsed.isZero())
                .orElseThrow(() -> ErrorCode.INVALID_TABLE_DEFINITION.error(
                        "Invalid RETENTION '%s'; write a number and a unit, such as '90 days' or '13 months'", period));
        return age.before(now.truncatedTo(ChronoUnit.MILLIS).atZone(ZoneId.of(zone)));
    }

    /** The least value of the column that has not expired, in Catalyst's representation. */
    public Object oldestKept(DataType type, Instant now) {
        ZonedDateTime cutoff = cutoff(now);
        return type instanceof DateType
                ? (Object) (int) cutoff.toLocalDate().toEpochDay()
                : (Object) DateTimeUtils.instantToMicros(cutoff.toInstant());
    }
}
