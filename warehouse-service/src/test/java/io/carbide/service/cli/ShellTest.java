package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.carbide.service.TestServer;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.Endpoint;
import io.carbide.service.client.RemoteSession;
import io.carbide.service.format.CsvRows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.apache.commons.lang3.StringUtils;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types at the shell, key by key. */
class ShellTest {
    private static final String UP = "\033OA";
    private static final String CONTROL_C = "\003";

    private final TestServer server = TestServer.shared();

    @TempDir
    Path home;

    private final class Person implements AutoCloseable {
        final StringWriter printed = new StringWriter();
        final ByteArrayOutputStream shown = new ByteArrayOutputStream();
        final LineDisciplineTerminal screen = new LineDisciplineTerminal("test", "xterm", shown, UTF_8);
        final RemoteSession session = new ApiClient(Endpoint.of(server.url(), "shell-test")).openSession();
        final FutureTask<Void> shell;
        int prompts;

        Person() throws IOException {
            screen.setSize(new Size(120, 40));
            Terminal terminal = new Terminal(
                    InputStream.nullInputStream(),
                    printed,
                    Optional.empty(),
                    new PrintWriter(printed),
                    true,
                    Map.of("HOME", home.toString()));
            shell = new FutureTask<>(() -> {
                new Shell(terminal, session, new CsvFormat(CsvRows.Formulas.MARKED), SessionDialect.SPARK).run(screen);
                return null;
            });
            new Thread(shell).start();
        }

        /** Waits until the shell reads a line, which it announces by turning on bracketed paste. */
        void enter(String keys) throws IOException {
            prompts++;
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> StringUtils.countMatches(shown.toString(UTF_8), "\033[?2004h") == prompts);
            press(keys);
        }

        void paste(String block) throws IOException {
            enter("\033[200~" + block + "\033[201~\r");
        }

        void press(String keys) throws IOException {
            screen.processInputBytes(keys.getBytes(UTF_8));
        }

        @Override
        public void close() throws IOException {
            enter("exit\r");
            assertThat(shell).succeedsWithin(Duration.ofSeconds(30));
            session.close();
            screen.close();
        }
    }

    @Test
    void completesNamesAndRecallsAWholeStatementInALaterSession() throws IOException {
        Person first = new Person();
        try (first) {
            first.enter("sel\tcount(*) AS n, 'a;!\\\\' AS text\rFROM subscr\tWHERE msis\t= '8613000000001';\r");
        }
        Person second = new Person();
        try (second) {
            second.enter(UP + UP + "\r");
        }

        assertThat(first.printed.toString()).endsWith("n,text\n1,a;!\\\n").isEqualTo(second.printed.toString());
        assertThat(first.shown.toString(UTF_8)).contains("->");
        Path history = home.resolve(".carbide_history");
        assertThat(history).content().contains("SELECT count", "FROM subscribers WHERE msisdn =");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
                .isEqualTo("rw-------");
    }

    @Test
    void aChangeOfDialectAppliesToTheRestOfAPastedBlock() throws IOException {
        Person person = new Person();
        try (person) {
            person.paste("SET carbide.dialect=trino;\nSELECT 'C:\\' AS p;\nRESET;\nSELECT 'a\\';' AS q;");
        }

        assertThat(person.printed.toString()).contains("p\nC:\\\n").endsWith("q\na';\n");
    }

    @Test
    void saysHowMuchOfAPastedBlockWasNotRun() throws IOException {
        Person person = new Person();
        try (person) {
            person.paste("SELECT nope;\nSELECT 'skipped';");
            person.paste("SELECT 1; SELECT nope;\nSELECT 'skipped'; SELECT 'skipped';\nexit");
            person.paste("SELECT 1; SELECT nope;");
        }

        assertThat(person.printed.toString()).doesNotContain("skipped");
        assertThat(person.printed.toString().lines().filter(line -> line.contains("not run")))
                .containsExactly("Warning: 1 later statement was not run", "Warning: 2 later statements were not run");
    }

    @Test
    void controlCCancelsTheStatementAndKeepsTheSession() throws IOException {
        Person person = new Person();
        try (person) {
            person.enter("CREATE TEMPORARY VIEW kept AS SELECT 7 AS n;\r");
            person.enter("SELECT max(hash(id)) FROM range(1000000000000); SELECT 'skipped';\r");
            await().atMost(Duration.ofSeconds(30)).until(() -> !server.rows(
                            "SELECT id FROM system.running_queries WHERE application = 'shell-test' AND statement LIKE '%hash%'")
                    .equals("[]"));
            person.press(CONTROL_C);
            person.enter("SELECT 'dropped" + CONTROL_C);
            person.enter("SELECT n FROM kept;\r");
        }

        assertThat(person.printed.toString())
                .contains("Cancelled", "1 later statement was not run")
                .endsWith("n\n7\n")
                .doesNotContain("skipped", "dropped");
        await().atMost(Duration.ofSeconds(30)).until(() -> server.rows(
                        "SELECT error_code FROM system.query_history WHERE application = 'shell-test' AND statement LIKE '%hash%'")
                .equals("[[\"CANCELLED\"]]"));
    }
}
