package io.carbide.ingest;

import static io.carbide.testing.TestWarehouse.sql;
import static io.carbide.testing.TestWarehouse.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Lists;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.Setting;
import io.carbide.router.Request;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueriedFilesTest {
    private final Path folder = TestWarehouse.newFolder();

    private void put(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private String placed(String statement) {
        return statement.replace("$", folder.toString());
    }

    private List<String> rows(String query) {
        return sql(placed(query)).stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                .toList();
    }

    private void assertRefused(String statement, ErrorCode code, String reason) {
        CarbideException failure = catchThrowableOfType(CarbideException.class, () -> sql(placed(statement)));
        assertThat(failure).as(statement).hasMessageContaining(placed(reason));
        assertThat(failure.code()).as(statement).isEqualTo(code);
    }

    @Test
    void seesWhatALoadWouldStore() throws IOException {
        String text =
                "Cell ID;zip;price;seen;note\n1;01234;12,50;2025-03-01 10:00:00.1234; a \n2;98765;NA;2025-03-02;\n";
        put("cells.csv", text);
        TestLoads.load("files_loaded", text, "create", "decimal-mark=comma", "null=NA", "timezone=Asia/Tokyo");
        String files = placed(
                "read_files('$', separator => ';', DECIMAL_MARK => 'comma', null => 'NA', timezone => 'Asia/Tokyo')");
        assertThat(rows("DESCRIBE SELECT * FROM " + files)).isEqualTo(rows("DESCRIBE SELECT * FROM files_loaded"));
        try (Reply reply = TestWarehouse.shared().execute(Request.of("SELECT * FROM " + files + " ORDER BY 1"))) {
            assertThat(Lists.newArrayList(reply.rows())).isEqualTo(sql("SELECT * FROM files_loaded ORDER BY 1"));
            assertThat(reply.warnings()).singleElement().asString().contains("milliseconds", "the option keep_spaces");
        }
    }

    @Test
    void standsWhereverATableMay() throws IOException {
        put("a/1.csv", "k,v\n1,x\n2,y\n");
        put("b.json", "[{\"k\": 2, \"w\": [1]}, {\"k\": 3}]");
        sql(placed("CREATE TABLE files_copy AS SELECT * FROM csv.`$/a`"));
        sql(placed("INSERT INTO files_copy SELECT k + 10, v FROM read_files(path => '$/a') WHERE k = 1"));
        sql(placed("MERGE INTO files_copy t USING json.`$/b.json` s ON t.k = s.k WHEN MATCHED THEN DELETE"));
        assertThat(rows("SELECT * FROM files_copy ORDER BY k")).containsExactly("1|x", "11|x");
        assertThat(rows("SELECT a.v, b.v FROM csv.`$/a` a JOIN csv.`$/a` b ON a.k + 1 = b.k"))
                .containsExactly("x|y");
        assertThat(
                        rows(
                                "WITH f AS (TABLE csv.`$/a`) SELECT v FROM f WHERE k IN"
                                        + " (SELECT n FROM read_files('$/b.json', types => 'w ARRAY<INT>') AS j (n, w) WHERE w[0] = 1)"))
                .containsExactly("y");
        assertThat(rows("SELECT DISTINCT source_table, source_column, target_column FROM system.column_lineage"
                        + " WHERE target_table = 'files_copy' AND relation = 'COPY'"))
                .containsExactlyInAnyOrder(placed("$/a|k|k"), placed("$/a|v|v"));
        assertThat(rows("SELECT * FROM system.column_usage WHERE table_name LIKE '$%'"))
                .isEmpty();
    }

    @Test
    void neverAnswersFromEarlierFiles() throws IOException {
        put("1.csv", "n\n1\n");
        sql(placed("CREATE VIEW files_view AS SELECT * FROM read_files('$')"));
        sql("CREATE TABLE files_keys AS SELECT 1 AS one");
        String session = TestWarehouse.shared().openSession();
        TestWarehouse.rows(Request.of(placed("CREATE TEMPORARY VIEW own AS SELECT * FROM csv.`$`"))
                .withSession(session));
        Request sum = Request.of("SELECT sum(n) FROM files_view JOIN own USING (n) JOIN files_keys ON one = 1")
                .withSession(session)
                .withSettings(Map.of(Setting.RESULT_CACHE.key(), "true"));
        assertThat(TestWarehouse.rows(sum)).containsExactly(List.of(1L));
        put("1.csv", "n\n2\n");
        assertThat(TestWarehouse.rows(sum)).containsExactly(List.of(2L));
        put("2.csv", "more,n\nx,5\n");
        assertThat(TestWarehouse.rows(sum)).containsExactly(List.of(7L));
        assertThatThrownBy(() -> sql(
                        placed("CREATE MATERIALIZED VIEW files_sum AS SELECT n, count(*) c FROM csv.`$` GROUP BY n")))
                .isInstanceOfSatisfying(CarbideException.class, failure -> assertThat(failure.code())
                        .isEqualTo(ErrorCode.NOT_SUPPORTED));
        sql("DROP VIEW files_view");
    }

    @Test
    void prunesFoldersAndBroadcastsSmallFiles() throws IOException {
        sql(placed("CREATE TABLE files_parquet (n INT, pos STRUCT<a: INT, b: INT>, day DATE) USING parquet"
                + " PARTITIONED BY (day) LOCATION '$'"));
        sql(
                "INSERT INTO files_parquet VALUES (1, (2, 3), DATE '2025-03-01'), (4, (5, 6), DATE '2025-03-02'), (7, NULL, NULL)");
        String query =
                "SELECT pos.b FROM parquet.`$` f JOIN range(10000000) r ON r.id = f.n WHERE month(day) = 3 AND day > '2025-03-01'";
        assertThat(rows(query)).containsExactly("6");
        assertThat((String) value(placed("EXPLAIN " + query))).contains("Files: 1,", "BroadcastHashJoin");
        assertThat(rows("SELECT n FROM parquet.`$` WHERE day IS NULL OR n = 1 ORDER BY n"))
                .containsExactly("1", "7");
        assertThat(rows("SELECT count(*) FROM parquet.`$` WHERE day = '2020-01-01'"))
                .containsExactly("0");
        assertRefused(
                "INSERT OVERWRITE files_parquet SELECT * FROM parquet.`$`",
                ErrorCode.INVALID_STATEMENT,
                "its own files");
        sql("DROP TABLE files_parquet");
    }

    @Test
    void readsOnlyTheNeededColumnsOfOrc() {
        sql(
                placed(
                        "CREATE TABLE files_orc USING orc PARTITIONED BY (zip) LOCATION '$' AS SELECT 1 AS n, 'x' AS s, '01' AS zip"));
        assertThat(rows("SELECT * FROM orc.`$`")).containsExactly("1|x|01");
        assertThat(rows("SELECT n FROM read_files('$', types => 's INT')")).containsExactly("1");
        assertRefused("SELECT s FROM read_files('$', types => 's INT')", ErrorCode.BAD_ROW, "row 1, column s: 'x'");
        sql("DROP TABLE files_orc");
    }

    @Test
    void namesWhatIsWrong() throws IOException {
        put("a.csv", "k,day\n1,2025-03-01\n2,2025-02-30\n");
        assertRefused("SELECT count(*) FROM csv.`$`", ErrorCode.BAD_ROW, "$/a.csv, line 3, column day: '2025-02-30'");
        assertRefused("SELECT * FROM csv.`$/none`", ErrorCode.INVALID_FILE, "There is no $/none");
        assertRefused("SELECT * FROM read_files('$', label => 'a')", ErrorCode.INVALID_STATEMENT, "no option 'label'");
        assertRefused("SELECT * FROM read_files('$', skip_lines => -1)", ErrorCode.INVALID_REQUEST, "skip_lines");
        assertRefused("SELECT * FROM read_files(lower('$'))", ErrorCode.INVALID_STATEMENT, "must be a constant");
        assertRefused("SELECT * FROM read_files('$', 'csv')", ErrorCode.INVALID_STATEMENT, "one path");
        put("part-0.carbondata", "");
        assertRefused("SELECT * FROM read_files('$')", ErrorCode.NOT_SUPPORTED, "a CarbonData table");
    }

    @Test
    void staysInsideTheAllowedFoldersAndOutOfTheWarehouse(@TempDir Path closed) throws IOException {
        Files.writeString(closed.resolve("a.csv"), "n\n1\n");
        Path own = TestWarehouse.shared().engine().folder().root();
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("out")).resolve("link"), closed);
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("in")).resolve("a.csv"), own.resolve("format"));
        for (Object path : List.of(
                closed,
                "$/out",
                "$/out/link/a.csv",
                "$/in",
                own,
                own.resolve("format"),
                own.getParent(),
                "$/../../..",
                "$/{..,x}",
                "$/*",
                "a/b",
                "")) {
            assertRefused("SELECT * FROM read_files('" + path + "')", ErrorCode.NOT_ALLOWED, "is not allowed");
        }
        assertRefused("INSERT INTO csv.`$/new` VALUES (1)", ErrorCode.NOT_ALLOWED, "A path");
    }

    @Test
    void isForAdministratorsAlsoThroughAView() throws IOException {
        put("a.csv", "secret\n1\n");
        sql(placed("CREATE VIEW files_shared AS SELECT * FROM csv.`$`"));
        sql("GRANT SELECT ON files_shared TO ROLE public");
        for (String query :
                List.of("SELECT * FROM files_shared", "SELECT other FROM csv.`$`", "EXPLAIN TABLE csv.`$/none`")) {
            Request request = Request.of(placed(query)).withIdentity(new Identity("filer", false, ""));
            assertThat(catchThrowableOfType(CarbideException.class, () -> TestWarehouse.rows(request))
                            .code())
                    .as(query)
                    .isEqualTo(ErrorCode.PERMISSION_DENIED);
        }
        sql("DROP VIEW files_shared");
    }

    @Test
    @Tag("slow")
    void readsLargeFilesInTasks() throws IOException {
        String padding = "x".repeat(200);
        put(
                "big.csv",
                IntStream.rangeClosed(1, 100_000)
                        .mapToObj(n -> n + "," + padding + "\n")
                        .collect(Collectors.joining("", "n,s\n", "0.5,\n")));
        assertThat(
                        rows(
                                "SELECT sum(n), count(DISTINCT spark_partition_id) FROM (SELECT n, spark_partition_id() AS spark_partition_id FROM csv.`$`)"))
                .containsExactly("5000050000.50|2");
        assertRefused(
                "SELECT max(s) FROM read_files('$', types => 'n INT, s STRING')",
                ErrorCode.BAD_ROW,
                "line 100002, column n");
    }
}
