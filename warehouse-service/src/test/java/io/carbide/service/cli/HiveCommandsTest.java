package io.carbide.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class HiveCommandsTest {
    private final TestServer server = TestServer.shared();

    @TempDir
    private Path folder;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void sqlStandsInForBeeline() throws IOException {
        Path script = write(
                "job.hql",
                "\uFEFF# it's nightly\r\n!set silent true\r\nSET hive.exec.parallel=true;\r\nSET hivevar:twice=${n} * 2;\r\n"
                        + "SELECT '${hivevar:text}' AS a, ${twice} AS b, '${env:HOME}' AS c;\r\nSELECT ${hivevar:missing};");
        Cli cli = Cli.run(
                "sql",
                "--url",
                server.url().toString(),
                "--format",
                "csv",
                "-f",
                script.toString(),
                "--hivevar",
                "n=21",
                "--hivevar",
                "text=a=b;c");
        assertThat(cli.out().lines()).containsExactly("a,b,c", "a=b;c,42,${env:HOME}");
        assertThat(cli.err())
                .contains(
                        "hive.exec.parallel is ignored",
                        "job.hql:6:1: Statement 5 failed: ${hivevar:missing} has no value");
        assertThat(cli.status()).isEqualTo(1);
    }

    /** The server's own Hive port plays the other engine, so every value comes by both protocols. */
    @Test
    void compareRunsOnlyQueriesAndTellsWhichDiffer() throws IOException {
        write(
                "job.hql",
                """
                CREATE TEMPORARY VIEW few AS SELECT * FROM cdr WHERE call_id < ${hivevar:n};
                SELECT *, 0.1F, X'FF', NULL, map(2, 1.50, 1, NULL), array(start_time), named_struct('d', 1e10D) FROM few;
                SELECT uuid();
                CREATE TABLE compared AS SELECT 1 AS k;
                SELECT * FROM compared;
                """);
        Cli cli = Cli.run(
                "migrate",
                "--compare",
                server.hiveUrl(),
                "--url",
                server.url().toString(),
                "--hivevar",
                "n=50",
                "--format",
                "json",
                folder.toString());
        JsonNode statements = new ObjectMapper().readTree(cli.out()).path("statements");
        assertThat(statements.findValuesAsText("verdict"))
                .as(cli.out() + cli.err())
                .containsExactly("SAME", "DIFFERENT", "SKIPPED", "BOTH_FAILED");
        assertThat(statements.at("/0/carbide/rows").toString())
                .isEqualTo(server.rows("SELECT count(*) FROM cdr WHERE call_id < 50")
                        .replaceAll("\\D", ""));
        assertThat(statements.at("/1/detail").asText()).contains("1 only on the other engine", "1 only on Carbide");
        assertThat(cli.status()).isEqualTo(1);
    }

    /** In a process of its own, since it starts an engine. */
    @Test
    void migrateAppliesTheServersRulesAndPrintsOnlyItsReport() throws Exception {
        Path ddl = write("jobs/schema.sql", "CREATE TABLE t (k INT) STORED AS ORC;");
        write("jobs/good.hql", "SELECT reflect('java.lang.Math', 'abs', k) FROM t;");
        write("jobs/old/bad.hql", "\nSELECT java_method('java.lang.Math', 'abs', k) FROM t;");
        Path config = write("carbide.properties", "server.data = data\nallow.functions = reflect");
        Process process = new ProcessBuilder(TestServer.commandLine(
                        "migrate",
                        "--ddl",
                        ddl.toString(),
                        "--config",
                        config.toString(),
                        "--format",
                        "json",
                        ddl.getParent().toString()))
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        JsonNode jobs = new ObjectMapper()
                .readTree(process.getInputStream().readAllBytes())
                .path("jobs");
        assertThat(jobs.findValuesAsText("passed")).containsExactly("true", "false");
        assertThat(List.of("file", "line", "code"))
                .map(key -> jobs.at("/1/failures/0/" + key).asText())
                .containsExactly("old/bad.hql", "2", "NOT_ALLOWED");
        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("jobs", "carbide.properties");
    }

    @Test
    void migrateNamesWhatIsMissing() {
        assertThat(Cli.run("migrate", folder.toString()).status()).isEqualTo(2);
        assertThat(Cli.run("migrate", "--ddl", "schema.sql", folder.toString()).err())
                .contains("holds no script");
    }
}
