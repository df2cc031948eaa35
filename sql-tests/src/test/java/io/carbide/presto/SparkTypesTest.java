package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.router.Request;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;

/** What only Spark's dialect can declare, as the drivers see it. */
class SparkTypesTest {
    @BeforeAll
    static void declare() {
        for (String sql : List.of(
                "CREATE DATABASE spark_types",
                """
                CREATE VIEW spark_types.times AS SELECT TIMESTAMP_NTZ '2025-03-01 12:00:00.123' AS at,
                  make_dt_interval(-1, -2, 0, -0.5) AS length, make_ym_interval(1, 2) AS age,
                  array(make_dt_interval(0, 1)) AS lengths, map('k', make_ym_interval(0, -1)) AS ages""",
                "CREATE TABLE spark_types.filled (driver STRING, n INT DEFAULT 6 * 7)")) {
            TestServer.warehouse().execute(Request.of(sql)).close();
        }
    }

    @WithEachDriver
    void aViewIsListedWithTheTypeOfAWidenedColumn(String driver) throws SQLException {
        String table = "spark_types.narrow_" + driver;
        try (Connection connection = connect(driver)) {
            TestServer.warehouse()
                    .execute(Request.of("CREATE TABLE " + table + " (n INT)"))
                    .close();
            assertThat(typesAfter(
                            connection,
                            driver,
                            "CREATE VIEW spark_types.above_" + driver + " AS SELECT n FROM " + table))
                    .containsExactly(List.of("integer"));
            assertThat(typesAfter(connection, driver, "ALTER TABLE " + table + " ALTER COLUMN n TYPE BIGINT"))
                    .containsExactly(List.of("bigint"));
            assertThat(rows(connection, "DESCRIBE spark_types.above_" + driver).get(0))
                    .contains("bigint");
        }
    }

    private static List<List<Object>> typesAfter(Connection connection, String driver, String sql) throws SQLException {
        TestServer.warehouse().execute(Request.of(sql)).close();
        return rows(connection.getMetaData().getColumns(null, "spark_types", "above_" + driver, "%"), "TYPE_NAME");
    }

    @WithEachDriver
    void localTimesAndIntervalsArriveAsPrestos(String driver) throws SQLException {
        try (Connection connection = connect(driver);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM spark_types.times")) {
            assertThat(result.getMetaData().getColumnType(1)).isEqualTo(Types.TIMESTAMP);
            assertThat(result.getMetaData().getColumnTypeName(2)).isEqualToIgnoringCase("interval day to second");
            assertThat(result.getMetaData().getColumnTypeName(3)).isEqualToIgnoringCase("interval year to month");
            List<Object> row = rows(result).get(0);
            assertThat(row.get(0)).isEqualTo(Timestamp.valueOf("2025-03-01 12:00:00.123"));
            assertThat(row.get(1)).hasToString("-1 02:00:00.500");
            assertThat(row.get(2)).hasToString("1-2");
            assertThat(((Object[]) ((Array) row.get(3)).getArray())[0]).hasToString("0 01:00:00.000");
            assertThat(row.get(4)).hasToString("{k=-0-1}");
        }
    }

    @WithEachDriver
    void defaultsAreListedAndFilledIn(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            assertThat(rows(
                            connection.getMetaData().getColumns(null, "spark_types", "filled", null),
                            "COLUMN_NAME",
                            "COLUMN_DEF"))
                    .containsExactly(Arrays.asList("driver", null), List.of("n", "6 * 7"));
            update(connection, "INSERT INTO spark_types.filled (driver) VALUES ('" + driver + "')");
            assertThat(rows(connection, "SELECT n FROM spark_types.filled WHERE driver = '" + driver + "'"))
                    .containsExactly(List.of(42));
        }
    }

    @WithEachDriver
    void aFeedsSchemaChangesAreTranslatedAndListed(String driver) throws SQLException {
        String table = "carbide.spark_types.feed_" + driver;
        try (Connection connection = connect(driver)) {
            for (String sql : List.of(
                    "ALTER TABLE IF EXISTS %s ADD COLUMN n INTEGER",
                    "CREATE TABLE %s (k INTEGER NOT NULL, s ROW(a INTEGER))",
                    "ALTER TABLE IF EXISTS %s ADD COLUMN IF NOT EXISTS k INTEGER",
                    "ALTER TABLE %s ADD COLUMN IF NOT EXISTS s.\"b\" VARBINARY FIRST",
                    "ALTER TABLE %s RENAME COLUMN IF EXISTS n TO m",
                    "ALTER TABLE %s DROP COLUMN IF EXISTS n",
                    "ALTER TABLE %s ALTER COLUMN k DROP NOT NULL",
                    "ALTER TABLE %s ALTER COLUMN k SET DATA TYPE BIGINT",
                    "COMMENT ON COLUMN %s.\"k\" IS 'the caller''s \\'",
                    "COMMENT ON TABLE %s IS 'calls'")) {
                update(connection, sql.formatted(table));
            }
            DatabaseMetaData listed = connection.getMetaData();
            assertThat(rows(
                            listed.getColumns(null, "spark_types", "feed_" + driver, null),
                            "TYPE_NAME",
                            "IS_NULLABLE",
                            "REMARKS"))
                    .containsExactly(
                            List.of("bigint", "YES", "the caller's \\"),
                            Arrays.asList(
                                    "row(b varbinary," + (driver.equals("presto") ? "" : " ") + "a integer)",
                                    "YES",
                                    null));
            assertThat(rows(listed.getTables(null, "spark_types", "feed_" + driver, null), "REMARKS"))
                    .containsExactly(List.of("calls"));
        }
    }
}
