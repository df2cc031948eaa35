package io.carbide.partition.scheme;

import static io.carbide.partition.scheme.Schemes.assertRefused;
import static io.carbide.partition.scheme.Schemes.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntervalTest {
    private static ValueSet.Range cell(String step, DataType type, String zone, long key) {
        return Interval.parse(step, column(type)).cellOf(key, column(type).domain(), ZoneId.of(zone));
    }

    private static ValueSet.Range between(Long low, Long high) {
        return new ValueSet.Range(low == null ? null : new Key.Whole(low), high == null ? null : new Key.Whole(high));
    }

    private static void assertIsCell(String step, DataType type, String zone, long low, long high) {
        assertThat(cell(step, type, zone, low)).isEqualTo(between(low, high));
        assertThat(cell(step, type, zone, high - 1)).isEqualTo(between(low, high));
        assertThat(cell(step, type, zone, low - 1).high()).isEqualTo(new Key.Whole(low));
        assertThat(cell(step, type, zone, high).low()).isEqualTo(new Key.Whole(high));
    }

    @ParameterizedTest
    @CsvSource({
        "day, 2024-02-29, 2024-03-01",
        "1 month, 2024-01-01, 2024-02-01",
        "1 month, 2024-02-01, 2024-03-01",
        "1 month, 2100-02-01, 2100-03-01",
        "1 month, 1969-12-01, 1970-01-01",
        "' 3  MONTHS ', 2024-10-01, 2025-01-01",
        "1 year, 2024-01-01, 2025-01-01",
        "10 years, 2020-01-01, 2030-01-01",
        "1 week, 2024-12-30, 2025-01-06",
        "1 week, 1969-12-29, 1970-01-05"
    })
    void datesFollowTheCalendarWithWeeksFromMonday(String step, LocalDate first, LocalDate next) {
        assertIsCell(step, DataTypes.DateType, "Pacific/Auckland", first.toEpochDay(), next.toEpochDay());
    }

    @ParameterizedTest
    @CsvSource({
        // Days of 23, 25 and 23.5 hours.
        "1 day, Europe/Berlin, 2025-03-29T23:00:00Z, 2025-03-30T22:00:00Z",
        "1 day, Europe/Berlin, 2025-10-25T22:00:00Z, 2025-10-26T23:00:00Z",
        "1 day, Australia/Lord_Howe, 2023-09-30T13:30:00Z, 2023-10-01T13:00:00Z",
        // This day had no midnight.
        "1 day, America/Sao_Paulo, 2018-11-04T03:00:00Z, 2018-11-05T02:00:00Z",
        // The day after this one was skipped.
        "1 day, Pacific/Apia, 2011-12-29T10:00:00Z, 2011-12-30T10:00:00Z",
        "1 month, America/New_York, 2024-03-01T05:00:00Z, 2024-04-01T04:00:00Z",
        // Hours are counted in UTC.
        "6 hours, Asia/Kolkata, 2025-01-01T06:00:00Z, 2025-01-01T12:00:00Z",
        "1 hour, Europe/Berlin, 1969-12-31T23:00:00Z, 1970-01-01T00:00:00Z"
    })
    void timestampsFollowTheClocksOfTheZone(String step, String zone, Instant first, Instant next) {
        assertIsCell(step, DataTypes.TimestampType, zone, first.toEpochMilli(), next.toEpochMilli());
    }

    @Test
    void aDayThatHasBegunGoesOnWhenClocksReturnToTheDayBefore() {
        // At 00:01 on 7 November 2010, 02:31 UTC, Newfoundland went back to 23:01.
        assertThat(cell(
                        "1 day",
                        DataTypes.TimestampType,
                        "America/St_Johns",
                        Instant.parse("2010-11-07T03:00:00Z").toEpochMilli()))
                .isEqualTo(between(
                        Instant.parse("2010-11-07T02:30:00Z").toEpochMilli(),
                        Instant.parse("2010-11-08T03:30:00Z").toEpochMilli()));
    }

    @Test
    void numbersLieOnAGridThroughZero() {
        assertIsCell("10", DataTypes.IntegerType, "UTC", -10, 0);
        assertIsCell("0.5", new DecimalType(9, 2), "UTC", 150, 200);
    }

    @Test
    void aCellMayEndAtTheLargestNumber() {
        assertIsCell("1", DataTypes.LongType, "UTC", Long.MAX_VALUE - 1, Long.MAX_VALUE);
        assertThat(cell("1", DataTypes.LongType, "UTC", Long.MAX_VALUE)).isEqualTo(between(Long.MAX_VALUE, null));
    }

    @Test
    void aCellIsOpenWhereItReachesPastTheType() {
        assertThat(cell("1000", DataTypes.LongType, "UTC", Long.MAX_VALUE))
                .isEqualTo(between(9_223_372_036_854_775_000L, null));
        assertThat(cell("1000", DataTypes.LongType, "UTC", Long.MIN_VALUE))
                .isEqualTo(between(null, -9_223_372_036_854_775_000L));
        assertThat(cell(
                        "year",
                        DataTypes.DateType,
                        "UTC",
                        LocalDate.of(9999, 12, 31).toEpochDay()))
                .isEqualTo(between(LocalDate.of(9999, 1, 1).toEpochDay(), null));
    }

    @ParameterizedTest
    @CsvSource({
        "1 HOUR, DATE",
        "7, DATE",
        "0 days, DATE",
        "10000 days, DATE",
        "5 minutes, TIMESTAMP",
        "1 day, INT",
        "0, INT",
        "-5, INT",
        "1, DOUBLE",
        "1, STRING",
        "1, 'DECIMAL(19,0)'"
    })
    void refusesAStepThatDoesNotSuitTheColumn(String step, String type) {
        assertRefused(
                () -> Interval.parse(step, column(DataType.fromDDL(type))),
                "Invalid PARTITION_INTERVAL '" + step + "' for column c, which is " + type
                        + ". A TIMESTAMP takes hours, days, weeks, months or years, such as '1 day'; "
                        + "a DATE any of those but hours; an integer or a DECIMAL of up to 18 digits a step above 0");
    }
}
