package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static io.carbide.presto.TestServer.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.carbide.router.Request;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The dialect's statements other than queries, through the real drivers. */
@Tag("slow")
class DialectStatementsTest {
    private static final String REFUSED = " => ";
    private static final int NOT_SUPPORTED = 13;

    @Test
    void eachKindOfStatementRunsOrIsRefusedByName() throws SQLException, IOException {
        List<String> lines = Resources.readLines(Resources.getResource("statement-kinds.txt"), UTF_8).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
        SoftAssertions each = new SoftAssertions();
        try (Connection trino = connect("trino");
                Statement statement = trino.createStatement()) {
            for (String line : lines) {
                String name = StringUtils.substringAfterLast(line, REFUSED);
                try {
                    statement.execute(StringUtils.substringBeforeLast(line, REFUSED));
                    each.assertThat(name).as("%s ran", line).isEmpty();
                } catch (SQLException e) {
                    each.assertThat(!name.isEmpty()
                                    && e.getErrorCode() == NOT_SUPPORTED
                                    && e.getMessage().contains(name))
                            .as("%s failed with %d %s", line, e.getErrorCode(), e.getMessage())
                            .isTrue();
                }
            }
        }
        each.assertAll();
    }

    @WithEachDriver
    void valuesMayBeParametersAndNullsAlone(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            update(connection, "CREATE OR REPLACE TABLE one_column (n integer)");

            assertThat(update(connection, "EXECUTE IMMEDIATE 'INSERT INTO one_column VALUES (?), (?)' USING 1, 2"))
                    .isEqualTo(2);
            update(connection, "INSERT INTO one_column VALUES (NULL), (NULL)");

            assertThat(rows(connection, "SELECT count(*), sum(n) FROM one_column"))
                    .containsExactly(List.of(4L, 3L));
            assertThat(rows(connection, "VALUES (true, NULL), (false, NULL)"))
                    .containsExactly(asList(true, null), asList(false, null));
        }
    }

    @WithEachDriver
    void onlyNamesInItNeedTheSessionsSchema(String driver) throws SQLException {
        String schema = "not_yet_" + driver;
        try (Connection connection = connect(driver)) {
            update(connection, "CREATE OR REPLACE TABLE elsewhere AS SELECT 7 AS n");
            connection.setSchema(schema);

            assertThat(rows(connection, "SELECT n, current_schema FROM default.elsewhere"))
                    .containsExactly(List.of(7, schema));
            assertThat(update(connection, "INSERT INTO default.elsewhere VALUES 8"))
                    .isOne();
            assertThatThrownBy(() -> rows(connection, "SELECT * FROM elsewhere"))
                    .hasMessageContaining("elsewhere");
            assertThatThrownBy(() -> update(connection, "CREATE TABLE made AS SELECT 1 AS n"))
                    .hasMessageContaining(schema + " does not exist");
            update(connection, "DROP TABLE IF EXISTS elsewhere");
            assertThatThrownBy(() -> TestServer.warehouse()
                            .execute(Request.of("SELECT 1").withDatabase(schema)))
                    .as("Spark's dialect, on the same pooled session")
                    .hasMessageContaining(schema);

            update(connection, "CREATE SCHEMA " + schema);
            update(connection, "CREATE TABLE made AS SELECT sum(n) AS n FROM default.elsewhere");
            assertThat(value(connection, "SELECT n FROM " + schema + ".made")).isEqualTo(15L);
        }
    }

    @Test
    void aZonedTimeIsStoredAsItsInstantAndUnitesWithStoredOnes() throws SQLException {
        try (Connection trino = connect("trino")) {
            update(trino, "CREATE TABLE instants (at timestamp(6) with time zone)");
            update(trino, "INSERT INTO instants VALUES TIMESTAMP '1970-01-01 01:00:01.000002 +01:00'");
            String later = "SELECT TIMESTAMP '1970-01-01 00:00:03 UTC'";

            assertThat(rows(
                            trino,
                            "SELECT to_unixtime(at), typeof(at) LIKE '%with time zone' FROM (SELECT at FROM instants UNION ALL "
                                    + later + ") ORDER BY 1"))
                    .containsExactly(List.of(1.000002, true), List.of(3.0, true));
            assertThat(rows(trino, later + " EXCEPT SELECT at FROM instants")).hasSize(1);
        }
    }

    @Test
    void theConnectorsPropertiesLayATableOut() throws SQLException {
        try (Connection trino = connect("trino")) {
            update(
                    trino,
                    """
                    CREATE TABLE like_hive WITH (format = 'ORC', partitioned_by = ARRAY['region'], bucketed_by = ARRAY['id'],
                      bucket_count = 2, sorted_by = ARRAY['id ASC NULLS FIRST'])
                    AS SELECT * FROM (VALUES (1, 'north'), (2, 'south')) AS t (id, region)""");
            update(
                    trino,
                    """
                    CREATE TABLE like_iceberg (id integer, at timestamp, k bigint)
                    WITH (partitioning = ARRAY['month(at)', 'truncate("id", 10)', 'bucket(k, 4)'])""");
            update(
                    trino,
                    """
                    CREATE TABLE like_carbide (id integer) WITH (partitioned_by = ARRAY['id'], partition_type = 'RANGE',
                      range_info = ARRAY[10, 20], "it's" = 'kept')""");

            assertThat(definitionOf("like_hive"))
                    .contains(
                            "PARTITIONEDBY(region",
                            "'BUCKET_NUMBER'='2'",
                            "'BUCKET_COLUMNS'='id'",
                            "'SORT_COLUMNS'='id'");
            assertThat(rows(trino, "SHOW PARTITIONS like_hive")).hasSize(2);
            assertThat(definitionOf("like_iceberg"))
                    .contains("'PARTITION_INTERVAL'='1month", "'SUBPARTITION_INTERVAL'='10'", "'BUCKET_COLUMNS'='k'");
            assertThat(definitionOf("like_carbide")).contains("'RANGE_INFO'='10,20'", "'it\\'s'='kept'");

            update(
                    trino,
                    "ALTER TABLE like_hive SET PROPERTIES partitioning = ARRAY['id'], sorted_by = ARRAY['region']");
            assertThat(definitionOf("like_hive")).contains("PARTITIONEDBY(id", "'SORT_COLUMNS'='region'");
            update(trino, "ALTER TABLE like_hive SET PROPERTIES sorted_by = DEFAULT");
            update(trino, "ALTER TABLE like_hive SET PROPERTIES partitioning = DEFAULT");
            assertThat(definitionOf("like_hive")).doesNotContain("PARTITIONEDBY", "'SORT_COLUMNS'='region'");
            assertThat(rows(trino, "SELECT * FROM like_hive ORDER BY id"))
                    .containsExactly(List.of(1, "north"), List.of(2, "south"));
        }
    }

    private static String definitionOf(String table) {
        return TestWarehouse.sql("SHOW CREATE TABLE " + table).toString().replaceAll("[\\s`]", "");
    }

    @WithEachDriver
    void statisticsAndEstimatesHaveTheEnginesShapes(String driver) throws SQLException, IOException {
        try (Connection connection = connect(driver);
                Statement statement = connection.createStatement()) {
            update(
                    connection,
                    """
                    CREATE OR REPLACE TABLE measured WITH (partitioned_by = ARRAY['k'], auto_analyze = false)
                    AS SELECT * FROM (VALUES ('ab', 1), (NULL, 1), ('cde', 1), ('ab', 5)) AS t (v, k)""");
            assertThat(rows(connection, "SHOW STATS FOR measured"))
                    .contains(
                            asList("k", null, null, null, null, null, null),
                            asList(null, null, null, null, 4.0, null, null));

            update(connection, "ANALYZE measured");
            assertThat(rows(
                            statement.executeQuery("SHOW STATS FOR measured"),
                            "column_name data_size distinct_values_count nulls_fraction row_count low_value high_value"
                                    .split(" ")))
                    .containsExactly(
                            asList("v", 7.0, 2.0, 0.25, null, null, null),
                            asList("k", null, 2.0, 0.0, null, "1", "5"),
                            asList(null, null, null, null, 4.0, null, null));
            assertThat(rows(connection, "SHOW STATS FOR (SELECT * FROM \"measured\" WHERE k = 5)"))
                    .contains(asList(null, null, null, null, 1.0, null, null));

            JsonNode io = new ObjectMapper().readTree((String)
                    value(connection, "EXPLAIN (TYPE IO, FORMAT JSON) SELECT v FROM measured WHERE k = 1"));
            assertThat(io.at("/inputTableColumnInfos/0/table/schemaTable/table").asText())
                    .isEqualTo("measured");
            assertThat(io.at("/estimate/outputRowCount").asDouble()).isEqualTo(3);
            assertThat(io.at("/estimate/outputSizeInBytes").asDouble()).isPositive();

            update(connection, "INSERT INTO measured VALUES ('f', 9)");
            assertThat(rows(connection, "SHOW STATS FOR measured"))
                    .contains(asList("k", null, 2.0, 0.0, null, null, null));

            assertThat(rows(statement.executeQuery("EXPLAIN (TYPE VALIDATE) SELECT k / 0 FROM measured"), "Valid"))
                    .containsExactly(List.of(true));
            assertThatThrownBy(() -> rows(connection, "EXPLAIN (TYPE VALIDATE) SELECT nothing FROM measured"))
                    .hasMessageContaining("nothing");
        }
    }
}
