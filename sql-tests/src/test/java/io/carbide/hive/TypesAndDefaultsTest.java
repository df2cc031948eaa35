package io.carbide.hive;

import static io.carbide.hive.TestEndpoint.linesOf;
import static io.carbide.hive.TestEndpoint.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class TypesAndDefaultsTest {
    private static TestEndpoint endpoint;

    @BeforeAll
    static void start() throws IOException {
        endpoint = new TestEndpoint();
    }

    @AfterAll
    static void stop() throws IOException {
        endpoint.close();
    }

    @Test
    void localTimesAndIntervalsArriveAsHives() throws SQLException {
        try (Connection connection = endpoint.connect("?spark.sql.session.timeZone=Asia/Tokyo");
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        """
                        SELECT TIMESTAMP_NTZ '2025-03-01 12:00:00.000001', make_dt_interval(-1, -2, 0, -0.5),
                          make_ym_interval(1, 2), map(make_ym_interval(0, -1), array(make_dt_interval(0, 1)))""")) {
            row.next();
            assertThat(row.getObject(1)).isEqualTo(Timestamp.valueOf("2025-03-01 12:00:00.000001"));
            assertThat(row.getObject(2)).isEqualTo(new HiveIntervalDayTime(-1, -2, 0, 0, -500_000_000));
            assertThat(row.getObject(3)).isEqualTo(new HiveIntervalYearMonth(1, 2));
            assertThat(row.getObject(4)).isEqualTo("{\"-0-1\":[\"0 01:00:00.000000000\"]}");
        }
    }

    @Test
    void columnsAreListedWithTheirDefaults() throws SQLException {
        try (Connection connection = endpoint.connect("")) {
            run(connection, "CREATE DATABASE hs2_defaults");
            run(connection, "CREATE TABLE hs2_defaults.carbon (k INT, n INT DEFAULT 6 * 7)");
            run(connection, "CREATE TABLE hs2_defaults.plain (at TIMESTAMP_NTZ, s STRING DEFAULT 'x') USING parquet");
            assertThat(linesOf(
                            connection.getMetaData().getColumns(null, "hs2_defaults", "%", "%"),
                            "COLUMN_NAME",
                            "DATA_TYPE",
                            "COLUMN_DEF"))
                    .containsExactly("k|4|null", "n|4|6 * 7", "at|93|null", "s|12|'x'");
        }
    }

    @Test
    void commentsAndNotNullAreListedAsTheyChange() throws SQLException {
        try (Connection connection = endpoint.connect("")) {
            run(connection, "CREATE DATABASE hs2_comments");
            run(connection, "CREATE TABLE hs2_comments.t (k INT NOT NULL, n INT NOT NULL)");
            run(connection, "CREATE VIEW hs2_comments.v COMMENT 'one' AS SELECT 1");
            run(connection, "ALTER TABLE IF EXISTS hs2_comments.t ALTER COLUMN IF EXISTS n DROP NOT NULL");
            run(connection, "COMMENT ON COLUMN hs2_comments.t.k IS 'key'");
            run(connection, "COMMENT ON TABLE hs2_comments.t IS 'calls'");
            DatabaseMetaData listed = connection.getMetaData();
            assertThat(linesOf(listed.getColumns(null, "hs2_comments", "t", "%"), "IS_NULLABLE", "REMARKS"))
                    .containsExactly("NO|key", "YES|null");
            assertThat(linesOf(listed.getTables(null, "hs2_comments", "%", null), "REMARKS"))
                    .containsExactly("calls", "one");
        }
    }

    @Test
    void microsecondsArriveAsHivesTimestamp() throws SQLException {
        try (Connection connection = endpoint.connect("")) {
            run(
                    connection,
                    "CREATE TABLE hs2_micros AS SELECT CAST('1969-12-31 23:59:59.000001' AS TIMESTAMP(6)) AS at");
            assertThat(run(connection, "SELECT at FROM hs2_micros")).containsExactly("1969-12-31 23:59:59.000001");
            assertThat(linesOf(
                            connection.getMetaData().getColumns(null, "default", "hs2_micros", "%"),
                            "DATA_TYPE",
                            "TYPE_NAME"))
                    .containsExactly("93|TIMESTAMP");
        }
    }
}
