package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static io.carbide.presto.TestServer.value;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Berlin's clocks showed 02:30 twice on 27 October 2024. */
class RepeatedHourTest {
    private static final double FIRST = 1729989000;
    private static final double SECOND = FIRST + 3600;

    @BeforeAll
    static void fill() throws SQLException {
        try (Connection trino = inBerlin("trino")) {
            update(
                    trino,
                    "CREATE TABLE repeated_hour (t timestamp with time zone) WITH (partitioning = ARRAY['hour(t)'])");
            update(
                    trino,
                    "INSERT INTO repeated_hour VALUES (TIMESTAMP '2024-10-27 00:30 UTC'), (TIMESTAMP '2024-10-27 01:30 UTC')");
        }
    }

    private static Connection inBerlin(String driver) throws SQLException {
        Connection connection = connect(driver);
        DialectCases.setZone(connection, "Europe/Berlin");
        return connection;
    }

    @WithEachDriver
    void aStoredTimestampKeepsItsInstant(String driver) throws SQLException {
        List<String> same = List.of(
                "t",
                "t AT TIME ZONE 'UTC'",
                "CAST(t AS timestamp with time zone)",
                "CAST(t AS timestamp(6))",
                "CAST(t AT TIME ZONE 'Europe/Berlin' AS timestamp)",
                "CAST(from_unixtime(to_unixtime(t)) AS timestamp)",
                "ARRAY[t][1]",
                "array_max(ARRAY[t, TIMESTAMP '2024-10-27 02:15'])",
                "coalesce(t, now())",
                "date_trunc(lower('MINUTE'), t)",
                "date_add('month', 0, t)",
                "t + INTERVAL '1' HOUR - INTERVAL '1' HOUR",
                "date_add('minute', 45, date_add('minute', -45, t))");
        try (Connection berlin = inBerlin(driver)) {
            List<List<Object>> rows = rows(
                    berlin,
                    "SELECT to_unixtime(" + String.join("), to_unixtime(", same) + ") FROM repeated_hour ORDER BY t");
            assertThat(rows.get(0)).containsOnly(FIRST);
            assertThat(rows.get(1)).containsOnly(SECOND);
            assertThat(rows(berlin, "SELECT format_datetime(t, 'HH:mm Z') FROM repeated_hour ORDER BY t"))
                    .hasToString("[[02:30 +0200], [02:30 +0100]]");
        }
    }

    @WithEachDriver
    void thePassesLieAnHourApart(String driver) throws SQLException {
        try (Connection berlin = inBerlin(driver)) {
            assertThat(
                            rows(
                                    berlin,
                                    """
                            SELECT date_diff('minute', a, b), to_milliseconds(a - b), a + INTERVAL '1' HOUR = b, ARRAY[a] < ARRAY[b],
                              cardinality(sequence(a, b, INTERVAL '20' MINUTE)), cardinality(map(ARRAY[a, b], ARRAY[1, 2])),
                              TIMESTAMP '2024-10-27 03:30' - INTERVAL '1' HOUR = b
                            FROM (SELECT min(t) AS a, max(t) AS b FROM repeated_hour)"""))
                    .containsExactly(List.of(60L, -3_600_000L, true, true, 4L, 2L, true));
        }
    }

    @Test
    void longerSpansFollowTheClock() throws SQLException {
        try (Connection berlin = inBerlin("trino")) {
            assertThat(
                            rows(
                                    berlin,
                                    """
                            SELECT DISTINCT CAST(t + INTERVAL '1' DAY AS varchar), date_diff('hour', TIMESTAMP '2024-10-26 02:30', t),
                              date_diff('hour', TIMESTAMP '2024-10-27 00:00', TIMESTAMP '2024-10-27 12:00'),
                              CAST(sequence(t, TIMESTAMP '2024-10-29 00:00', INTERVAL '1' HOUR)[24] AS varchar)
                            FROM repeated_hour"""))
                    .containsExactly(List.of("2024-10-28 02:30:00.000", 24L, 12L, "2024-10-28 01:30:00.000"));
        }
    }

    @Test
    void filtersAndWritesTellThePassesApart() throws SQLException {
        try (Connection berlin = inBerlin("trino")) {
            update(berlin, "CREATE TABLE repeated_hour_copy (t timestamp)");
            update(berlin, "INSERT INTO repeated_hour_copy SELECT t AT TIME ZONE 'UTC' FROM repeated_hour");
            for (String table : List.of("repeated_hour", "repeated_hour_copy")) {
                for (String condition : List.of(
                        "t AT TIME ZONE 'UTC' = TIMESTAMP '2024-10-27 01:30 UTC'",
                        "to_unixtime(t) > 1729989000",
                        "date_format(t AT TIME ZONE 'UTC', '%Y-%m-%d %H') = '2024-10-27 01'",
                        "t + INTERVAL '1' HOUR = TIMESTAMP '2024-10-27 03:30'")) {
                    assertThat(rows(berlin, "SELECT to_unixtime(t) FROM " + table + " WHERE " + condition))
                            .as(condition)
                            .containsExactly(List.of(SECOND));
                }
            }
            assertThat(value(
                            berlin,
                            "SELECT count(*) FROM repeated_hour WHERE date_format(t, '%Y-%m-%d %H') = '2024-10-27 02'"))
                    .isEqualTo(2L);
        }
    }
}
