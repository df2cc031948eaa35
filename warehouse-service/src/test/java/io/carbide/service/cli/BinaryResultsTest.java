package io.carbide.service.cli;

import static io.carbide.service.TestServer.statement;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.carbide.service.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;

/** The ways by which Parquet and Arrow reach a client. What is in them is tested with the SQL. */
class BinaryResultsTest {
    private static final String QUERY = "SELECT id, 'x' AS t FROM range(2) ORDER BY id";
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final TestServer server = TestServer.shared();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    private HttpResponse<byte[]> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.version(HttpClient.Version.HTTP_1_1).build(), BodyHandlers.ofByteArray())
                .join();
    }

    private Cli sql(String format, String statements) {
        return Cli.writingTo(printed, "sql", "--url=" + server.url(), "--format=" + format, "-e", statements);
    }

    private static String readArrow(byte[] stream) throws IOException {
        StringBuilder text = new StringBuilder();
        try (BufferAllocator memory = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(new ByteArrayInputStream(stream), memory)) {
            while (reader.loadNextBatch()) {
                text.append(reader.getVectorSchemaRoot().contentToTSVString());
            }
        }
        return text.toString();
    }

    @Test
    void everyRouteAndTheCommandLineGiveTheSameFile() {
        HttpResponse<byte[]> direct = send(server.request("POST", "/api/v1/sql?format=parquet", statement(QUERY)));
        assertThat(direct.headers().firstValue("Content-Type")).hasValue("application/vnd.apache.parquet");
        assertThat(new String(direct.body(), ISO_8859_1)).startsWith("PAR1").endsWith("PAR1");

        String id = TestServer.json(server.send("POST", "/api/v1/queries?format=parquet", statement(QUERY)))
                .path("id")
                .asText();
        HttpResponse<byte[]> stored = await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> send(server.request("GET", "/api/v1/queries/" + id + "/result", "")),
                        reply -> reply.statusCode() != 409);
        assertThat(stored.body()).isEqualTo(direct.body());
        server.send("DELETE", "/api/v1/queries/" + id, "");

        assertThat(sql("parquet", "USE default; SET carbide.route=spark; " + QUERY))
                .isEqualTo(new Cli(0, "", ""));
        assertThat(printed.toByteArray()).isEqualTo(direct.body());
    }

    @Test
    void acceptChoosesArrowAndWarningsComeInAHeader() throws IOException {
        String request = "{\"sql\": \"" + QUERY + "\", \"settings\": {\"spark.sql.shuffle.partitions\": 99999}}";
        HttpResponse<byte[]> reply = send(
                server.request("POST", "/api/v1/sql", request).header("Accept", "application/vnd.apache.arrow.stream"));
        assertThat(readArrow(reply.body())).isEqualTo("id\tt\n0\tx\n1\tx\n");
        assertThat(reply.headers().firstValue("X-Carbide-Warnings").orElseThrow())
                .contains("spark.sql.shuffle.partitions");
    }

    @Test
    void aFileHoldsTheLastStatementsRows() throws IOException {
        assertThat(sql("arrow", "SELECT 7; " + QUERY).err())
                .contains("Left out the rows of a statement that is not the last");
        assertThat(readArrow(printed.toByteArray())).isEqualTo("id\tt\n0\tx\n1\tx\n");
    }

    @Test
    void aTerminalGetsNoBytes() {
        Cli run = Cli.typing("", "sql", "--url=" + server.url(), "--format=parquet", "-e", QUERY);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("parquet is not for a terminal");
    }

    @Test
    void anEarlyFailureIsAnErrorAndALateOneSpoilsTheStream() {
        String failing = "SELECT IF(id < %d, repeat('x', 1000), string(x'ff')) AS t FROM range(0, 6000, 1, 1)";
        Cli early = sql("arrow", failing.formatted(5));
        assertThat(early.err()).contains("t holds bytes that are not UTF-8");
        assertThat(printed.size()).isZero();

        Cli late = sql("arrow", failing.formatted(5000));
        assertThat(late.status()).isEqualTo(1);
        assertThat(late.err()).contains("the result is incomplete");
        assertThatThrownBy(() -> readArrow(printed.toByteArray())).hasMessageContaining("Unexpected end of input");
    }
}
