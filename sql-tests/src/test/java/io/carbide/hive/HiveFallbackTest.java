package io.carbide.hive;

import static io.carbide.hive.TestEndpoint.linesOf;
import static io.carbide.hive.TestEndpoint.logOf;
import static io.carbide.hive.TestEndpoint.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.governance.signin.Account;
import io.carbide.governance.signin.UsersFile;
import io.carbide.hive.migrate.Comparison;
import io.carbide.hive.migrate.ComparisonReport;
import io.carbide.hive.migrate.JdbcSide;
import io.carbide.hive.migrate.ScriptFile;
import io.carbide.router.RouterConfig;
import io.carbide.router.fallback.FallbackConfig;
import io.carbide.router.fallback.JdbcEngineConfig;
import io.carbide.testing.TestWarehouse;
import io.carbide.testing.ThriftServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Spark's Thrift server plays the team's Hive. An embedded metastore cannot be shared, so each engine has its own tables
 * under the same names, which also shows where a write went. Only that one has the function {@code mask_hash}.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class HiveFallbackTest {
    private static ThriftServer hive;
    private static TestEndpoint endpoint;

    @BeforeAll
    static void startEngines() throws Exception {
        hive = new ThriftServer(TestWarehouse.newFolder());
        restartCarbide();
        List<String> both = List.of(
                "CREATE DATABASE team",
                "CREATE TABLE team.people (k INT, name STRING) STORED AS TEXTFILE",
                "CREATE TABLE team.copies (name STRING) PARTITIONED BY (k INT) STORED AS TEXTFILE",
                "CREATE TABLE team.packed (name STRING) STORED AS PARQUET",
                "CREATE TABLE team.staged (name STRING) STORED AS ORC",
                "INSERT INTO team.staged VALUES ('old')",
                "CREATE TABLE team.headed (name STRING) STORED AS TEXTFILE TBLPROPERTIES ('skip.header.line.count'='1')",
                "CREATE TABLE team.damaged (name STRING) STORED AS PARQUET",
                "INSERT INTO team.people VALUES (1, 'Zoë'), (2, 'Li')");
        both.forEach(TestWarehouse::sql);
        TestWarehouse.sql("CREATE TABLE team.own (name STRING)");
        Files.writeString(
                Path.of(TestWarehouse.shared()
                                .engine()
                                .metastore()
                                .getTable("team", "damaged")
                                .location())
                        .resolve("part"),
                "Not Parquet");
        hive.awaitStart();
        hive.execute(both);
        hive.execute(List.of(
                "CREATE VIEW team.own AS SELECT 'wrong' AS name",
                "INSERT INTO team.damaged VALUES ('whole')",
                "CREATE FUNCTION team.mask_hash AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'"));
    }

    private static void restartCarbide() throws IOException {
        if (endpoint != null) {
            endpoint.close();
        }
        RouterConfig usual = RouterConfig.DEFAULT;
        JdbcEngineConfig engine =
                new JdbcEngineConfig("hive", hive.url(), SqlDialect.HIVE, Map.of("user", "carbide"), Optional.empty());
        TestWarehouse.restart(new RouterConfig(
                usual.admission(),
                new FallbackConfig(List.of(engine), 3, Duration.ofDays(1)),
                usual.history(),
                usual.resultCacheBytes()));
        endpoint = new TestEndpoint();
    }

    @AfterAll
    static void stopEngines() throws IOException {
        endpoint.close();
        hive.close();
        // The blacklist and the history of these jobs would outlast a restart.
        TestWarehouse.discard();
    }

    private static Connection job(String name) throws SQLException {
        return endpoint.connect("team?hive.query.name=" + name);
    }

    private static List<Object> enginesTried(String job) {
        return TestWarehouse.sql("SELECT engines_tried FROM system.query_history WHERE application = '" + job
                        + "' AND statement NOT RLIKE '^(USE|SET|CREATE TEMPORARY VIEW)' ORDER BY started_at")
                .stream()
                .map(row -> row.get(0))
                .toList();
    }

    private static List<String> onHive(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(hive.url(), "carbide", "")) {
            return run(connection, sql);
        }
    }

    @Test
    void aQueryThatSparkCannotAnalyzeGetsHivesAnswerWithItsTypes() throws SQLException {
        try (Connection job = job("udf");
                Statement statement = job.createStatement()) {
            assertThat(
                            linesOf(
                                    statement.executeQuery(
                                            "WITH w AS (SELECT * FROM people) SELECT mask_hash(name), k, CAST(k AS DECIMAL(5,2)), array(k), w.* FROM w ORDER BY 2;")))
                    .containsExactly("ZOË|1|1.00|[1]|1|Zoë", "LI|2|2.00|[2]|2|Li");
            assertThat(logOf(statement))
                    .anyMatch(line -> line.startsWith("WARN  : The statement failed on spark"))
                    .anyMatch(line -> line.startsWith("INFO  : Finished on hive"));
            assertThat(run(job, "SELECT name || '''s' FROM damaged")).containsExactly("whole's");
            assertThatThrownBy(() -> run(job, "SELECT nothing FROM people"))
                    .hasMessageStartingWith("COLUMN_NOT_FOUND")
                    .hasMessageContaining("The engine hive did not answer");
        }
        assertThat(enginesTried("udf")).containsExactly("spark, hive", "spark, spark-cautious, hive", "spark, hive");
    }

    @Test
    void aWriteFallsBackWithTheSessionsSettingsOnlyIfItTouchedNoData() throws SQLException {
        String dynamic = "INSERT OVERWRITE TABLE copies PARTITION (k) SELECT mask_hash(name), k FROM people";
        try (Connection job = job("writer")) {
            assertThatThrownBy(() -> run(job, dynamic)).hasMessageContaining("Dynamic partition strict mode");
            run(job, "SET hive.exec.dynamic.partition.mode=nonstrict");
            assertThat(run(job, dynamic)).isNull();
            // These fail in a task, with their rows still in a staging folder.
            run(job, "INSERT INTO copies PARTITION (k = 3) SELECT name FROM damaged");
            run(job, "INSERT OVERWRITE TABLE staged SELECT name FROM damaged");
            // Spark's own writer has begun in the table's folder by then.
            assertThatThrownBy(() -> run(job, "INSERT INTO packed SELECT name FROM damaged"))
                    .hasMessageStartingWith("INTERNAL_ERROR");
        }
        assertThat(enginesTried("writer"))
                .containsExactly("spark, hive", "spark, hive", "spark, hive", "spark, hive", "spark");
        assertThat(TestWarehouse.sql("SELECT * FROM team.staged")).containsExactly(List.of("old"));
        assertThat(onHive("SELECT * FROM team.staged")).containsExactly("whole");
        assertThat(onHive("SELECT * FROM team.copies ORDER BY k")).containsExactly("ZOË|1", "LI|2", "whole|3");
        assertThat(TestWarehouse.sql("SELECT * FROM team.copies")).isEmpty();
    }

    @Test
    void headerLinesAndACreateThatIsRepeatedAreLeftToHive() throws SQLException {
        try (Connection job = job("repeated")) {
            run(job, "SELECT name FROM headed");
            run(job, "CREATE TABLE IF NOT EXISTS people STORED AS ORC AS SELECT mask_hash(name) AS name FROM people");
        }
        assertThat(enginesTried("repeated")).containsExactly("spark, hive", "spark, hive");
    }

    @Test
    void anOverwriteReplacesOnlyThePartitionsThatItWritesAndMayReadThem() throws SQLException {
        try (Connection job = job("overwrites")) {
            for (String format : List.of("USING parquet", "STORED AS PARQUET", "STORED AS ORC")) {
                run(job, "CREATE TABLE days (n INT, seen TIMESTAMP, day INT) " + format + " PARTITIONED BY (day)");
                run(
                        job,
                        "INSERT INTO days VALUES (1, TIMESTAMP '2025-01-02 03:04:05', 1), (2, TIMESTAMP '2025-01-02 03:04:05', 2)");
                run(
                        job,
                        "INSERT OVERWRITE TABLE days PARTITION (day) SELECT n + 10, seen, day FROM days WHERE day = 2");
                assertThat(run(job, "SELECT n, string(seen) FROM days ORDER BY day"))
                        .as(format)
                        .containsExactly("1|2025-01-02 03:04:05", "12|2025-01-02 03:04:05");
                run(job, "DROP TABLE days");
            }
        }
        assertThat(enginesTried("overwrites")).containsOnly("spark");
    }

    @Test
    void whatIsRefusedOrWouldMeanSomethingElseStays() throws SQLException {
        List<String> statements = List.of(
                "SELECT mask_hash(name) FROM own",
                "INSERT INTO own SELECT mask_hash(name) FROM people",
                "SELECT mask_hash(name) FROM packed",
                "SELECT mask_hash(name) FROM missing",
                "SELECT mask_hash(name), reflect('java.lang.Math', 'abs', -1) FROM people",
                "SELECT mask_hash('${name}') FROM people",
                "CREATE TEMPORARY TABLE scratch AS SELECT name FROM people",
                "INSERT OVERWRITE LOCAL DIRECTORY '" + TestWarehouse.newFolder()
                        + "' SELECT mask_hash(name) FROM people",
                "CREATE TEMPORARY FUNCTION f AS 'no.such.Class'",
                "SELECT mask_hash(name) FROM people WHERE");
        try (Connection job = job("stays")) {
            run(job, "CREATE TEMPORARY VIEW packed AS SELECT 'x' AS name");
            statements.forEach(
                    sql -> assertThatThrownBy(() -> run(job, sql), sql).isInstanceOf(SQLException.class));
            run(job, "SET carbide.route = spark");
            assertThatThrownBy(() -> run(job, "SELECT mask_hash(name) FROM people"))
                    .isInstanceOf(SQLException.class);
        }
        assertThat(enginesTried("stays")).hasSize(statements.size() + 1).isSubsetOf("spark", "");
    }

    @Test
    void aComparisonSendsHiveQueriesAndNoWrite() throws SQLException {
        String script =
                """
                USE team;
                SELECT name, k / 3, array(k) FROM people;
                SELECT mask_hash(name) FROM people;
                SELECT name FROM own;
                FROM people INSERT INTO packed SELECT name;
                """;
        ComparisonReport report = new Comparison(
                        JdbcSide.at(hive.url(), Map.of("user", "carbide"), Optional.empty()),
                        JdbcSide.at(endpoint.url("?carbide.route=spark"), Map.of(), Optional.empty()),
                        Map.of())
                .compare(List.of(new ScriptFile("job.hql", () -> script)));
        assertThat(report.statements())
                .extracting(each -> each.line() + " " + each.verdict())
                .containsExactly("2 SAME", "3 CARBIDE_FAILED", "4 DIFFERENT", "5 SKIPPED");
        assertThat(report.page().text()).contains("1 only on the other engine, such as ('wrong')");
        assertThat(onHive("SELECT * FROM team.packed")).isEmpty();
    }

    @Test
    void usersSignInAndHiveGetsOnlyWhatTheyMayDo() throws Exception {
        UsersFile users = UsersFile.in(TestWarehouse.shared().engine().folder().root());
        String token = Account.Token.newSecret();
        users.add(Account.named("root").asAdministrator().withToken(Account.Token.of("job", token, Optional.empty())));
        users.add(Account.named("bo").withPassword("a long password"));
        try (Connection root = DriverManager.getConnection(endpoint.url("team;auth=noSasl"), "root", token)) {
            assertThatThrownBy(() -> endpoint.connect("")).hasStackTraceContaining("The user or the password is wrong");
            assertThatThrownBy(() -> endpoint.connect(";auth=noSasl"))
                    .hasStackTraceContaining("The user or the password is wrong");
            run(root, "GRANT SELECT (k) ON TABLE people TO USER bo");
            try (Connection bo =
                    DriverManager.getConnection(endpoint.url("team?hive.query.name=bo"), "bo", "a long password")) {
                assertThat(linesOf(bo.getMetaData().getColumns(null, "%", "%", "%"), "TABLE_NAME", "COLUMN_NAME"))
                        .containsExactly("people|k");
                assertThatThrownBy(() -> run(bo, "SELECT name FROM people"))
                        .hasMessageStartingWith("PERMISSION_DENIED");
                assertThatThrownBy(() -> run(bo, "SELECT mask_hash(name) FROM people"))
                        .hasMessageStartingWith("PERMISSION_DENIED");
                run(root, "GRANT SELECT ON TABLE people TO USER bo");
                for (int i = 0; i < 4; i++) {
                    assertThat(run(bo, "SELECT mask_hash(name) FROM people")).containsExactly("ZOË", "LI");
                }
                assertThatThrownBy(() ->
                                run(bo, "FROM people INSERT INTO packed SELECT name INSERT INTO damaged SELECT name"))
                        .isInstanceOf(SQLException.class);
                // Hive would not apply the filter.
                run(root, "CREATE ROW FILTER none ON people FOR bo AS false");
                assertThatThrownBy(() -> run(bo, "SELECT mask_hash(name) FROM people"))
                        .hasMessageStartingWith("FUNCTION_NOT_FOUND");
                assertThat(run(bo, "SELECT name FROM people")).isEmpty();
                run(root, "DROP ROW FILTER none ON people");
                // The blacklist is no way around a revocation.
                run(root, "REVOKE SELECT ON TABLE people FROM USER bo");
                assertThatThrownBy(() -> run(bo, "SELECT mask_hash(name) FROM people"))
                        .isInstanceOf(SQLException.class);
                assertThat(run(bo, "SELECT application, on_fallback FROM system.spark_share WHERE on_fallback > 0"))
                        .containsExactly("bo|4");
            }
            assertThat(
                            run(
                                    root,
                                    "SELECT count(*) FROM system.query_history WHERE application = 'bo' AND engines_tried LIKE '%hive%'"))
                    .containsExactly("4");
        } finally {
            List.of("bo", "root").forEach(users::remove);

            restartCarbide();
        }
    }

    /** Last, since it stops Hive. */
    @Test
    @Order(Integer.MAX_VALUE)
    void oneStatementGoesFromSparkToHiveToTheBlacklist() throws SQLException {
        String nightly = "SELECT mask_hash(name) FROM people WHERE k = ";
        String listed = "SELECT engine, failures, answered_by FROM system.blacklist WHERE application = 'nightly'";
        try (Connection job = job("nightly")) {
            for (int night = 0; night < 3; night++) {
                assertThat(TestWarehouse.sql(listed)).isEmpty();
                assertThat(run(job, nightly + 1)).containsExactly("ZOË");
            }
            assertThat(TestWarehouse.sql(listed)).containsExactly(List.of("spark", 3, "hive"));
            assertThat(run(job, nightly + 2)).containsExactly("LI");
            assertThat(run(job, "SELECT count(*) FROM people")).containsExactly("2");

            hive.close();
            assertThatThrownBy(() -> run(job, nightly + 2))
                    .hasMessageContaining("mask_hash")
                    .hasMessageContaining("the connection failed");
        }
        assertThat(enginesTried("nightly"))
                .containsExactly("spark, hive", "spark, hive", "spark, hive", "hive", "spark", "hive, spark");
        assertThat(TestWarehouse.sql("SELECT * FROM system.spark_share WHERE application = 'nightly'"))
                .containsExactly(List.of("nightly", 6L, 1L, 4L, 1L, 1 / 6.0));
    }
}
