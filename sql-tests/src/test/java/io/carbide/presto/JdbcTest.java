package io.carbide.presto;

import static io.carbide.presto.TestServer.connect;
import static io.carbide.presto.TestServer.rows;
import static io.carbide.presto.TestServer.update;
import static io.carbide.presto.TestServer.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.sql.Tokens;
import io.carbide.presto.dialect.Argument;
import io.carbide.presto.dialect.Environment;
import io.carbide.presto.dialect.Translation;
import io.carbide.presto.dialect.Translator;
import io.carbide.presto.function.Flavor;
import io.carbide.router.Request;
import io.carbide.router.lane.BoundShape;
import io.carbide.router.lane.Lanes;
import io.carbide.router.result.Reply;
import io.carbide.router.result.Stats;
import io.carbide.testing.TableFiles;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class JdbcTest {
    private static final List<String> AWKWARD = List.of(
            "",
            "it's",
            "\\",
            "\\'; DROP TABLE words; --",
            "a\\nb",
            "line\nbreak\ttab",
            "?",
            "%_",
            "\"`",
            "${x}",
            "é😀",
            "\u0002" + "0\u0005",
            "\\u0041",
            "a,b=c+d%20",
            "/*");

    @BeforeAll
    static void createTables() throws SQLException {
        // The metadata tests list the database's views, and other classes leave theirs behind.
        TestWarehouse.sql("SHOW VIEWS IN default")
                .forEach(view -> TestWarehouse.sql("DROP VIEW default." + view.get(1)));
        try (Connection connection = connect("presto")) {
            update(
                    connection,
                    """
                    CREATE TABLE carbide.default.records (msisdn VARCHAR COMMENT 'the caller''s', seconds BIGINT)
                    PARTITIONED BY (call_day DATE) STORED AS carbondata
                    TBLPROPERTIES ('PARTITION_TYPE'='RANGE', 'RANGE_INFO'='2025-02-01, 2025-03-01', 'SORT_COLUMNS'='msisdn')""");
            assertThat(
                            update(
                                    connection,
                                    """
                    INSERT INTO records SELECT CAST(n AS VARCHAR), n, date_add('day', n % 60, DATE '2025-01-01')
                    FROM UNNEST(sequence(1, 1000)) AS t (n)"""))
                    .isEqualTo(1000);
            update(
                    connection,
                    "CREATE VIEW halves AS SELECT msisdn, seconds / 2 AS half FROM records WHERE seconds > 6");
        }
    }

    @WithEachDriver
    void theQueryThatReplacesATableIsInTheClientsDialect(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            for (String verb : List.of("CREATE OR REPLACE", "REPLACE")) {
                update(connection, verb + " TABLE replaced (n INTEGER, s VARCHAR)");
                update(connection, verb + " TABLE replaced AS SELECT 7 / 2 AS n, ARRAY[10, 20][1] AS e");
                assertThat(rows(connection, "SELECT * FROM replaced")).as(verb).containsExactly(List.of(3, 10));
            }
            update(connection, "DROP TABLE replaced PURGE");
        }
    }

    @WithEachDriver
    void mergesAsTrinoWritesItAndInsertsBatchesWithNoJob(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            String table = "merged_" + driver;
            update(connection, "CREATE TABLE " + table + " (id INTEGER, v VARCHAR, n INTEGER DEFAULT 9)");
            try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO " + table + " VALUES (?, 'old', 0), (?, 'old', 1 / 2)")) {
                for (int id : List.of(1, 3)) {
                    insert.setInt(1, id);
                    insert.setInt(2, id + 1);
                    insert.addBatch();
                }
                assertThat(insert.executeBatch()).containsExactly(2, 2);
            }
            assertThat(TestWarehouse.sql(
                            "SELECT route FROM system.query_history WHERE statement LIKE 'INSERT INTO " + table + "%'"))
                    .containsExactly(List.of("direct"), List.of("direct"));
            try (PreparedStatement merge = connection.prepareStatement("MERGE INTO carbide.default." + table + " t"
                    + " USING (VALUES (1, 7), (2, 0), (5, 1)) AS s (id, n) ON t.id = s.id"
                    + " WHEN NOT MATCHED THEN INSERT VALUES (s.id, ?, DEFAULT)"
                    + " WHEN MATCHED AND s.n = 0 THEN DELETE"
                    + " WHEN NOT MATCHED BY SOURCE AND id = 3 THEN DELETE"
                    + " WHEN MATCHED THEN UPDATE SET v = ?, \"n\" = s.n / 2")) {
                merge.setString(1, "inserted");
                merge.setString(2, "updated");
                assertThat(merge.executeUpdate()).isEqualTo(4);
            }
            assertThat(rows(connection, "SELECT * FROM " + table + " ORDER BY id"))
                    .containsExactly(List.of(1, "updated", 3), List.of(4, "old", 0), List.of(5, "inserted", 9));
            assertThat(
                            update(
                                    connection,
                                    "MERGE INTO " + table + " USING records r JOIN halves h ON r.msisdn = h.msisdn"
                                            + " ON id = r.seconds - 6 AND r.seconds < 8 WHEN MATCHED THEN UPDATE SET v = h.msisdn"))
                    .isEqualTo(1);
            update(connection, "DROP TABLE " + table + " PURGE");
        }
    }

    @WithEachDriver
    void versionsCanBeReadRestoredAndChecked(String driver) throws SQLException, IOException {
        try (Connection connection = connect(driver)) {
            String table = "carbide.default.\"undone_" + driver + "\"";
            update(connection, "CREATE OR REPLACE TABLE " + table + " AS SELECT 1 AS n");
            update(connection, "CREATE OR REPLACE TABLE " + table + " (s VARCHAR)");
            List<List<Object>> versions = rows(connection, "SHOW VERSIONS FOR TABLE " + table);
            assertThat(versions).map(row -> row.get(2)).containsExactly("REPLACE", "CREATE");
            for (String first : List.of(
                    "FOR VERSION AS OF 1",
                    "FOR SYSTEM_VERSION AS OF 1",
                    "VERSION AS OF 1",
                    "FOR TIMESTAMP AS OF TIMESTAMP '" + versions.get(1).get(1) + "'")) {
                assertThat(value(connection, "SELECT t.n FROM " + table + " " + first + " t"))
                        .as(first)
                        .isEqualTo(1);
            }
            for (String now : List.of(
                    "current_timestamp",
                    "now() + INTERVAL '1' HOUR",
                    "TIMESTAMP '2999-01-01 00:00:00 Asia/Tokyo'",
                    "DATE '2999-01-01'")) {
                assertThat(rows(connection, "SELECT s FROM " + table + " FOR TIMESTAMP AS OF " + now))
                        .as(now)
                        .isEmpty();
            }

            update(connection, "RESTORE TABLE " + table + " TO VERSION AS OF 1");
            update(connection, "RESTORE TABLE " + table + " TO TIMESTAMP AS OF current_timestamp");
            update(connection, "DROP TABLE " + table);
            update(connection, "UNDROP TABLE " + table);
            assertThat(value(connection, "SELECT n FROM " + table)).isEqualTo(1);
            Files.delete(TableFiles.under(TableFiles.folder("undone_" + driver), ".carbonindex")
                    .get(0));
            assertThat(rows(connection, "CHECK TABLE " + table + " REPAIR"))
                    .singleElement()
                    .asString()
                    .contains("rebuilt");
            assertThat(rows(connection, "CHECK TABLE " + table)).isEmpty();
            update(connection, "DROP TABLE " + table + " PURGE");
        }
    }

    @WithEachDriver
    void everyTypeAndNullComeBack(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            String table = "types_" + driver;
            update(
                    connection,
                    "CREATE TABLE " + table + " (b BOOLEAN, s SMALLINT, i INTEGER, l BIGINT, d DOUBLE, "
                            + "n DECIMAL(38,10), v VARCHAR, x VARBINARY, day DATE, t TIMESTAMP, a ARRAY(INTEGER), "
                            + "m MAP(VARCHAR, DOUBLE), r ROW(p INTEGER, q VARCHAR))");
            List<Object> values = List.of(
                    true,
                    (short) -3,
                    Integer.MIN_VALUE,
                    Long.MAX_VALUE,
                    Double.NEGATIVE_INFINITY,
                    new BigDecimal("-1234567890123456789012345678.0123456789"),
                    "é",
                    new byte[] {0, -1},
                    Date.valueOf("1969-12-31"),
                    Timestamp.valueOf("2025-03-01 12:00:00.123"));
            try (PreparedStatement insert = connection.prepareStatement(
                    "INSERT INTO " + table
                            + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ARRAY[1, NULL], MAP(ARRAY['k'], ARRAY[nan()]), ROW(1, 'z'))")) {
                for (int i = 0; i < values.size(); i++) {
                    insert.setObject(i + 1, values.get(i));
                }
                assertThat(insert.executeUpdate()).isEqualTo(1);
            }
            update(connection, "INSERT INTO " + table + " VALUES (" + "NULL, ".repeat(12) + "NULL)");

            List<List<Object>> rows = rows(connection, "SELECT *, TINYINT '1', REAL '1' FROM " + table + " ORDER BY i");
            assertThat(rows.get(0).subList(0, 10).toArray()).isEqualTo(values.toArray());
            assertThat((Object[]) ((Array) rows.get(0).get(10)).getArray()).containsExactly(1, null);
            assertThat(rows.get(0).get(11)).isEqualTo(Map.of("k", Double.NaN));
            assertThat(rows.get(0).get(12)).hasToString("{p=1, q=z}");
            assertThat(rows.get(0).subList(13, 15)).containsExactly((byte) 1, 1f);
            assertThat(rows.get(1).subList(0, 13)).containsOnlyNulls();
        }
    }

    @WithEachDriver
    void aParameterIsAValueWhateverItContains(String driver) throws SQLException {
        try (Connection connection = connect(driver);
                PreparedStatement echo = connection.prepareStatement("SELECT ?, '?', length(?)");
                PreparedStatement order = connection.prepareStatement(
                        "SELECT seconds FROM records WHERE seconds < 9 ORDER BY ?, seconds DESC OFFSET ? LIMIT ?")) {
            for (String text : AWKWARD) {
                echo.setString(1, text);
                echo.setString(2, text);
                assertThat(rows(echo.executeQuery()))
                        .containsExactly(List.of(text, "?", text.codePoints().count()));
            }
            assertThat(rows(
                            connection,
                            "SELECT "
                                    + AWKWARD.stream()
                                            .map(text -> "'" + text.replace("'", "''") + "'")
                                            .collect(Collectors.joining(", "))))
                    .containsExactly(List.copyOf(AWKWARD));
            order.setInt(1, 1);
            order.setLong(2, 1);
            order.setInt(3, 2);
            assertThat(rows(order.executeQuery())).containsExactly(List.of(7L), List.of(6L));
        }
    }

    @WithEachDriver
    void batchesAndWritesReportTheirCounts(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            String table = "\"words_" + driver + "\"";
            update(
                    connection,
                    "CREATE TABLE " + table + " AS SELECT 0 AS id, 'x' AS word, now() AS added WITH NO DATA");
            try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, now())")) {
                for (int id = 1; id <= 3; id++) {
                    insert.setInt(1, id);
                    insert.setObject(2, id == 2 ? null : AWKWARD.get(id), Types.VARCHAR);
                    insert.addBatch();
                }
                assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
            }
            assertThat(update(connection, "UPDATE " + table + " SET id = id / 2 + 10 WHERE \"word\" IS NULL"))
                    .isEqualTo(1);
            assertThat(update(connection, "DELETE FROM " + table + " WHERE word = 'it''s'"))
                    .isEqualTo(1);
            assertThat(rows(connection, "SELECT id, word, added <= now() FROM " + table + " ORDER BY id"))
                    .containsExactly(List.of(3, AWKWARD.get(3), true), Arrays.asList(11, null, true));
            update(connection, "DROP TABLE " + table);
        }
    }

    @WithEachDriver
    void preparedStatementsDescribeThemselves(String driver) throws SQLException {
        String sql = "SELECT msisdn, seconds / 2 FROM records WHERE msisdn = ? LIMIT ? -- " + "long ".repeat(20_000);
        try (Connection connection = connect(driver);
                PreparedStatement lookup = connection.prepareStatement(sql)) {
            assertThat(lookup.getMetaData().getColumnLabel(2)).isEqualTo("_col1");
            assertThat(lookup.getMetaData().getColumnType(2)).isEqualTo(Types.BIGINT);
            lookup.setString(1, "7");
            lookup.setInt(2, 5);
            assertThat(rows(lookup.executeQuery())).containsExactly(List.of("7", 3L));
            if (driver.equals("trino")) {
                assertThat(lookup.getParameterMetaData().getParameterCount()).isEqualTo(2);
                assertThat(lookup.getParameterMetaData().getParameterType(2)).isEqualTo(Types.BIGINT);
            }
        }
    }

    @Test
    void executeImmediateTakesParameters() throws SQLException {
        try (Connection connection = connect("trino", "?explicitPrepare=false");
                PreparedStatement lookup =
                        connection.prepareStatement("SELECT 'it''s', seconds FROM records WHERE msisdn = ?")) {
            lookup.setString(1, "7");
            assertThat(rows(lookup.executeQuery())).containsExactly(List.of("it's", 7L));
            assertThat(value(connection, "EXECUTE IMMEDIATE 'SELECT ?[2]' USING ARRAY[1, 7 / 2]"))
                    .isEqualTo(3);
        }
    }

    @Test
    void translatedLookupsArePlannedOnce() {
        Environment environment = new Environment(Flavor.PRESTO, false, "tester", "default");
        String query = "SELECT seconds FROM records WHERE (msisdn IN ('#', '1#') OR msisdn LIKE '2#%')"
                + " AND seconds BETWEEN # AND #00 AND call_day >= DATE '2025-01-0#'" + " AND sqrt(seconds) < ? LIMIT 5";
        Lanes lane = new Lanes();
        for (char digit : "27".toCharArray()) {
            Translation translation = (Translation) new Translator().read(query.replace('#', digit), environment);
            Translation.Bound bound = translation.bind(List.of(new Argument.Value(digit / 2.0)), table -> "[]");
            List<Literal> parameters =
                    bound.parameters().stream().map(Expressions::literalOf).toList();
            Tokens tokens = new Tokens(bound.sql());
            TestServer.warehouse()
                    .dryRun(Request.of("a lookup"), steps -> lane.bind(tokens.all(), parameters, steps.statement())
                            .flatMap(BoundShape::lookUp)
                            .orElseThrow()
                            .result());
        }
        assertThat(lane.planCount()).isEqualTo(1);
    }

    @Test
    void translatedStatementsKeepTheLookupLaneAndPruning() {
        Translator translator = new Translator();
        Environment environment = new Environment(Flavor.PRESTO, false, "tester", "default");
        java.util.function.BiFunction<String, List<Argument>, Stats> run = (sql, arguments) -> {
            Translation.Bound bound = ((Translation) translator.read(sql, environment)).bind(arguments, table -> "[]");
            try (Reply reply =
                    TestServer.warehouse().execute(Request.of(bound.sql()).withParameters(bound.parameters()))) {
                assertThat(Lists.newArrayList(reply.rows())).isNotEmpty();
                return reply.stats();
            }
        };
        assertThat(run.apply("SELECT * FROM records WHERE \"msisdn\" = ?", List.of(new Argument.Value("7")))
                        .route())
                .isEqualTo("lookup");
        assertThat(run.apply(
                                "SELECT seconds FROM records WHERE msisdn IN ('7', '8') AND seconds BETWEEN 1 AND 9",
                                List.of())
                        .route())
                .isEqualTo("lookup");
        assertThat(run.apply(
                                "SELECT now(), localtimestamp FROM records WHERE msisdn LIKE '7%' AND call_day < current_timestamp"
                                        + " AND call_day BETWEEN DATE '2020-01-01' AND date_add('day', -1, current_date)",
                                List.of())
                        .route())
                .isEqualTo("lookup");
        assertThat(run.apply(
                                "SELECT count(*) FROM records WHERE call_day >= date_add('day', 5, DATE '2025-02-01') "
                                        + "AND call_day < DATE '2025-02-01' + INTERVAL '1' MONTH",
                                List.of())
                        .partitionsRead())
                .isEqualTo(1);
    }

    @WithEachDriver
    void aSummaryServesEveryDialect(String driver) throws SQLException {
        String table = "spoken_" + driver;
        try (Connection connection = connect(driver)) {
            update(
                    connection,
                    "CREATE TABLE " + table
                            + " AS SELECT call_day, seconds, CAST(seconds AS DOUBLE) AS ratio FROM records");
            update(
                    connection,
                    "CREATE MATERIALIZED VIEW \"%s_days\" AS SELECT call_day, sum(seconds) AS total, avg(ratio) AS mean FROM %1$s GROUP BY 1"
                            .formatted(table));
            TestWarehouse.sql("CREATE MATERIALIZED VIEW %s_most AS SELECT call_day, max(ratio) FROM %1$s GROUP BY 1"
                    .formatted(table));

            assertThat(value(connection, "SELECT sum(total) FROM " + table + "_days"))
                    .isEqualTo(value(connection, "SELECT sum(seconds) FROM records"));
            for (String calls : List.of("sum(seconds), avg(seconds), avg(ratio), count(*)", "max(ratio)")) {
                String query = "SELECT month(call_day), " + calls + " FROM " + table
                        + " WHERE call_day BETWEEN DATE '2025-01-02' AND DATE '2025-03-01' GROUP BY 1";
                assertThat(value(connection, "EXPLAIN " + query)).asString().contains("Route: direct", " serves ");
                assertThat(TestWarehouse.value("EXPLAIN " + query)).asString().contains("Route: direct", " serves ");
            }
            assertThat(value(connection, "DESCRIBE " + table + "_days")).isEqualTo("call_day");
            update(
                    connection,
                    "CREATE MATERIALIZED VIEW %s_months AS SELECT date_trunc('month', call_day) AS m, sum(ratio * 2) AS n FROM %1$s GROUP BY 1"
                            .formatted(table));
            assertThat(value(
                            connection,
                            "EXPLAIN SELECT date_format(call_day, '%Y-%m'), sum(ratio * 2) FROM " + table
                                    + " GROUP BY 1"))
                    .asString()
                    .contains("_months serves ");
            assertThat(value(
                            connection,
                            "EXPLAIN SELECT date_format(call_day, '%Y %U'), sum(ratio * 2) FROM " + table
                                    + " GROUP BY 1"))
                    .asString()
                    .contains("_months is not used");
            update(connection, "DROP MATERIALIZED VIEW " + table + "_days");
            update(connection, "DROP TABLE " + table);
        }
    }

    @WithEachDriver
    void withoutAutocommitReadsWorkAndWritesAreRefused(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            connection.setAutoCommit(false);
            assertThat(value(connection, "SELECT half FROM halves WHERE msisdn = '7'"))
                    .isEqualTo(3L);
            assertThatThrownBy(() -> update(connection, "DELETE FROM records"))
                    .hasMessageContaining("could not be rolled back");
            connection.rollback();
            assertThat(value(connection, "SELECT count(*) FROM records")).isEqualTo(1000L);
            connection.commit();
        }
    }

    @WithEachDriver
    void metadataShowsUsersColumnsOnly(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            java.sql.DatabaseMetaData metadata = connection.getMetaData();
            assertThat(metadata.getDatabaseProductVersion()).isEqualTo(driver.equals("presto") ? "0.284" : "434");
            assertThat(rows(metadata.getCatalogs())).containsExactly(List.of("carbide"));
            assertThat(rows(metadata.getSchemas("carbide", "def%"))).containsExactly(List.of("default", "carbide"));
            assertThat(rows(metadata.getTables(null, "default", "%s", new String[] {"VIEW"}), "TABLE_NAME"))
                    .containsExactly(List.of("halves"));
            assertThat(rows(metadata.getTables(null, null, "record\\_", null))).isEmpty();
            assertThat(rows(
                            metadata.getColumns("carbide", "default", "record_", null),
                            "COLUMN_NAME",
                            "DATA_TYPE",
                            "REMARKS"))
                    .containsExactly(
                            List.of("msisdn", (long) Types.VARCHAR, "the caller's"),
                            Arrays.asList("seconds", (long) Types.BIGINT, null),
                            Arrays.asList("call_day", (long) Types.DATE, null));
            assertThat(rows(metadata.getTypeInfo(), "TYPE_NAME")).contains(List.of("varchar"), List.of("decimal"));
            assertThat(rows(metadata.getTableTypes())).containsExactly(List.of("TABLE"), List.of("VIEW"));
            for (ResultSet none : List.of(
                    metadata.getProcedures(null, null, null),
                    metadata.getProcedureColumns(null, null, null, null),
                    metadata.getUDTs(null, null, null, null),
                    metadata.getSuperTypes(null, null, null),
                    metadata.getSuperTables(null, null, null),
                    metadata.getAttributes(null, null, null, null),
                    metadata.getPseudoColumns(null, null, null, null))) {
                assertThat(rows(none)).isEmpty();
            }
            if (driver.equals("trino")) {
                assertThat(rows(metadata.getPrimaryKeys(null, null, "records"))).isEmpty();
                assertThat(metadata.getUserName()).isEqualTo("tester");
            }
        }
    }

    @Test
    void toolsFindTheCatalogAndCarbidesOwnStatements() throws SQLException {
        try (Connection connection = connect("trino");
                Statement statement = connection.createStatement()) {
            assertThat(rows(statement.executeQuery("SHOW TABLES FROM \"carbide\".\"default\" LIKE 'rec%'"), "Table"))
                    .containsExactly(List.of("records"));
            assertThat(rows(statement.executeQuery("SHOW SCHEMAS FROM carbide"), "Schema"))
                    .contains(List.of("default"));
            assertThat(rows(statement.executeQuery("SHOW FUNCTIONS"), "Function"))
                    .contains(List.of("date_diff"));
            assertThat(rows(
                            statement.executeQuery("DESCRIBE carbide.default.halves"),
                            "Column",
                            "Type",
                            "Extra",
                            "Comment"))
                    .containsExactly(List.of("msisdn", "varchar", "", ""), List.of("half", "bigint", "", ""));
            assertThatThrownBy(() -> statement.executeQuery("SHOW COLUMNS FROM absent"))
                    .hasMessageContaining("Table 'carbide.default.absent' does not exist");
            assertThat(
                            rows(
                                    connection,
                                    """
                    SELECT "column_name", columns.data_type FROM "information_schema"."columns"
                    WHERE "table_name" = 'records' ORDER BY ordinal_position DESC LIMIT 1"""))
                    .containsExactly(List.of("call_day", "date"));
            assertThat(value(connection, "SELECT table_name FROM carbide.information_schema.views"))
                    .isEqualTo("halves");
            assertThat(rows(statement.executeQuery("SHOW CREATE VIEW halves"), "Create View")
                            .toString())
                    .contains("CREATE VIEW");
            assertThat(rows(statement.executeQuery("EXPLAIN SELECT \"seconds\" / 2 FROM records"), "Query Plan")
                            .toString())
                    .contains("divide");
            int partitions = rows(connection, "SHOW PARTITIONS \"records\"").size();
            update(connection, "ALTER TABLE records ADD PARTITION ('2025-04-01')");
            assertThat(rows(connection, "SHOW PARTITIONS carbide.default.records"))
                    .hasSize(partitions + 1);
        }
    }

    @WithEachDriver
    void theSessionKeepsItsSchemaAndDialect(String driver) throws SQLException {
        try (Connection connection = connect(driver)) {
            update(connection, "CREATE SCHEMA carbide.of_" + driver);
            update(connection, "USE carbide.of_" + driver);
            assertThat(connection.getSchema()).isEqualTo("of_" + driver);
            assertThatThrownBy(() -> update(connection, "USE absent"))
                    .hasMessageContaining("Schema 'absent' does not exist");
            assertThatThrownBy(() -> update(connection, "SET SESSION carbide.route = 'x'"))
                    .hasMessageContaining("carbide.route");

            update(connection, "SET SESSION carbide.dialect = 'spark'");
            assertThat(rows(connection, "SELECT 7 / 2, \"a\\'\", current_database()"))
                    .containsExactly(List.of(3.5, "a'", "of_" + driver));
            assertThat(rows(connection.getMetaData().getTables(null, "default", "halve_", null)))
                    .hasSize(1);
            try (PreparedStatement echo = connection.prepareStatement("SELECT '\\'', ?, ?")) {
                echo.setString(1, "\\");
                echo.setShort(2, (short) 4);
                assertThat(rows(echo.executeQuery())).containsExactly(List.of("'", "\\", 4));
            }
            update(connection, "RESET SESSION carbide.dialect");
            assertThat(value(connection, "SELECT 7 / 2")).isEqualTo(3);
            assertThat(value(connection, "SELECT 1" + " + 1".repeat(150))).isEqualTo(151);
        }
    }

    @WithEachDriver
    void copyIsAnUpdateThatCountsItsRows(String driver) throws SQLException {
        java.nio.file.Path folder = TestWarehouse.newFolder().resolve("it's");
        try (Connection connection = connect(driver)) {
            String sql = "COPY (SELECT \"x\" FROM UNNEST(ARRAY[1, 2]) AS t (x)) TO '%s' FORMAT csv";
            assertThat(update(connection, sql.formatted(folder.toString().replace("'", "''"))))
                    .isEqualTo(2);
        }
        assertThat(folder.resolve("_SUCCESS")).exists();
    }
}
