package io.carbide.hive.migrate;

import static io.carbide.hive.TestEndpoint.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.sql.Script;
import io.carbide.hive.TestEndpoint;
import io.carbide.router.fallback.HiveStatement;
import io.carbide.state.error.ErrorCode;
import io.carbide.testing.TestWarehouse;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MigrationTest {
    private static final Path JOBS = Path.of("src/test/resources/jobs");
    private static final Path ROOT = TestWarehouse.newFolder();
    private static final List<String> SCRIPTS =
            List.of("billing/broken.hql", "billing/daily.hql", "binary.hql", "network/cells.sql");
    private static final List<String> SPARK_TASKS = new CopyOnWriteArrayList<>();
    private static MigrationReport report;

    @BeforeAll
    static void analyze() throws Exception {
        Files.writeString(Files.createDirectory(ROOT.resolve("calls")).resolve("precious"), "Not to be touched");
        SparkContext spark = TestWarehouse.shared().engine().spark();
        SparkListener counter = new SparkListener() {
            @Override
            public void onJobStart(SparkListenerJobStart start) {
                Scala.list(start.stageInfos()).stream()
                        .filter(stage -> stage.numTasks() > 0)
                        .map(StageInfo::details)
                        .forEach(SPARK_TASKS::add);
            }
        };
        spark.listenerBus().waitUntilEmpty();
        spark.addSparkListener(counter);
        report = new Migration(TestWarehouse.shared(), Map.of("root", ROOT.toString()))
                .analyze(
                        new ScriptFile("schema.ddl", () -> read("schema.ddl")),
                        SCRIPTS.stream()
                                .map(name -> new ScriptFile(name, () -> read("scripts/" + name)))
                                .toList(),
                        JobList.read(JOBS.resolve("jobs.csv"), SCRIPTS, warning -> fail(warning)));
        spark.listenerBus().waitUntilEmpty();
        spark.removeSparkListener(counter);
        TestWarehouse.sql("DROP DATABASE telco CASCADE");
    }

    private static String read(String name) {
        try {
            return Files.readString(JOBS.resolve(name));
        } catch (IOException e) {
            throw ErrorCode.INVALID_REQUEST.error("Cannot read %s", name);
        }
    }

    @Test
    void aBrokenScriptStopsNothingAndLeavesNoTrace() {
        assertThat(report.jobs())
                .extracting(MigrationReport.Job::file, MigrationReport.Job::passed, MigrationReport.Job::statements)
                .as(report.page().text())
                .containsExactly(
                        tuple("billing/broken.hql", false, 15),
                        tuple("billing/daily.hql", true, 9),
                        tuple("binary.hql", false, 0),
                        tuple("network/cells.sql", true, 4));
    }

    @Test
    void eachFailureHasItsLineAndCause() {
        assertThat(report.jobs().get(0).failures())
                .extracting(Finding::line, Finding::code, Finding::fallsBack)
                .as(report.page().text())
                .containsExactly(
                        tuple(3, "COLUMN_NOT_FOUND", true),
                        tuple(5, "FUNCTION_NOT_FOUND", true),
                        tuple(6, "NOT_ALLOWED", false),
                        tuple(7, "NOT_ALLOWED", false),
                        tuple(8, "INVALID_STATEMENT", false),
                        tuple(9, "NOT_SUPPORTED", true),
                        tuple(10, "NOT_SUPPORTED", true),
                        tuple(11, "INVALID_SETTING", false),
                        tuple(12, "TABLE_NOT_FOUND", false),
                        tuple(13, "TABLE_NOT_FOUND", false),
                        tuple(17, "SYNTAX_ERROR", false));
        assertThat(report.page().text())
                .contains(
                        "needs the class org.openx.data.jsonserde.JsonSerDe",
                        "is a transactional table",
                        "1 stood in for hivevar:region");
        assertThat(report.ddlFailures()).extracting(Finding::place).containsExactly("schema.ddl:20");
        assertThat(report.jobs().get(1).warnings())
                .anyMatch(warning -> warning.line() == 4 && warning.message().endsWith("The value used is 10000"));
    }

    @Test
    void writesAreJudgedAsOnTheEndpoint() {
        String job =
                """
                CREATE TABLE judged_a (id INT) PARTITIONED BY (d STRING, r STRING);
                INSERT OVERWRITE TABLE judged_a PARTITION (d = 'a') SELECT 9, 'x';
                CREATE TABLE judged_b (id INT) PARTITIONED BY (d DATE);
                ALTER TABLE judged_b ADD COLUMNS (tags ARRAY<STRING>);
                INSERT OVERWRITE TABLE judged_b SELECT 1, array('x'), DATE '2025-01-01';""";

        assertThat(failuresOf(job))
                .extracting(Finding::line, Finding::code)
                .containsExactly(tuple(2, "INVALID_PARTITION"));
    }

    @Test
    void aCutOffStatementIsNotLeftToHive() {
        String cutOff = "INSERT OVERWRITE TABLE cut_short SELECT * FROM cut_short LIMIT";
        assertThat(HiveStatement.isHiveQl(cutOff)).isTrue();

        assertThat(failuresOf("CREATE TABLE cut_short (n INT) STORED AS ORC;\n" + cutOff))
                .extracting(Finding::code, Finding::fallsBack)
                .containsExactly(tuple("SYNTAX_ERROR", false));
    }

    private static List<Finding> failuresOf(String job) {
        return new Migration(TestWarehouse.shared(), Map.of())
                .analyze(
                        new ScriptFile("none.ddl", () -> ""),
                        List.of(new ScriptFile("job.hql", () -> job)),
                        JobList.NONE)
                .jobs()
                .get(0)
                .failures();
    }

    @Test
    void nothingIsRunAndNoDataIsTouched() {
        assertThat(SPARK_TASKS).isEmpty();
        assertThat(FileUtils.listFiles(ROOT.toFile(), null, true))
                .extracting(File::getName)
                .containsExactly("precious");
    }

    @Test
    void ratesAreGivenByOwnerInEachForm() throws IOException {
        assertThat(report.owners())
                .containsExactly(
                        new MigrationReport.Rate("", 1, 0, 0, null, 0),
                        new MigrationReport.Rate("Billing", 2, 1, 0.5, 0.9, 24),
                        new MigrationReport.Rate("Network", 1, 1, 1, 1.0, 4));
        assertThat(report.page().text())
                .endsWith("2 of 4 jobs pass (50%), with 95% of the run time. Statements analyzed: 28\n");
        assertThat(new ObjectMapper()
                        .readTree(report.json())
                        .at("/jobs/0/failures/0/line")
                        .asInt())
                .isEqualTo(3);
        assertThat(report.page().html())
                .contains("<td>billing/broken.hql:3</td>", "`minutes` cannot be resolved", "function: &#39;mask&#39;");
    }

    @Test
    void theScriptsThatPassRunUnchanged() throws Exception {
        try (TestEndpoint endpoint = new TestEndpoint();
                Connection setUp = endpoint.connect("#root=" + TestWarehouse.newFolder())) {
            run(setUp, "CREATE DATABASE telco");
            List<Script.Statement> ddl =
                    Script.parse(read("schema.ddl").replace("`", "")).all();
            for (int statement : List.of(1, 0, 2, 3, 4)) {
                run(setUp, ddl.get(statement).sql());
            }
            run(
                    setUp,
                    "INSERT INTO calls VALUES ('a', 7, 1.50, 'mon'), ('a', 7, 1.00, 'mon'), ('b', 8, 5.00, 'mon'), ('b', 9, 9.00, 'tue')");
            List<String> last = null;
            for (MigrationReport.Job job :
                    report.jobs().stream().filter(MigrationReport.Job::passed).toList()) {
                try (Connection beeline = endpoint.connect("#day=mon")) {
                    for (Script.Statement statement :
                            Script.parseAsBeeline(read("scripts/" + job.file())).all()) {
                        last = run(beeline, statement.sql());
                    }
                }
            }
            assertThat(last).containsExactly("7");
            assertThat(run(setUp, "SELECT * FROM bills ORDER BY 1")).containsExactly("a|3.00|mon", "b|6.00|mon");
            assertThat(run(setUp, "SELECT * FROM totals")).containsExactly("9.00|mon");
        } finally {
            TestWarehouse.sql("DROP DATABASE IF EXISTS telco CASCADE");
        }
    }
}
