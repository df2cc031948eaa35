package io.carbide.benchmark;

import static io.carbide.testing.TestWarehouse.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import io.carbide.engine.statement.Identity;
import io.carbide.ingest.Load;
import io.carbide.ingest.LoadOptions;
import io.carbide.ingest.LoadReport;
import io.carbide.ingest.Loads;
import io.carbide.ingest.MergeCounts;
import io.carbide.ingest.ServerPaths;
import io.carbide.ingest.carbon.StockFolder;
import io.carbide.ingest.file.InputFile;
import io.carbide.router.Request;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.AllowedFolders;
import io.carbide.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads the folders of tables that stock CarbonData writes, and compares their rows with its own answers. */
@Tag("slow")
class StockLoadTest {
    private static final List<String> COMPARED = List.of(
            "lived",
            "kinds",
            "nested",
            "grown",
            "large",
            "bucketed",
            "flat",
            "geo",
            "away",
            "parted",
            "typed",
            "stale",
            "empty");

    /** Stock's default reader loses NULLs in these, or fails. */
    private static final Set<String> BY_ROWS = Set.of("lived", "kinds", "large");

    private static final Map<String, List<String>> ANSWERS = new HashMap<>();

    private static Path home;
    private static Map<Path, String> untouched;

    @BeforeAll
    static void writeWithStock() throws IOException {
        home = TestWarehouse.newFolder();
        String script = Resources.toString(Resources.getResource("stock-tables.sql"), UTF_8);
        Program program = Program.stock(
                "spark.master=local[2]", "spark.hadoop.hive.metastore.disallow.incompatible.col.type.changes=false");
        try (ServerPeer stock = new ServerPeer(new ServerJvm(program, home, "1g"), Map.of())) {
            for (String statement : script.replace("${home}", home.toString()).split(";\n")) {
                stock.query(statement.replaceAll("(?m)^--.*", "").strip());
            }
            assertThatThrownBy(() ->
                            stock.query("INSERT INTO stale SELECT IF(id = 1, raise_error('no'), id) FROM range(2)"))
                    .hasMessageContaining("DataLoad failure");
            for (String table : COMPARED) {
                Peer reader = stock.with("spark.sql.codegen.wholeStage", String.valueOf(!BY_ROWS.contains(table)));
                ANSWERS.put(table, sorted(reader.query(rowsAsJson(table))));
            }
        }
        untouched = stateOfSources();
    }

    @AfterAll
    static void nothingWasWrittenInTheSources() throws IOException {
        assertThat(stateOfSources()).isEqualTo(untouched);
    }

    private static Map<Path, String> stateOfSources() throws IOException {
        Map<Path, String> state = new TreeMap<>();
        for (Path path : below(home)) {
            byte[] bytes = Files.isDirectory(path) ? new byte[0] : Files.readAllBytes(path);
            state.put(
                    path,
                    Files.getLastModifiedTime(path) + " " + Hashing.sha256().hashBytes(bytes));
        }
        return state;
    }

    private static List<Path> below(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.sorted().toList();
        }
    }

    private static String rowsAsJson(String table) {
        return "SELECT to_json(struct(*)) FROM " + table;
    }

    private static List<String> sorted(List<? extends List<?>> rows) {
        return rows.stream().map(row -> String.valueOf(row.get(0))).sorted().toList();
    }

    private static List<String> rowsOf(String table) {
        return sorted(sql(rowsAsJson(table)));
    }

    private static Path source(String table) {
        return home.resolve("warehouse").resolve(table);
    }

    private static Path copyOf(String table) throws IOException {
        Path copy = TestWarehouse.newFolder().resolve("moved");
        FileUtils.copyDirectory(source(table).toFile(), copy.toFile());
        return copy;
    }

    private static LoadOptions options(String table, String... options) {
        Map<String, List<String>> parameters = new HashMap<>(Map.of("table", List.of(table), "create", List.of("")));
        for (String option : options) {
            parameters.put(StringUtils.substringBefore(option, "="), List.of(StringUtils.substringAfter(option, "=")));
        }
        return LoadOptions.parse(parameters);
    }

    private static Load inPlace(Path folder, Path allowed, String table, String... options) {
        StockFolder found = new ServerPaths(new AllowedFolders(List.of(allowed.toString())))
                .stockTable(List.of(folder.toString()))
                .orElseThrow();
        return new Loads(TestWarehouse.shared().store()).prepare(options(table, options), found, Instant.now());
    }

    /** As the server keeps an upload: under names of its own, all in one folder. */
    private static Load uploaded(Path folder, String table) throws IOException {
        Path kept = TestWarehouse.newFolder();
        List<InputFile> files = new ArrayList<>();
        for (Path file : below(folder)) {
            if (Files.isRegularFile(file)) {
                files.add(InputFile.local(
                        "sent/" + folder.relativize(file), Files.copy(file, kept.resolve("file" + files.size()))));
            }
        }
        return new Loads(TestWarehouse.shared().store()).prepare(options(table), files, Instant.now());
    }

    private static LoadReport run(Load load) {
        TestWarehouse.shared().execute(Request.of("LOAD"), load).close();
        return load.report();
    }

    private static LoadReport load(Path folder, String table, String... options) {
        return run(inPlace(folder, folder.getParent(), table, options));
    }

    private static void assertRefused(Path folder, String... words) {
        assertThatThrownBy(() -> load(folder, "from_refused"))
                .isInstanceOfSatisfying(
                        CarbideException.class, e -> assertThat(e.code()).isNotEqualTo(ErrorCode.INTERNAL_ERROR))
                .hasMessageContainingAll(words);
        assertThat(sql("SHOW TABLES LIKE 'from_refused'")).isEmpty();
    }

    static List<String> compared() {
        return COMPARED;
    }

    @ParameterizedTest
    @MethodSource("compared")
    void givesTheRowsThatStockGives(String table) {
        LoadReport report = run(inPlace(source(table), home, "from_" + table));

        assertThat(rowsOf("from_" + table)).isEqualTo(ANSWERS.get(table));
        assertThat(report.rows()).isEqualTo(ANSWERS.get(table).size());
        assertThat(report.rows() == 0).isEqualTo(table.equals("empty"));
    }

    @Test
    void readsAnUploadAndATableThatHasMoved() throws IOException {
        run(uploaded(source("parted"), "from_upload"));
        load(copyOf("lived"), "from_moved");

        assertThat(rowsOf("from_upload")).isEqualTo(ANSWERS.get("parted"));
        assertThat(rowsOf("from_moved")).isEqualTo(ANSWERS.get("lived"));
    }

    private static String ddlOf(String table, String... options) {
        String[] dry = Stream.concat(Stream.of("dry-run"), Stream.of(options)).toArray(String[]::new);
        return load(source(table), "from_dry", dry).ddl().replace("`", "").replaceAll("\\s+", " ");
    }

    @Test
    void createKeepsTheLayoutUnlessAnOptionReplacesIt() {
        assertThat(ddlOf("lived")).contains("amount DECIMAL(20,4), wide BIGINT", "'SORT_COLUMNS'='seats, name'");
        assertThat(ddlOf("kinds")).contains("'LONG_STRING_COLUMNS'='text'", "'SORT_COLUMNS'='at, day, l, sm'");
        assertThat(ddlOf("bucketed")).contains("'BUCKET_COLUMNS'='id'", "'BUCKET_NUMBER'='4'");
        assertThat(ddlOf("parted")).contains("PARTITIONED BY (region, day)");
        assertThat(ddlOf("parted", "partition-by=day", "sort-columns=id", "types=id BIGINT"))
                .contains("PARTITIONED BY (day)", "'SORT_COLUMNS'='id'", "id BIGINT");
        assertThat(sql("SHOW TABLES LIKE 'from_dry'")).isEmpty();
    }

    @Test
    void takesALabelMergesAndAddsColumns() {
        sql("CREATE TABLE from_merged AS SELECT * FROM VALUES (6, 'old'), (99, 'kept') AS t(id, v)");
        String[] options = {"merge-on=id", "add-columns", "label=first"};

        assertThat(load(source("parted"), "from_merged", options).merged()).isEqualTo(new MergeCounts(7, 1, 0, 0));
        assertThat(load(source("parted"), "from_merged", options).repeat()).isTrue();
        assertThat(rowsOf("from_merged")).hasSize(9).containsAll(ANSWERS.get("parted"));
        assertThatThrownBy(() -> load(source("bucketed"), "from_merged", options))
                .hasMessageContaining("different content");
    }

    @Test
    void readsAPartitionElsewhereOnlyIfItMay() throws IOException {
        assertRefused(source("away"), home.resolve("far").toString(), "cannot read them");

        Path copy = copyOf("away");
        Files.createSymbolicLink(copy.resolve("far"), home.resolve("far"));
        assertRefused(copy, "cannot read them");

        Files.delete(copy.resolve("far"));
        FileUtils.copyDirectory(
                home.resolve("far").toFile(), copy.resolve("far").toFile());
        run(uploaded(copy, "from_gathered"));
        assertThat(rowsOf("from_gathered")).isEqualTo(ANSWERS.get("away"));
    }

    @Test
    void leavesOutAWriteThatIsUnderWay() throws IOException {
        Path status = copyOf("stale").resolve("Metadata/tablestatus");
        Files.writeString(status, Files.readString(status).replaceFirst("Success", "Insert In Progress"));

        LoadReport report = load(status.getParent().getParent(), "from_busy");

        assertThat(report.warnings()).singleElement().asString().contains("Segment 1", "has not committed");
        assertThat(rowsOf("from_busy")).containsExactly("{\"id\":4}");
    }

    @Test
    void refusesTheSegmentOfAStream() throws IOException {
        Path status = copyOf("flat").resolve("Metadata/tablestatus");
        Files.writeString(
                status, Files.readString(status).replace("\"Success\"", "\"Streaming\",\"fileFormat\":\"row_v1\""));

        assertRefused(status.getParent().getParent(), "Segment 0", "close_streaming");
    }

    /** Stock itself passes over most of these in silence, and then answers with other rows. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "tablestatus",
                "tableupdatestatus-.*",
                ".*segment",
                ".*indexmerge",
                ".*carbondata",
                ".*deletedelta"
            })
    void namesAFileThatIsCutShortOrMissing(String pattern) throws IOException {
        Path copy = copyOf("flat");
        Path file = below(copy).stream()
                .filter(path -> path.getFileName().toString().matches(pattern))
                .findFirst()
                .orElseThrow();
        byte[] bytes = Files.readAllBytes(file);

        Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        assertRefused(copy, file.toString(), "damaged");
        Files.write(file, new byte[0]);
        assertRefused(copy, file.toString(), "damaged");
        Files.delete(file);
        assertRefused(copy, file.toString(), "missing");
    }

    @Test
    void refusesByNameWhatItCannotReadExactly() {
        assertRefused(source("mixed"), "Segment 0", "parquet files");
        assertRefused(source("borrower"), "lacks the column id", "another table");
        assertRefused(source("ruined"), "row 1, column day", "-2937836");
        assertRefused(source("keyed"), "Column m", "keys must be STRING");
        assertThatThrownBy(() -> uploaded(source("stale").resolve("Fact"), "from_refused"))
                .hasMessageContaining("Load one table's whole folder");

        LoadReport retyped = load(source("keyed"), "from_keyed", "types=m MAP<STRING, STRING>");
        assertThat(rowsOf("from_keyed")).containsExactly("{\"y\":[\"AP8=\",\"QQ==\"],\"m\":{\"1\":\"a\"}}");
        assertThat(retyped.warnings()).singleElement().asString().contains("empty BINARY", "column y");
    }

    @Test
    void isForAdministrators() throws IOException {
        sql("CREATE TABLE from_granted (id INT)");
        sql("GRANT INSERT ON from_granted TO mover");
        Load load = uploaded(source("flat"), "from_granted");

        assertThatThrownBy(() -> TestWarehouse.shared()
                        .execute(Request.of("LOAD").withIdentity(new Identity("mover", false, "")), load))
                .hasMessageContaining("only an administrator");
    }
}
