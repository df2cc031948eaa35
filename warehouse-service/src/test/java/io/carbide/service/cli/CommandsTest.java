package io.carbide.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.service.TestServer;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.ClientException;
import io.carbide.service.client.Endpoint;
import io.carbide.service.client.RemoteResult;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.output.BrokenOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
    private final TestServer server = TestServer.shared();
    private final String url = "--url=" + server.url();

    @TempDir
    private Path folder;

    @Test
    void printsResultsToOneStreamAndMessagesToTheOther() {
        Cli cli = Cli.run("sql", url, "-e", "SELECT 'a' AS name, 1.50 AS price UNION ALL SELECT NULL, 10 ORDER BY 2");

        assertThat(cli.out())
                .isEqualTo(
                        """
                        name | price
                        -----+------
                        a    |  1.50
                        NULL | 10.00
                        """);
        assertThat(cli.err()).startsWith("2 rows in ");
        assertThat(cli.status()).isZero();
    }

    @Test
    void cutsAndRunsAScriptInItsDialect() {
        Cli cli = Cli.run(
                "sql",
                url,
                "--dialect=trino",
                "--format=csv",
                "-e",
                """
                SELECT 'a\\' AS "x;y"; /* /* ; */ SELECT 1 / 2 AS n;
                SET SESSION carbide.dialect = 'spark'; SELECT 'b\\';' AS s;
                SELECT nothing""");

        assertThat(cli.out()).contains("x;y\na\\\n", "n\n0\n", "s\nb';\n");
        assertThat(cli.err()).contains("<input>:3:8: Statement 5 failed");
    }

    @Test
    void resetLeadsBackToTheFirstDialect() {
        String text = "RESET;\nSELECT 7 / 2 AS a;\nSET carbide.dialect=spark;\nSELECT 7 / 2 AS b;\n"
                + "RESET carbide.dialect;\nSELECT 7 / 2 AS c, '\\' AS s;\n";
        String[] expected = {"a\n3\n", "b\n3.5\n", "c,s\n3,\\\n"};

        assertThat(Cli.run("sql", url, "--dialect=trino", "--format=csv", "-e", text)
                        .out())
                .contains(expected);
        assertThat(Cli.typing(text + "exit\n", "sql", url, "--dialect=trino", "--format=csv")
                        .out())
                .contains(expected);
    }

    @Test
    void theShellKnowsWhereAStatementOfItsDialectEnds() {
        Cli cli = Cli.typing("SET carbide.dialect=presto;\nSELECT 'a\\'\nAS s;\nexit\n", "sql", url, "--format=csv");

        assertThat(cli.out()).endsWith("s\na\\\n");
    }

    @Test
    void printsCsvAndJson() {
        String sql = "SELECT '=A1' AS a, '+49 30' AS a, NULL AS a_2";

        Cli csv = Cli.run("sql", url, "--format", "csv", "-e", sql);

        assertThat(csv.out()).isEqualTo("a,a,a_2\n'=A1,+49 30,\n");
        assertThat(csv.err()).contains("1 value(s)", "--verbatim");
        assertThat(Cli.run("sql", url, "--format", "json", "-e", sql))
                .isEqualTo(new Cli(0, "[{\"a\":\"=A1\",\"a_3\":\"+49 30\",\"a_2\":null}]\n", ""));
    }

    @Test
    void aScriptIsOneSessionAndStopsAtItsFirstFailure() throws IOException {
        Path script = Files.writeString(
                folder.resolve("script.sql"),
                "\uFEFFCREATE TEMPORARY VIEW v AS SELECT 'é;' AS n;\r\nSELECT n FROM v;\r\nSELEC 2;\r\nSELECT 3");

        Cli cli = Cli.run("sql", url, "--format", "csv", "-f", script.toString());

        assertThat(cli.out()).isEqualTo("n\né;\n");
        assertThat(cli.err()).contains(script + ":3:1: Statement 3 failed", "SYNTAX_ERROR");
        assertThat(cli.status()).isEqualTo(1);
        assertThat(Cli.piping("SELECT n FROM v", "sql", url).err()).contains("TABLE_NOT_FOUND");
    }

    @Test
    void onlyAScreenThatIsTooNarrowGetsBlocks() {
        String[] call = {"sql", url, "-e", "SELECT 'one\\ntwo\\033' AS a, NULL AS b, 3 AS c, 4 AS d"};
        String blocks = "-- Row 1\na: one\n   two\\x1b\nb: NULL\nc: 3\nd: 4\n";

        assertThat(Cli.onScreen(21, call).out()).isEqualTo(blocks);
        assertThat(Cli.onScreen(22, call).out()).startsWith("a       | b    | c | d\n");
        assertThat(Cli.withEnvironment(Map.of("COLUMNS", "21"), call).out()).startsWith("a       | b    | c | d\n");
        assertThat(Cli.run(ArrayUtils.add(call, "--format=vertical")).out()).isEqualTo(blocks);
    }

    @ParameterizedTest
    @ValueSource(strings = {"spark", "presto", "trino"})
    void anErrorIsShownWhereItStandsInTheFile(String dialect) throws IOException {
        Path script = Files.writeString(
                folder.resolve("report.sql"),
                "-- Nightly\r\nSET carbide.dialect=" + dialect + "; SELECT '😀';\r\n"
                        + "SELECT 1; /* 😀 */\tSELECT '漢', ${hivevar:two}, nope, 3\r\nFROM cdr;\r\n");

        Cli cli = Cli.run(
                "sql",
                url,
                "--format=csv",
                "--hivevar=two=${one} +\n${one}",
                "--hivevar=one=1",
                "-f",
                script.toString());

        assertThat(cli.err())
                .startsWith("Error: " + script + ":3:47: Statement 4 failed: ")
                .doesNotContain("at line")
                .endsWith(
                        """
                         [COLUMN_NOT_FOUND]
                          3 | SELECT 1; /* 😀 */    SELECT '漢', ${hivevar:two}, nope, 3
                            |                                                    ^
                        """);
    }

    @Test
    void aStatementOnTheLineThatChangesTheDialectKeepsItsColumn() {
        assertThat(Cli.piping("SELECT '😀'; SET carbide.dialect=trino; SELECT nope", "sql", url)
                        .err())
                .contains("Error: <stdin>:1:47: Statement 3 failed");
    }

    @Test
    void anErrorInAVariablesValuePointsAtItsReference() {
        assertThat(Cli.run("sql", url, "--hivevar=v=1 + nope", "-e", "SELECT ${v}")
                        .err())
                .startsWith("Error: <input>:1:8: ")
                .endsWith("\n  1 | SELECT ${v}\n    |        ^\n");
    }

    @Test
    void aLongLineIsCutAroundTheError() {
        String sql = "SELECT " + "1, ".repeat(50) + "nope" + ", 2".repeat(50);

        assertThat(Cli.onScreen(40, "sql", url, "-e", sql).err())
                .endsWith(
                        """

                          1 | ..., 1, 1, 1, 1, nope, 2, 2, 2,...
                            |                  ^
                        """);
    }

    @Test
    void theShellPointsIntoWhatWasEntered() {
        assertThat(Cli.typing("SELECT 1; SELECT\n  nope;\n", "sql", url).err())
                .contains("Error: <input>:2:3: ", "\n  2 |   nope;\n    |   ^\n");
    }

    @Test
    void theShellCarriesOnAfterAFailure() {
        Cli cli = Cli.typing("SELEC 1;\nSELECT\n42 AS n;\nexit\nSELECT 43;\n", "sql", url, "--format", "csv");

        assertThat(cli.out()).isEqualTo("n\n42\n");
        assertThat(cli.err()).contains("SYNTAX_ERROR", "carbide> ");
    }

    @Test
    void aResultThatBreaksOffIsAFailure() {
        ApiClient client = new ApiClient(Endpoint.of(server.url(), "test"));
        try (RemoteResult result = client.query(TestServer.LARGE_QUERY, Map.of())) {
            server.loseSpooledResults();

            assertThatThrownBy(result::toList)
                    .isInstanceOf(ClientException.class)
                    .hasMessageContaining("INTERNAL_ERROR");
            assertThat(result.rowsRead()).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "csv", "json", "arrow"})
    void endsQuietlyWhenItsReaderHasGone(String format) throws IOException {
        Cli cli = withoutReader("sql", url, "--format", format, "-e", "SELECT * FROM range(20000)");

        assertThat(cli.err()).isEmpty();
        assertThat(cli.status()).isEqualTo(141);
    }

    @Test
    void saysWhatWasNotRunWhenItsReaderHasGone() throws IOException {
        Cli cli = withoutReader("sql", url, "-e", "SELECT 1; CREATE TABLE after_the_reader (a INT)");

        assertThat(cli.err().strip()).isEqualTo("Warning: 1 later statement was not run");
        assertThat(cli.status()).isEqualTo(141);
        assertThat(server.rows("SHOW TABLES LIKE 'after_the_reader'")).isEqualTo("[]");
    }

    private static Cli withoutReader(String... arguments) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            return Cli.redirectedTo(out, arguments);
        }
    }

    @Test
    void anyOtherFailureToPrintIsAnError() {
        Cli cli = Cli.redirectedTo(new BrokenOutputStream(new IOException("No space")), "sql", url, "-e", "SELECT 1");

        assertThat(cli.err()).contains("Error: ", "No space");
        assertThat(cli.status()).isEqualTo(1);
    }

    @Test
    void httpsToAPlainServerIsNamed() {
        assertThat(Cli.run("sql", url.replace("http:", "https:"), "-e", "SELECT 1")
                        .err())
                .contains("does not speak TLS")
                .doesNotContain("--ca-cert");
    }

    @Test
    void prestosDialectSaysWhereTheSystemTablesAreListed() {
        assertThat(Cli.run("sql", url, "--dialect=trino", "-e", "SHOW TABLES IN system")
                        .err())
                .contains("only Spark's dialect lists them");
    }

    @Test
    void noServerMeansSafeToRetry() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress("127.0.0.1", 0));

            Cli cli = Cli.run("sql", "--url", "http://127.0.0.1:" + notListening.getLocalPort(), "-e", "SELECT 1");

            assertThat(cli.err()).contains("Cannot reach Carbide");
            assertThat(cli.status()).isEqualTo(75);
        }
    }

    @Test
    void aWrongCallExitsWithTwo() {
        assertThat(List.of(
                        Cli.run(),
                        Cli.run("sqll"),
                        Cli.run("sql", url, "-e", "SELECT 1", "-f", "script.sql"),
                        Cli.run("sql", url, "--format", "xml"),
                        Cli.withEnvironment(Map.of("CARBIDE_TOKEN", "a\nb"), "sql", url, "-e", "SELECT 1"),
                        Cli.run("sample", "--rows", "0", folder.toString()),
                        Cli.run("serve", "--port", "-1")))
                .allSatisfy(cli -> {
                    assertThat(cli.err()).startsWith("Error: ");
                    assertThat(cli.status()).isEqualTo(2);
                });
    }

    @Test
    void aSecondServerIsRefusedOnTheSameFolderOrPort() {
        Cli sameFolder = Cli.run("serve", "--data", server.dataFolder().toString(), "--port", "0");
        Cli samePort = Cli.run(
                "serve",
                "--data",
                folder.toString(),
                "--port",
                "" + server.url().getPort());

        assertThat(sameFolder.err()).contains("Another Carbide server is using the data folder");
        assertThat(samePort.err()).contains("Cannot listen on", "--port");
        assertThat(List.of(sameFolder.status(), samePort.status())).containsOnly(1);
        assertThat(server.rows("SELECT count(*) FROM cells")).isEqualTo("[[300]]");
    }
}
