package io.carbide.table.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.error.CarbideException;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetentionTest {
    private static final Column TIME = Column.of(3, "at", DataTypes.TimestampType);

    private static Retention retention(String period, String zone) {
        return Retention.of(TIME, period, ZoneId.of(zone));
    }

    @ParameterizedTest
    @CsvSource({
        "1 second, UTC, 2025-01-01T00:00:00Z, 2024-12-31T23:59:59Z",
        "' 90  MINUTES ', UTC, 2025-01-01T02:00:00Z, 2025-01-01T00:30:00Z",
        "2 weeks, UTC, 2024-03-10T12:00:00Z, 2024-02-25T12:00:00Z",
        "13 months, UTC, 2025-03-31T12:00:00Z, 2024-02-29T12:00:00Z",
        "1 year, UTC, 2024-02-29T12:00:00Z, 2023-02-28T12:00:00Z",
        // Berlin's clocks went forward in the night before.
        "1 day, Europe/Berlin, 2025-03-30T10:00:00Z, 2025-03-29T11:00:00Z",
        "24 hours, Europe/Berlin, 2025-03-30T10:00:00Z, 2025-03-29T10:00:00Z",
        // It is already March in Tokyo.
        "1 month, Asia/Tokyo, 2025-02-28T16:00:00Z, 2025-01-31T16:00:00Z"
    })
    void countsBackByTheCalendarOfItsZone(String period, String zone, Instant now, Instant cutoff) {
        assertThat(retention(period, zone).cutoff(now).toInstant()).isEqualTo(cutoff);
    }

    @Test
    void keepsTheWholeDayOfTheCutoffInADateColumn() {
        Instant now = Instant.parse("1970-01-11T20:00:00Z");
        assertThat(retention("3 days", "UTC").oldestKept(DataTypes.DateType, now))
                .isEqualTo(7);
        assertThat(retention("3 days", "Asia/Tokyo").oldestKept(DataTypes.DateType, now))
                .isEqualTo(8);
    }

    @Test
    void keepsTimestampsFromAWholeMillisecond() {
        assertThat(retention("1 second", "UTC")
                        .oldestKept(DataTypes.TimestampType, Instant.parse("1970-01-01T00:00:03.004999Z")))
                .isEqualTo(2_004_000L);
    }

    @Test
    void isStoredWithATableUntilItIsRemoved() {
        TableDefinition plain = TableDefinition.of(new TableName("db", "t"), List.of(TIME));
        TableDefinition expiring = Retention.attach(Optional.of(retention("2 days", "Asia/Tokyo")), plain);
        assertThat(Retention.of(plain)).isEmpty();
        assertThat(Retention.of(expiring)).contains(new Retention(3, "2 days", "Asia/Tokyo"));
        assertThat(Retention.of(Retention.attach(Optional.empty(), expiring))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "90", "days", "0 days", "-1 day", "1.5 days", "1 fortnight", "1000000 seconds"})
    void refusesAMalformedPeriod(String period) {
        assertThatThrownBy(() -> retention(period, "UTC"))
                .isInstanceOf(CarbideException.class)
                .hasMessage(
                        "Invalid RETENTION '%s'; write a number and a unit, such as '90 days' or '13 months'", period);
    }

    @Test
    void refusesAPeriodLongerThanTheCalendar() {
        assertThatThrownBy(() -> retention("999999 years", "UTC"))
                .isInstanceOf(CarbideException.class)
                .hasMessage("RETENTION '999999 years' reaches back before the year 1");
    }

    @Test
    void refusesAColumnThatHoldsNoTime() {
        assertThatThrownBy(() -> Retention.of(Column.of(1, "id", DataTypes.LongType), "1 day", ZoneOffset.UTC))
                .isInstanceOf(CarbideException.class)
                .hasMessage(
                        "RETENTION needs a DATE or TIMESTAMP column, but id is BIGINT; name one with RETENTION_COLUMN");
    }
}
