package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static io.carbide.presto.TestServer.value;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** TIMESTAMP(6) through the real drivers. */
class MicrosecondsTest {
    private static final String TIME = "1969-12-31 23:59:58.123756";
    private static final String ROUNDED = "1969-12-31 23:59:58.124";

    @BeforeAll
    static void fill() throws SQLException {
        try (Connection trino = connect("trino")) {
            update(
                    trino,
                    "CREATE TABLE fine_times (id integer, at timestamp(6), plain timestamp(3), late timestamp, seen array(timestamp(6)))");
            update(trino, "ALTER TABLE fine_times ALTER COLUMN late SET DATA TYPE timestamp(6)");
            try (PreparedStatement insert = trino.prepareStatement(
                    "INSERT INTO fine_times VALUES (1, ?, ?, TIMESTAMP '1970-01-01 01:00:00.000001 +01:00', ARRAY[?])")) {
                for (int i = 1; i <= 3; i++) {
                    // The driver itself cuts a java.sql.Timestamp to milliseconds.
                    insert.setObject(i, Timestamp.valueOf(TIME).toLocalDateTime(), Types.TIMESTAMP);
                }
                insert.executeUpdate();
            }
        }
    }

    /** Each column's type and value. */
    private static List<String> typed(Connection connection, String columns) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT " + columns + " FROM fine_times")) {
            row.next();
            List<String> typed = new ArrayList<>();
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                typed.add(row.getMetaData().getColumnTypeName(i).toLowerCase(Locale.ROOT) + " " + row.getString(i));
            }
            return typed;
        }
    }

    @Test
    void trinoGetsThePrecision() throws SQLException {
        try (Connection trino = connect("trino")) {
            assertThat(
                            typed(
                                    trino,
                                    "at, plain, late, seen[1], at AT TIME ZONE '+01:00', CAST(at AS timestamp), CAST(plain AS timestamp(6))"))
                    .containsExactly(
                            "timestamp(6) " + TIME,
                            "timestamp(3) 1969-12-31 23:59:58.123",
                            "timestamp(6) 1970-01-01 00:00:00.000001",
                            "timestamp(6) " + TIME,
                            "timestamp(6) with time zone 1970-01-01 00:59:58.123756 +01:00",
                            "timestamp(3) 1969-12-31 23:59:58.124",
                            "timestamp(6) 1969-12-31 23:59:58.123000");
            assertThat(value(
                            trino,
                            "SELECT max(at + INTERVAL '1' SECOND) FROM fine_times WHERE at = TIMESTAMP '" + TIME
                                    + " UTC'"))
                    .isEqualTo(Timestamp.valueOf("1969-12-31 23:59:59.123756"));
            assertThat(rows(
                                    trino.getMetaData().getColumns(null, "default", "fine_times", "%"),
                                    "TYPE_NAME",
                                    "DECIMAL_DIGITS")
                            .toString())
                    .isEqualTo(
                            "[[integer, null], [timestamp(6), 6], [timestamp(3), 3], [timestamp(6), 6], [array(timestamp(6)), null]]");
            assertThat(rows(trino, "DESCRIBE fine_times").get(1)).contains("timestamp(6)");
            assertThat(value(trino, "SELECT typeof(at) FROM fine_times")).isEqualTo("timestamp(6)");
            update(trino, "PREPARE latest FROM SELECT max(at) FROM fine_times");
            assertThat(rows(trino, "DESCRIBE OUTPUT latest").get(0)).contains("timestamp(6)");
        }
    }

    @Test
    void prestoGetsTextThatItsDriverCanRead() throws SQLException {
        try (Connection presto = connect("presto")) {
            assertThat(typed(presto, "at, plain, CAST(at AS timestamp), date_trunc('second', at)"))
                    .containsExactly(
                            "varchar " + TIME,
                            "timestamp 1969-12-31 23:59:58.123",
                            "timestamp 1969-12-31 23:59:58.124",
                            "timestamp 1969-12-31 23:59:58.000");
        }
    }

    @WithEachDriver
    void functionsKeepTheDigits(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            assertThat(rows(
                                    connection,
                                    """
                    SELECT CAST(t AS varchar), CAST(p AS varchar), date_format(t, '%s.%f %%f'), to_iso8601(t AT TIME ZONE 'UTC'),
                      to_unixtime(t), array_join(ARRAY[t], ',')
                    FROM (SELECT max(at) AS t, max(plain) AS p FROM fine_times)""")
                            .get(0))
                    .containsExactly(
                            TIME,
                            "1969-12-31 23:59:58.123",
                            "58.123756 %f",
                            "1969-12-31T23:59:58.123756Z",
                            -1.876244,
                            TIME);
        }
    }

    @WithEachDriver
    void lambdasKeepTheDigits(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            assertThat(rows(
                                    connection,
                                    """
                    SELECT transform(seen, x -> CAST(x AS varchar))[1],
                      cardinality(filter(seen, x -> CAST(x AS varchar) = CAST(at AS varchar))),
                      transform(transform(ARRAY[1], i -> at), x -> CAST(x AS varchar))[1],
                      zip_with(ARRAY[plain], seen, (p, x) -> CAST(p AS varchar) || '/' || CAST(x AS varchar))[1],
                      reduce(seen, plain, (latest, x) -> greatest(latest, x), latest -> CAST(latest AS varchar)),
                      CAST(transform(seen, x -> CAST(x AS timestamp))[1] AS varchar),
                      CAST(CAST(seen AS array(timestamp))[1] AS varchar),
                      array_join(CAST(ROW(seen, at) AS row(a array(timestamp), b varchar)).a, ',')
                    FROM fine_times""")
                            .get(0))
                    .containsExactly(
                            TIME, 1L, TIME, "1969-12-31 23:59:58.123/" + TIME, TIME, ROUNDED, ROUNDED, ROUNDED);
        }
    }

    @Test
    void theDigitsFollowAValueThroughAQuery() throws SQLException {
        String fine = "CAST('" + TIME + "' AS timestamp(6))";
        try (Connection trino = connect("trino")) {
            assertThat(rows(
                                    trino,
                                    """
                    WITH latest AS (SELECT max(at) AS t FROM fine_times)
                    SELECT (SELECT CAST(t AS varchar) FROM latest), typeof(t), CAST(v AS varchar), iso, typeof(p)
                    FROM latest, (VALUES (%1$s, to_iso8601(%1$s), TIMESTAMP '2025-01-01 00:00:00')) AS given (v, iso, p)"""
                                            .formatted(fine))
                            .get(0))
                    .containsExactly(TIME, "timestamp(6)", TIME, TIME.replace(' ', 'T'), "timestamp(3)");
            assertThat(
                            value(
                                    trino,
                                    "SELECT max(text) FROM (SELECT plain, CAST(plain AS varchar) AS text FROM fine_times UNION ALL SELECT at, '' FROM fine_times)"))
                    .isEqualTo("1969-12-31 23:59:58.123");
            update(trino, "CREATE VIEW fine_latest AS SELECT max(at) AS t FROM fine_times");
            assertThat(rows(trino, "DESCRIBE fine_latest").get(0)).contains("timestamp(6)");
        }
    }

    @Test
    void trinosLiteralsAndParametersHaveTheDigitsThatAreWritten() throws SQLException {
        String literal = "TIMESTAMP '" + TIME + "'";
        try (Connection trino = connect("trino")) {
            assertThat(typed(trino, literal + ", to_iso8601(" + literal + "), TIMESTAMP '" + ROUNDED + "'"))
                    .containsExactly(
                            "timestamp(6) " + TIME, "varchar " + TIME.replace(' ', 'T'), "timestamp(3) " + ROUNDED);
            assertThat(rows(
                            trino,
                            "EXECUTE IMMEDIATE 'SELECT ?, typeof(?), typeof(?)' USING %s, TIMESTAMP '%s000', TIMESTAMP '%2$s'"
                                    .formatted(literal, ROUNDED)))
                    .containsExactly(List.of(Timestamp.valueOf(TIME), "timestamp(6)", "timestamp(3)"));
            update(
                    trino,
                    "CREATE TABLE fine_literals AS SELECT DISTINCT t FROM (VALUES %s, TIMESTAMP '%s') AS given (t)"
                            .formatted(literal, ROUNDED));
            assertThat(rows(trino, "SELECT CAST(t AS varchar) FROM fine_literals ORDER BY t"))
                    .containsExactly(List.of(TIME), List.of(ROUNDED + "000"));
        }
    }

    @WithEachDriver
    void aCastRoundsALiteralAndAParameter(String driver) throws SQLException {
        String literal = "TIMESTAMP '2024-12-31 23:59:59.9996'";
        try (Connection connection = connect(driver)) {
            assertThat(rows(
                            connection,
                            "EXECUTE IMMEDIATE 'SELECT CAST(? AS timestamp), CAST(%s AS timestamp)' USING %s"
                                    .formatted(literal.replace("'", "''"), literal)))
                    .hasToString("[[2025-01-01 00:00:00.0, 2025-01-01 00:00:00.0]]");
        }
    }

    @Test
    void aLiteralKeepsItsDigitsWhenItGainsAZone() throws SQLException {
        String literal = "TIMESTAMP '" + TIME + "'";
        try (Connection trino = connect("trino")) {
            update(trino, "CREATE TABLE fine_zoned (at timestamp(6))");
            update(
                    trino,
                    "INSERT INTO fine_zoned VALUES %1$s, %1$s AT TIME ZONE 'UTC', TIMESTAMP '%2$s UTC'"
                            .formatted(literal, TIME));
            assertThat(value(trino, "SELECT count(*) FROM fine_zoned WHERE at = " + literal + " AT TIME ZONE 'UTC'"))
                    .isEqualTo(3L);
            assertThat(value(trino, "SELECT DISTINCT at FROM fine_zoned")).isEqualTo(Timestamp.valueOf(TIME));
        }
    }

    @Test
    void furtherDigitsAreCutWithAWarning() throws SQLException {
        try (Connection trino = connect("trino");
                Statement statement = trino.createStatement()) {
            statement.execute("CREATE TABLE fine_cut (at timestamp(6))");
            statement.execute("INSERT INTO fine_cut VALUES TIMESTAMP '" + TIME + "789'");
            assertThat((Throwable) statement.getWarnings()).hasMessageContaining("Timestamps cut to microseconds");
            statement.execute("INSERT INTO fine_cut VALUES TIMESTAMP '" + TIME + "000'");
            assertThat((Throwable) statement.getWarnings()).isNull();
            assertThat(value(trino, "SELECT DISTINCT at FROM fine_cut")).isEqualTo(Timestamp.valueOf(TIME));
        }
    }

    @Test
    void prestosDriverPassesTheDigitsAsText() throws SQLException {
        try (Connection presto = connect("presto");
                PreparedStatement query =
                        presto.prepareStatement("SELECT at FROM fine_times WHERE at = CAST(? AS timestamp(6))")) {
            query.setString(1, TIME);
            try (ResultSet row = query.executeQuery()) {
                assertThat(row.next()).isTrue();
                assertThat(row.getString(1)).isEqualTo(TIME);
            }
        }
    }
}
