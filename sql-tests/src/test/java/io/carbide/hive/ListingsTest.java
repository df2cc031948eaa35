package io.carbide.hive;

import static io.carbide.hive.TestEndpoint.linesOf;
import static io.carbide.hive.TestEndpoint.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The expected columns and rows are those of Hive 3.1.3's {@code DDLTask} and {@code TextMetaDataFormatter}. */
class ListingsTest {
    private static TestEndpoint endpoint;
    private static Connection connection;

    @BeforeAll
    static void start() throws IOException, SQLException {
        endpoint = new TestEndpoint();
        for (String statement : List.of(
                "CREATE DATABASE shown COMMENT 'For lists' WITH DBPROPERTIES ('team'='a, b', 'password'='hush')",
                """
                CREATE TABLE shown.calls (k INT COMMENT 'The key', at TIMESTAMP(6)) COMMENT 'All calls'
                PARTITIONED BY (day STRING, region STRING) TBLPROPERTIES ('team'='billing')""",
                "INSERT INTO shown.calls VALUES (1, NULL, '2025-03-01', 'north')",
                """
                CREATE TABLE shown.ranged (k INT) PARTITIONED BY (n INT)
                TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='10')""",
                "CREATE TABLE shown.texts (k INT) PARTITIONED BY (day STRING) STORED AS TEXTFILE TBLPROPERTIES ('a'='b')",
                "ALTER TABLE shown.texts ADD PARTITION (day = 'x')",
                "CREATE VIEW shown.keys AS SELECT k FROM shown.calls")) {
            TestWarehouse.sql(statement);
        }
        connection = endpoint.connect("shown");
    }

    @AfterAll
    static void stop() throws IOException, SQLException {
        connection.close();
        endpoint.close();
    }

    private static List<String> answer(String sql) throws SQLException {
        return answer(connection, sql);
    }

    /** The names of the columns, and then the rows. */
    private static List<String> answer(Connection from, String sql) throws SQLException {
        try (Statement statement = from.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> names = new ArrayList<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                names.add(rows.getMetaData().getColumnName(i));
            }
            List<String> lines = new ArrayList<>(List.of(String.join("|", names)));
            lines.addAll(linesOf(rows));
            return lines;
        }
    }

    @Test
    void listsHaveOneColumn() throws SQLException {
        assertThat(answer("SHOW SCHEMAS LIKE 'show*'")).containsExactly("database_name", "shown");
        assertThat(answer("show tables;")).containsExactly("tab_name", "calls", "keys", "ranged", "texts");
        assertThat(answer("SHOW TABLES IN `shown` 'c*|t*'")).containsExactly("tab_name", "calls", "texts");
        assertThat(answer("SHOW VIEWS")).containsExactly("tab_name", "keys");
        assertThat(answer("SHOW FUNCTIONS LIKE 'upper'")).containsExactly("tab_name", "upper");
        assertThat(answer("SHOW COLUMNS IN calls")).containsExactly("field", "k", "at", "day", "region");
        assertThat(answer("SHOW COLUMNS FROM calls IN shown LIKE 'K|*a*'")).containsExactly("field", "k", "at", "day");
        assertThat(answer("SHOW PARTITIONS calls")).containsExactly("partition", "day=2025-03-01/region=north");
        assertThat(answer("SHOW PARTITIONS texts")).containsExactly("partition", "day=x");
        assertThat(answer("SHOW PARTITIONS ranged LEVEL 1")).startsWith("partition|rows|bytes|files");
    }

    @Test
    void aPartitionsNameIsEscapedAsHivesFoldersAre() throws SQLException {
        TestWarehouse.sql("CREATE TABLE odd_names (k INT) PARTITIONED BY (dt STRING)");
        TestWarehouse.sql("INSERT INTO odd_names VALUES (1, 'a/b=c'), (2, NULL)");
        assertThat(answer("SHOW PARTITIONS default.odd_names"))
                .containsExactly("partition", "dt=__HIVE_DEFAULT_PARTITION__", "dt=a%2Fb%3Dc");
        assertThat(TestWarehouse.sql("SHOW PARTITIONS odd_names"))
                .map(row -> row.get(0))
                .containsExactly("dt=NULL", "dt=a/b=c");
        TestWarehouse.sql("DROP TABLE odd_names");
    }

    @Test
    void aTemporaryViewHidesTheTableOfItsNameAndIsInNoDatabase() throws SQLException {
        try (Connection other = endpoint.connect("shown")) {
            run(other, "CREATE TEMPORARY VIEW texts AS SELECT 'x' AS day");
            run(other, "CREATE TEMPORARY VIEW draft AS SELECT 1 AS n");
            assertThat(run(other, "SHOW TABLES")).containsExactly("calls", "draft", "keys", "ranged", "texts");
            assertThat(run(other, "SHOW TABLES IN shown")).doesNotContain("draft");
            assertThat(run(other, "DESCRIBE texts")).containsExactly("day|string|");
            assertThat(run(other, "DESCRIBE FORMATTED draft"))
                    .containsExactly("# col_name|data_type|comment", "n|int|");
        }
    }

    @Test
    void describeRepeatsHiveStylePartitionColumns() throws SQLException {
        assertThat(answer("DESCRIBE shown.calls"))
                .containsExactly(
                        "col_name|data_type|comment",
                        "k|int|The key",
                        "at|timestamp|",
                        "day|string|",
                        "region|string|",
                        "|null|null",
                        "# Partition Information|null|null",
                        "# col_name|data_type|comment",
                        "day|string|",
                        "region|string|");
        assertThat(run(connection, "DESC texts"))
                .containsExactly(
                        "k|int|",
                        "day|string|",
                        "|null|null",
                        "# Partition Information|null|null",
                        "# col_name|data_type|comment",
                        "day|string|");
        assertThat(run(connection, "DESCRIBE ranged")).containsExactly("k|int|", "n|int|");
        assertThat(run(connection, "DESCRIBE calls k")).containsExactly("k|int|The key");
        assertThat(run(connection, "DESCRIBE texts k")).containsExactly("k|int|");
        assertThat(answer("DESCRIBE FORMATTED calls k")).startsWith("column_property|value", "col_name|k");
    }

    @Test
    void detailsHaveHivesLabels() throws SQLException {
        assertThat(run(connection, "DESCRIBE FORMATTED calls"))
                .startsWith("# col_name|data_type|comment", "k|int|The key", "at|timestamp|", "|null|null")
                .containsSubsequence(
                        "# Detailed Table Information|null|null",
                        "Database:           |shown               |null",
                        "Table Type:         |MANAGED_TABLE       |null",
                        "Table Parameters:|null|null",
                        "|comment             |All calls           ",
                        "|numRows             |1                   ",
                        "|team                |billing             ",
                        "# Storage Information|null|null",
                        "Num Buckets:        |-1                  |null");
        assertThat(run(connection, "DESCRIBE FORMATTED texts"))
                .contains("InputFormat:        |org.apache.hadoop.mapred.TextInputFormat|null")
                .anyMatch(line -> line.matches("Location: +\\|.*texts\\|null"));
        assertThat(run(connection, "DESCRIBE FORMATTED texts PARTITION (day = 'x')"))
                .contains("# Detailed Partition Information|null|null")
                .anyMatch(line -> line.matches("Location: +\\|.*texts/day=x\\|null"));
        assertThat(run(connection, "DESCRIBE FORMATTED keys"))
                .contains(
                        "Table Type:         |VIRTUAL_VIEW        |null",
                        "View Expanded Text: |SELECT k FROM shown.calls|null");
        assertThat(run(connection, "DESCRIBE EXTENDED calls"))
                .last()
                .asString()
                .startsWith("Detailed Table Information|Table(tableName:calls, dbName:shown, ")
                .contains("partitionKeys:[FieldSchema(name:day, type:string", "tableType:MANAGED_TABLE");
        assertThat(run(connection, "DESCRIBE FORMATTED system.audit")).startsWith("# col_name|data_type|comment");
    }

    @Test
    void definitionsPropertiesDatabasesAndFunctions() throws SQLException {
        assertThat(answer("SHOW CREATE TABLE calls"))
                .startsWith("createtab_stmt", "CREATE TABLE `shown`.`calls` (")
                .contains("STORED AS carbondata");
        assertThat(run(connection, "SHOW CREATE TABLE texts -- as Hive has it")).contains("STORED AS");
        assertThat(run(connection, "SHOW CREATE TABLE keys").get(0)).startsWith("CREATE VIEW");
        assertThat(answer("SHOW TBLPROPERTIES calls"))
                .startsWith("prpt_name|prpt_value")
                .contains("team|billing");
        assertThat(run(connection, "SHOW TBLPROPERTIES calls(\"team\")")).containsExactly("billing|null");
        assertThat(run(connection, "SHOW TBLPROPERTIES texts('a')")).containsExactly("b|null");
        assertThat(run(connection, "SHOW TBLPROPERTIES calls('a')"))
                .containsExactly("Table calls does not have property: a|null");
        List<String> database = answer("DESCRIBE DATABASE EXTENDED shown");
        assertThat(database).hasSize(2).startsWith("db_name|comment|location|owner_name|owner_type|parameters");
        assertThat(database.get(1))
                .startsWith("shown|For lists|file:")
                .endsWith("team=a, b}")
                .doesNotContain("hush");
        assertThat(answer("DESCRIBE FUNCTION upper").get(1)).startsWith("upper(str) - ");
        assertThat(answer("DESCRIBE FUNCTION nope")).containsExactly("tab_name", "Function 'nope' does not exist.");
    }

    @Test
    void aMissingTableIsReportedInHivesWords() {
        for (String name : List.of("Nope", "shown.nope", "nowhere.nope")) {
            for (String statement :
                    List.of("DESCRIBE ", "SHOW COLUMNS IN ", "SHOW CREATE TABLE ", "SHOW PARTITIONS ")) {
                assertThatThrownBy(() -> run(connection, statement + name))
                        .hasMessageContaining("_NOT_FOUND: SemanticException [Error 10001]: Table not found " + name);
            }
        }
        assertThatThrownBy(() -> run(connection, "SHOW COLUMNS IN")).hasMessageStartingWith("SYNTAX_ERROR");
    }

    @Test
    void aSessionCanHaveSparksShapes() throws SQLException {
        try (Connection other = endpoint.connect("shown?carbide.hive_listings=spark")) {
            assertThat(answer(other, "SHOW TABLES LIKE 'calls'"))
                    .containsExactly("database|tableName|isTemporary", "shown|calls|false");
            assertThat(run(other, "DESCRIBE calls")).hasSize(4);
            run(other, "SET carbide.hive_listings = HIVE");
            assertThat(run(other, "SHOW TABLES LIKE 'calls'")).containsExactly("calls");
        }
    }
}
