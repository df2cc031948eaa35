package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.hive.TestEndpoint;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The types that values have and columns do not, on their way to and from clients. */
class ValueTypesTest {
    private static final String ID = "12151fd2-7586-11e9-8f9e-2a86e4085a59";
    private static final String VALUES = "TIME '01:02:03.456' AS t, UUID '" + ID + "' AS u, JSON '[1, \"a\"]' AS j";

    @WithEachDriver
    void aTimeIsAParameterAndAResult(String driver) throws SQLException {
        Time time = Time.valueOf("13:02:03");
        try (Connection connection = connect(driver);
                PreparedStatement query = connection.prepareStatement("SELECT ?, ? > TIME '13:00', hour(?)")) {
            query.setTime(1, time);
            query.setTime(2, time);
            query.setNull(3, Types.TIME);
            ResultSet result = query.executeQuery();

            assertThat(result.getMetaData().getColumnType(1)).isEqualTo(Types.TIME);
            assertThat(rows(result)).hasToString("[[13:02:03, true, null]]");
        }
    }

    @Test
    void trinosParametersKeepTheirDigitsAndZones() throws SQLException {
        ZonedDateTime zoned = ZonedDateTime.parse("2024-03-15T01:02:03.456789+09:00[Asia/Tokyo]");
        try (Connection trino = connect("trino");
                PreparedStatement query = trino.prepareStatement("SELECT ?, ?, CAST(? AS uuid)")) {
            query.setObject(1, LocalTime.parse("01:02:03.456789"), Types.TIME);
            query.setObject(2, "2024-03-15 01:02:03.456789 Asia/Tokyo", Types.TIMESTAMP_WITH_TIMEZONE);
            query.setString(3, ID);
            ResultSet result = query.executeQuery();
            result.next();

            assertThat(result.getMetaData().getColumnTypeName(1)).isEqualTo("time(6)");
            assertThat(result.getString(1)).isEqualTo("01:02:03.456789");
            assertThat(result.getObject(2, ZonedDateTime.class)).isEqualTo(zoned);
            assertThat(UUID.fromString(result.getString(3))).hasToString(ID);
            // Python's client sends each parameter as a literal of its type.
            assertThat(rows(
                            trino,
                            "EXECUTE IMMEDIATE 'SELECT typeof(?), ? = ?' USING TIME '01:02:03.000', UUID '" + ID
                                    + "', UUID '" + ID + "'"))
                    .containsExactly(List.of("time(3)", true));
        }
    }

    @Test
    void prestoGetsMicrosecondsOfATimeAsText() throws SQLException {
        try (Connection presto = connect("presto")) {
            assertThat(rows(presto, "SELECT CAST('01:02:03.456789' AS time(6))"))
                    .containsExactly(List.of("01:02:03.456789"));
        }
    }

    @Test
    void viewsHoldThemAndOtherClientsGetText() throws SQLException {
        List<Object> texts = List.of("01:02:03.456", ID, "[1,\"a\"]");
        String folder = TestWarehouse.newFolder().resolve("copy").toString();
        try (Connection trino = connect("trino")) {
            update(trino, "CREATE VIEW only_values AS SELECT " + VALUES);
            assertThat(rows(trino, "SELECT typeof(t), typeof(u), json_array_length(j) FROM only_values"))
                    .containsExactly(List.of("time(3)", "uuid", 2L));
            update(trino, "COPY (SELECT * FROM only_values) TO '" + folder + "'");
        }
        assertThat(TestWarehouse.sql("SELECT * FROM parquet.`" + folder + "`")).containsExactly(texts);
        for (String dialect : List.of("trino", "spark")) {
            Request overHttp = Request.of("SELECT * FROM only_values").withSettings(Map.of("carbide.dialect", dialect));
            try (Reply reply =
                    new ChosenDialect(TestWarehouse.shared()).newQuery(overHttp).run()) {
                assertThat(reply.rows()).toIterable().containsExactly(texts);
            }
        }
    }

    @Test
    void hivesClientsGetText() throws SQLException, IOException {
        try (Connection trino = connect("trino");
                TestEndpoint endpoint = new TestEndpoint();
                Connection hive = endpoint.connect("default")) {
            update(
                    trino,
                    "CREATE VIEW values_for_hive AS SELECT " + VALUES
                            + ", ARRAY[TIMESTAMP '2024-01-01 00:00 Asia/Tokyo'] AS z");
            assertThat(TestEndpoint.run(hive, "SELECT * FROM values_for_hive"))
                    .containsExactly("01:02:03.456|" + ID + "|[1,\"a\"]|[\"2024-01-01 00:00:00.000 Asia/Tokyo\"]");
            assertThat(TestEndpoint.run(hive, "DESCRIBE values_for_hive"))
                    .containsExactly("t|string|", "u|string|", "j|string|", "z|array<string>|");
            assertThat(TestEndpoint.run(hive, "DESCRIBE values_for_hive u")).containsExactly("u|string|");
            assertThat(TestEndpoint.run(hive, "DESCRIBE FORMATTED values_for_hive u"))
                    .contains("data_type|string");
            try (ResultSet column = hive.getMetaData().getColumns(null, "default", "values_for_hive", "u")) {
                column.next();
                assertThat(column.getString("TYPE_NAME")).isEqualTo("STRING");
            }
        }
    }

    @Test
    void pythonsEarlyYearsAreRead() throws SQLException {
        try (Connection trino = connect("trino")) {
            assertThat(
                            rows(
                                    trino,
                                    "EXECUTE IMMEDIATE 'SELECT CAST(? AS varchar), year(?)' USING DATE '1-01-01', TIMESTAMP '987-06-05 04:03:02.000000'"))
                    .containsExactly(List.of("0001-01-01", 987L));
        }
    }

    @Test
    void tablesRefuseThemByName() throws SQLException {
        try (Connection trino = connect("trino")) {
            update(trino, "CREATE TABLE ids AS SELECT CAST(uuid() AS varchar) AS id");
            Map.of(
                            "CREATE TABLE never (t time)", "TIME",
                            "CREATE TABLE never (j array(json))", "JSON",
                            "CREATE TABLE never AS SELECT ARRAY[localtime] AS t", "TIME",
                            "INSERT INTO ids VALUES (uuid())", "UUID",
                            "UPDATE ids SET id = json_parse('1')", "JSON")
                    .forEach((sql, type) -> assertThatThrownBy(() -> update(trino, sql))
                            .hasMessageContaining("A table cannot hold the type " + type));
        }
    }
}
