package io.carbide.router.copy;

import static io.carbide.testing.TestWarehouse.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbide.engine.statement.Identity;
import io.carbide.hive.TestEndpoint;
import io.carbide.ingest.Load;
import io.carbide.ingest.LoadOptions;
import io.carbide.ingest.Loads;
import io.carbide.ingest.ServerPaths;
import io.carbide.presto.ChosenDialect;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.storage.AllowedFolders;
import io.carbide.testing.DuckDb;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class CopyTest {
    private final Path root = TestWarehouse.newFolder();
    private final Path out = root.resolve("out");

    @BeforeAll
    static void createTable() {
        sql("CREATE DATABASE copying");
        sql(
                """
                CREATE TABLE copying.odd (t STRING, k STRING, n DECIMAL(38, 10), d DOUBLE, day DATE, at TIMESTAMP, b BINARY,
                  a ARRAY<STRING>, m MAP<STRING, STRUCT<x: TIMESTAMP>>) STORED AS carbondata""");
        sql(
                """
                INSERT INTO copying.odd VALUES
                (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                ('', 'a/b=c %41:', -0.0000000001, double('NaN'), DATE '1582-10-10', timestamp_millis(1761442200001), x'', array('', NULL), map()),
                ('=A1', '..', 1.000, 1e300, DATE '0001-01-01', timestamp_millis(1761438600001), x'ff00', array('=x'),
                  map('k', named_struct('x', timestamp_millis(1761442200000)))),
                ("'=A1", '=x', 1234, -1.234, NULL, NULL, NULL, array(), NULL),
                (' a;b|c, "q"\\\\ \\r\\n\\n é😀 ', ' ', NULL, double('-Infinity'), NULL, NULL, NULL, NULL, NULL),
                ("'tis", NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                ('Total', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
    }

    @AfterAll
    static void dropTable() {
        sql("DROP DATABASE copying CASCADE");
    }

    private String copy(String query, String options) {
        return "COPY (%s) TO '%s' %s".formatted(query, out, options);
    }

    private static List<String> namesIn(Path folder) {
        return Stream.of(folder.toFile().list()).sorted().toList();
    }

    private void load(String table) {
        Warehouse warehouse = TestWarehouse.shared();
        Load load = new Loads(warehouse.store())
                .prepare(
                        LoadOptions.parse(Map.of("table", List.of(table))),
                        new ServerPaths(new AllowedFolders(List.of(root.toString()))).list(List.of(out.toString())),
                        Instant.now());
        warehouse.execute(Request.of("LOAD"), load).close();
    }

    private static List<List<Object>> asText(String table) {
        return sql("SELECT to_json(struct(*)) AS j FROM " + table + " ORDER BY j");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "FORMAT csv",
                "FORMAT csv VERBATIM",
                "FORMAT jsonl",
                "FORMAT csv PARTITIONED BY (k, at)",
                "PARTITIONED BY (day, n)"
            })
    void aLoadGivesTheSameValuesBack(String options) {
        TestWarehouse.rows(Request.of(copy("SELECT * FROM copying.odd", options))
                .withSettings(Map.of("spark.sql.session.timeZone", "Europe/Paris")));
        sql("DROP TABLE IF EXISTS copying.again");
        sql("CREATE TABLE copying.again LIKE copying.odd");
        load("copying.again");
        assertThat(asText("copying.again")).isEqualTo(asText("copying.odd"));
        assertThat(namesIn(root)).containsExactly("out");
    }

    @Test
    void csvOfOneColumnKeepsItsNullsAndMarksFormulas() throws IOException {
        String query = "SELECT explode(array(NULL, '', '=A1', '+49 30', NULL)) AS t";
        try (Reply reply = TestWarehouse.shared().execute(Request.of(copy(query, "FORMAT csv")))) {
            assertThat(reply.rowsWritten()).hasValue(5);
            assertThat(reply.rows().next()).containsExactly(5L, 1L, 23L);
            assertThat(reply.warnings()).singleElement().asString().startsWith("Put ' before 1 value");
        }
        Path file = out.resolve(namesIn(out).get(1));
        assertThat(Files.readString(file)).isEqualTo("t\n\n\"\"\n\"'=A1\"\n\"+49 30\"\n\n");
        sql("CREATE TABLE copying.single (t STRING) STORED AS carbondata");
        load("copying.single");
        assertThat(asText("copying.single")).isEqualTo(asText("(" + query + ")"));

        Files.writeString(file, "t\n\"a\"\n12");
        assertThatThrownBy(() -> load("copying.single")).hasMessageContaining("line 3 is cut short");
    }

    @Test
    void tasksWriteFilesOfTheirOwnInTheQuerysOrder() throws SQLException {
        assertThat(sql(copy("SELECT id FROM range(0, 9, 1, 3)", "")).get(0)).startsWith(9L, 3L);
        assertThat(namesIn(out)).hasSize(4).startsWith("_SUCCESS");
        assertThat(DuckDb.rows(
                        "SELECT string_agg(id, '' ORDER BY filename, file_row_number) FROM '" + out + "/*.parquet'"))
                .containsExactly(List.of("012345678"));
    }

    @Test
    void partitionsAreHivesAndKeepTheOrder() throws SQLException {
        String query =
                "SELECT id, element_at(array('a/b', 'c', NULL), int(id % 3) + 1) AS Kind FROM range(0, 9, 1, 3) ORDER BY id DESC";
        assertThat(sql(copy(query, "PARTITIONED BY (kind)")).get(0)).startsWith(9L, 3L);
        assertThat(namesIn(out)).containsExactly("Kind=__HIVE_DEFAULT_PARTITION__", "Kind=a%2Fb", "Kind=c", "_SUCCESS");
        assertThat(DuckDb.rows("SELECT string_agg(id, '') FROM '" + out + "/*/*.parquet' WHERE Kind = 'a/b'"))
                .containsExactly(List.of("630"));
    }

    @Test
    void noRowsGiveAFileWithTheColumnsInAFolderThatMayExist() throws Exception {
        Files.createDirectory(out);
        assertThat(TestWarehouse.rows(Request.of(copy("SELECT t FROM copying.odd WHERE k = ?", ""))
                                .withParameters(List.of("none")))
                        .get(0))
                .startsWith(0L, 1L);
        assertThat(DuckDb.rows("SELECT count(t) FROM '" + out + "/*.parquet'")).containsExactly(List.of("0"));
    }

    @Test
    void aMistakeOrAFailureLeavesNothing() {
        Map.ofEntries(
                        Map.entry(
                                copy("SELECT IF(id < 8, id, raise_error('late')) FROM range(0, 9, 1, 3)", ""),
                                "INVALID_VALUE late"),
                        Map.entry(copy("SELECT 1 AS a, '' AS k", "PARTITIONED BY (k)"), "INVALID_VALUE k holds ''"),
                        Map.entry(
                                copy("SELECT 1, repeat('/', 90) AS k", "PARTITIONED BY (k)"),
                                "INVALID_VALUE k holds a value that is too long"),
                        Map.entry(
                                copy("SELECT 1, 2 AS k", "PARTITIONED BY (j)"),
                                "COLUMN_NOT_FOUND PARTITIONED BY names j"),
                        Map.entry(
                                copy("SELECT 1, 2 AS k", "PARTITIONED BY (k, K)"),
                                "INVALID_STATEMENT PARTITIONED BY names a column twice"),
                        Map.entry(
                                copy("SELECT 2 AS k", "PARTITIONED BY (k)"),
                                "INVALID_STATEMENT The files need a column"),
                        Map.entry(
                                copy("SELECT 1, array(2) AS k", "PARTITIONED BY (k)"),
                                "NOT_SUPPORTED k is of the type ARRAY<INT>"),
                        Map.entry(copy("SELECT struct() AS s", ""), "NOT_SUPPORTED Parquet cannot hold s"),
                        Map.entry(copy("SELECT 1", "FORMAT orc"), "SYNTAX_ERROR Expected parquet, csv or jsonl"),
                        Map.entry(copy("SELECT (1", ""), "SYNTAX_ERROR Expected )"),
                        Map.entry(copy("", ""), "SYNTAX_ERROR"),
                        Map.entry(copy("DROP TABLE copying.odd", ""), "INVALID_STATEMENT COPY takes a query"),
                        Map.entry(copy("SELECT java_method('java.lang.Math', 'random')", ""), "NOT_ALLOWED"),
                        Map.entry("EXPLAIN ANALYZE " + copy("SELECT 1", ""), "NOT_SUPPORTED EXPLAIN ANALYZE"))
                .forEach((statement, failure) -> assertThat(failureOf(Request.of(statement)))
                        .as(statement)
                        .startsWith(failure));
        assertThat(namesIn(root)).isEmpty();
    }

    private static String failureOf(Request request) {
        try {
            return "Gave " + TestWarehouse.rows(request);
        } catch (CarbideException e) {
            return e.code() + " " + e.getMessage();
        }
    }

    @Test
    void onlyAVacantPlaceInAnAllowedFolderIsWritten(@TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(root.resolve("link"), elsewhere);
        Path data = TestWarehouse.shared().engine().folder().root();
        Files.createSymbolicLink(root.resolve("own"), data.resolve("warehouse"));
        Files.writeString(Files.createDirectory(out).resolve(".kept"), "");
        Map.ofEntries(
                        Map.entry(elsewhere + "/x", "NOT_ALLOWED"),
                        Map.entry(root + "/link/x", "NOT_ALLOWED"),
                        Map.entry(root + "/link", "NOT_ALLOWED"),
                        Map.entry(root + "/../../x", "NOT_ALLOWED"),
                        Map.entry(root + "/own/x", "NOT_ALLOWED"),
                        Map.entry(data + "/x", "NOT_ALLOWED"),
                        Map.entry(root.getParent().toString(), "NOT_ALLOWED"),
                        Map.entry("x", "INVALID_REQUEST"),
                        Map.entry("other://key:sec/ret@host/x", "INVALID_REQUEST A path cannot hold a user or a key"),
                        Map.entry("", "INVALID_REQUEST"),
                        Map.entry(out + "/", "ALREADY_EXISTS"),
                        Map.entry("file:" + out + "/.kept", "ALREADY_EXISTS"),
                        Map.entry(out + "/.kept/below", "INVALID_FILE"))
                .forEach((folder, code) -> assertThat(failureOf(Request.of("COPY (SELECT 1) TO '" + folder + "'")))
                        .as(folder)
                        .startsWith(code));
        assertThat(elsewhere).isEmptyDirectory();
        assertThat(namesIn(root)).containsExactly("link", "out", "own");
    }

    @Test
    void aCancelledCopyLeavesNothing() {
        Query query =
                TestWarehouse.shared().newQuery(Request.of(copy("SELECT id FROM range(0, 100000000000, 1, 1)", "")));
        CompletableFuture<Reply> running = CompletableFuture.supplyAsync(query::run);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !FileUtils.listFiles(root.toFile(), null, true).isEmpty());
        assertThat(out).doesNotExist();
        query.cancel();
        assertThatThrownBy(running::join).hasMessageContaining("cancelled");
        assertThat(namesIn(root)).isEmpty();
    }

    @Test
    void explainShowsThePlanAndWritesNothing() {
        assertThat((String) TestWarehouse.value(
                        "EXPLAIN FORMATTED " + copy("SELECT t, k FROM copying.odd", "FORMAT csv PARTITIONED BY (k)")))
                .contains("Route: spark", "Table: copying.odd", "Copy: to " + out + " as csv", "Sort");
        assertThat(namesIn(root)).isEmpty();
        assertThat(sql("SELECT * FROM system.audit WHERE detail = '" + out + "'"))
                .isEmpty();
    }

    @Test
    void itTakesExportOnTheFolderAndSelectOnWhatIsReadAndIsRecorded() {
        Identity cleo = new Identity("cleo", false, "");
        Request copy = Request.of(copy("SELECT upper(t) AS loud, concat(t, 'secret') FROM copying.odd", ""))
                .withIdentity(cleo);
        sql("GRANT ALL ON DATABASE default TO cleo");
        sql("GRANT SELECT (t) ON copying.odd TO cleo");
        sql("GRANT EXPORT ON FOLDER '" + out + "er' TO cleo");
        assertThat(failureOf(copy))
                .isEqualTo("PERMISSION_DENIED Permission denied: cleo lacks EXPORT on the folder " + out);
        sql("REVOKE ALL ON DATABASE default FROM cleo");

        sql("GRANT EXPORT ON FOLDER 'file:" + root + "/' TO cleo");
        assertThat(failureOf(Request.of(copy("SELECT k FROM copying.odd", "")).withIdentity(cleo)))
                .contains("may read only these columns");
        assertThat(TestWarehouse.rows(copy).get(0)).startsWith(7L);
        assertThat(sql("SHOW GRANTS ON FOLDER '" + out + "'"))
                .containsExactly(Arrays.asList("cleo", "USER", "EXPORT ON FOLDER " + root, null, null, null));
        assertThat(sql("SELECT `user` FROM system.audit WHERE event = 'EXPORTED' AND detail = '" + out + "'"))
                .containsExactly(List.of("cleo"));
        String lineage =
                "SELECT source_column, target_database, target_column FROM system.column_lineage WHERE target_table = '"
                        + out + "'";
        assertThat(sql(lineage))
                .containsExactlyInAnyOrder(Arrays.asList("t", null, "loud"), Arrays.asList("t", null, "2"));
        assertThat(TestWarehouse.rows(Request.of(lineage).withIdentity(cleo))).isEmpty();

        sql("CREATE ROW FILTER none ON copying.odd FOR cleo AS false");
        String beside = "COPY (SELECT t FROM copying.odd) TO '" + out + "-filtered'";
        assertThat(TestWarehouse.rows(Request.of(beside).withIdentity(cleo)).get(0))
                .startsWith(0L);
        sql("DROP ROW FILTER none ON copying.odd");

        sql("REVOKE EXPORT ON FOLDER '" + root + "' FROM cleo");
        assertThat(sql("SHOW GRANTS ON FOLDER '" + root + "'")).isEmpty();
        assertThat(failureOf(copy)).startsWith("PERMISSION_DENIED");
        for (String wrong : List.of("EXPORT ON copying.odd", "SELECT ON FOLDER '/x'")) {
            assertThat(failureOf(Request.of("GRANT " + wrong + " TO cleo")))
                    .startsWith("INVALID_STATEMENT EXPORT, and nothing else");
        }
        List.of("CREATE ROLE export", "GRANT export TO cleo", "DROP ROLE export")
                .forEach(TestWarehouse::sql);
    }

    @Test
    void trinosDialectHasItsOwnQuotesAnswersAndTypes() throws SQLException {
        String query =
                "SELECT *, 7 / ?, TIMESTAMP '2025-03-01 12:00:00 Asia/Tokyo' AS \"at\", INTERVAL '2' DAY AS i FROM (VALUES 'x') AS v (\"a b\")";
        Request request = Request.of(copy(query, "FORMAT parquet PARTITIONED BY (\"a b\")"))
                .withParameters(List.of(2))
                .withSettings(Map.of("carbide.dialect", "trino"));
        new ChosenDialect(TestWarehouse.shared()).newQuery(request).run().close();
        assertThat(DuckDb.rows("SELECT \"a b\", _col1, \"at\"::VARCHAR, i FROM '" + out + "/*/*.parquet'"))
                .containsExactly(List.of("x", "3", "2025-03-01 03:00:00+00", "INTERVAL '2 00:00:00' DAY TO SECOND"));
    }

    @Test
    void aHiveClientCanCopy() throws Exception {
        try (TestEndpoint endpoint = new TestEndpoint();
                Connection connection = endpoint.connect("copying")) {
            assertThat(TestEndpoint.run(connection, copy("SELECT t FROM odd", "FORMAT jsonl")))
                    .isNull();
        }
        assertThat(DuckDb.rows("SELECT count(*), count(t) FROM '" + out + "/*.jsonl'"))
                .containsExactly(List.of("7", "6"));
    }

    @Test
    void aQueryOfFilesCopiesAndReadsWhatWasCopied() {
        sql(copy("SELECT t, day FROM copying.odd", "FORMAT csv"));
        Path next = root.resolve("next");
        sql("COPY (SELECT * FROM csv.`%s`) TO '%s' PARTITIONED BY (day)".formatted(out, next));
        assertThat(asText("(SELECT t, day FROM parquet.`" + next + "`)"))
                .isEqualTo(asText("(SELECT t, day FROM copying.odd)"));
        assertThat(sql("SELECT source_table FROM system.table_lineage WHERE target_table = '" + next + "'"))
                .containsExactly(List.of(out.toString()));
    }
}
