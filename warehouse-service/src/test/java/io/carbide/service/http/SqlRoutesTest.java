package io.carbide.service.http;

import static io.carbide.service.TestServer.json;
import static io.carbide.service.TestServer.statement;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlRoutesTest {
    private static final String SQL = "/api/v1/sql";

    private final TestServer server = TestServer.shared();

    @Test
    void healthIsUp() {
        assertThat(server.send("GET", "/health", "").statusCode()).isEqualTo(200);
    }

    @Test
    void aSmallReplyHasItsLengthItsColumnsAndItsFigures() {
        HttpResponse<String> reply = server.send(
                "POST",
                SQL,
                """
                {"sql": "SELECT count(*) AS n FROM cdr WHERE to_date(start_time) = ?",
                 "params": [{"type": "date", "value": "2025-03-14"}], "settings": {"carbide.route": "spark"}}""");
        JsonNode body = json(reply);

        assertThat(reply.headers().firstValue("Content-Length")).isPresent();
        assertThat(reply.headers().firstValue("X-Carbide-Query-Id"))
                .contains(body.path("id").asText());
        assertThat(body.path("columns")).hasToString("[{\"name\":\"n\",\"type\":\"bigint\"}]");
        assertThat(body.at("/rows/0/0").asLong()).isBetween(7L, 10L);
        assertThat(body.at("/stats/route").asText()).isEqualTo("spark");
        assertThat(body.at("/stats/partitionsRead").asInt()).isEqualTo(1);
        assertThat(body.at("/stats/partitionsTotal").asInt()).isEqualTo(13);
        assertThat(body.at("/stats/derivedPredicates")).isNotEmpty();
    }

    @Test
    void explainNamesThePartitionsKeptAndThePredicatesDerived() {
        assertThat(server.rows("EXPLAIN SELECT * FROM cdr WHERE to_date(start_time) = DATE '2025-03-14'"))
                .contains("1 of 13", "call_day");
    }

    @Test
    void namesTheTypeOfNull() {
        String sql = "SELECT NULL, named_struct('void', array(NULL), 'm', map(1, NULL))";

        assertThat(json(server.send("POST", SQL, statement(sql)))
                        .path("columns")
                        .findValuesAsText("type"))
                .containsExactly("null", "struct<void:array<null>,m:map<int,null>>");
    }

    @Test
    void spellsEveryType() {
        assertThat(
                        server.rows(
                                """
                SELECT 1Y, 9223372036854775807L, 0.1F, 1.5D, double('NaN'), double('-inf'), true, 0.00000010, 'é\\n"',
                  DATE '2025-03-01', TIMESTAMP '2025-03-01 12:00:00', TIMESTAMP '2025-03-01 12:00:00.120', X'FF00',
                  NULL, array(1, NULL), map(DATE '2025-03-01', 1.0), named_struct('a', 1, 'b', array('x'))"""))
                .isEqualTo(
                        """
                        [[1,9223372036854775807,0.1,1.5,"NaN","-Infinity",true,"0.00000010","é\\n\\"",\
                        "2025-03-01","2025-03-01 12:00:00","2025-03-01 12:00:00.12","/wA=",\
                        null,[1,null],{"2025-03-01":"1.0"},{"a":1,"b":["x"]}]]""");
    }

    @Test
    void parametersAreValues() {
        JsonNode body = json(
                server.send(
                        "POST",
                        SQL,
                        """
                {"sql": "SELECT ?, '?', ?, ?, ?, ?, ?, ?, ?, ?",
                 "params": ["x' OR '1'='1", null, true, 9007199254740993, 12345678901234567890.10, 1e3, 1e300,
                   {"type": "timestamp", "value": "2025-03-01T13:00:00+01:00"}, {"type": "binary", "value": "/wA="}]}"""));

        assertThat(body.path("rows"))
                .hasToString(
                        """
                        [["x' OR '1'='1","?",null,true,9007199254740993,"12345678901234567890.10","1000",1.0E300,\
                        "2025-03-01 12:00:00","/wA="]]""");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
                    SELECT 1                                  | 400 | INVALID_REQUEST   | not JSON
                    ~~                                        | 400 | INVALID_REQUEST   | no "sql"
                    {"query": "SELECT 1"}                     | 400 | INVALID_REQUEST   | Unknown member "query"
                    {"sql": 1}                                | 400 | INVALID_REQUEST   | must be a JSON string
                    {"sql": "SELECT 1", "sql": "SELECT 2"}    | 400 | INVALID_REQUEST   | Duplicate
                    {"sql": "SELECT ?", "params": [[1]]}      | 400 | INVALID_REQUEST   | parameter 1
                    {"sql": "SELECT ?", "params": [1e999999]} | 400 | INVALID_REQUEST   | too large
                    {"sql": "SELECT 1", "settings": {"x": 1}} | 400 | INVALID_SETTING   | x
                    {"sql": "SELECT 1\\nFROM cdr WHERE )"}    | 400 | SYNTAX_ERROR      | line 2, column
                    {"sql": "SELECT * FROM nowhere"}          | 404 | TABLE_NOT_FOUND   | nowhere
                    {"sql": "SELECT 1", "session": "gone"}    | 404 | SESSION_NOT_FOUND | session
                    {"sql": "SELECT raise_error('early') FROM range(1)"} | 400 | INVALID_VALUE | early
                    """)
    void aMistakeIsNamed(String request, int status, String code, String cause) {
        HttpResponse<String> reply = server.send("POST", SQL, request);

        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        assertThat(json(reply).at("/error/code").asText()).isEqualTo(code);
        assertThat(json(reply).at("/error/message").asText()).contains(cause).doesNotContain("\tat ");
    }

    @Test
    void wrongRoutesAndMethodsGetTheSameShapeOfError() {
        assertThat(json(server.send("GET", "/api/v2/sql", ""))
                        .at("/error/message")
                        .asText())
                .contains("/api/v2/sql");
        assertThat(server.send("GET", SQL, "").statusCode()).isEqualTo(405);
        assertThat(server.send("POST", SQL + "?format=xml", statement("SELECT 1"))
                        .body())
                .contains("Unknown format 'xml'");
    }

    @Test
    void anOversizedRequestIsRefusedBeforeItsBodyIsSent() throws IOException {
        try (Socket socket = send("POST " + SQL, "localhost", 9 << 20, "{")) {
            assertThat(readAll(socket)).startsWith("HTTP/1.1 413").contains("at most 8 MB");
        }
    }

    @Test
    void pagesOfOtherSitesAreRefused() throws IOException {
        HttpRequest.Builder request = server.request("POST", SQL, statement("SELECT 1"));

        assertThat(server.send(request.setHeader("Origin", "https://example.com"))
                        .statusCode())
                .isEqualTo(403);
        assertThat(server.send(request.setHeader("Origin", server.url().toString()))
                        .statusCode())
                .isEqualTo(200);
        try (Socket socket = send("GET /health", "example.com", 0, "")) {
            assertThat(readAll(socket)).startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void writesCsvAndNdjson() {
        String request = statement("SELECT 'a,\"b\"' AS s, '' AS s, NULL AS n, '=1+1' AS f, -1 AS i, array(1, 2) AS a");

        assertThat(server.send(server.request("POST", SQL, request).header("Accept", "text/csv"))
                        .body())
                .isEqualTo("s,s,n,f,i,a\n\"a,\"\"b\"\"\",\"\",,'=1+1,-1,\"[1,2]\"\n");
        assertThat(server.send("POST", SQL + "?format=csv&verbatim=true", request)
                        .body())
                .contains(",=1+1,");
        assertThat(server.send("POST", SQL + "?format=ndjson", request).body())
                .isEqualTo("{\"s\":\"a,\\\"b\\\"\",\"s_2\":\"\",\"n\":null,\"f\":\"=1+1\",\"i\":-1,\"a\":[1,2]}\n");
    }

    @Test
    void aLargeResultArrivesWholeAndInOrder() {
        HttpResponse<String> reply =
                server.send("POST", SQL + "?format=csv", statement("SELECT id FROM range(200000)"));

        assertThat(reply.headers().firstValue("Transfer-Encoding")).contains("chunked");
        assertThat(reply.body().lines().skip(1).mapToLong(Long::parseLong).toArray())
                .isEqualTo(LongStream.range(0, 200_000).toArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "ndjson", "csv"})
    void aFailureInMidStreamBreaksTheTransfer(String format) throws IOException {
        String request = statement(TestServer.LARGE_QUERY);
        try (Socket socket = send("POST " + SQL + "?format=" + format, "localhost", request.length(), request)) {
            String head = new String(socket.getInputStream().readNBytes(500), UTF_8);
            server.loseSpooledResults();
            String rest = new String(socket.getInputStream().readAllBytes(), UTF_8);

            assertThat(head).startsWith("HTTP/1.1 200").contains("chunked");
            String end = rest.substring(rest.length() - 900);
            assertThat(end).doesNotEndWith("0\r\n\r\n").doesNotContain("\"stats\"");
            assertThat(end.contains("\"error\":{\"code\"")).as(end).isEqualTo(!format.equals("csv"));
        }
    }

    @Test
    void aClientThatGoesAwayFreesSpark() throws IOException {
        String endless = statement("SELECT max(hash(id)) FROM range(0, 1000000000000000, 1, 2)");
        AtomicInteger probes = new AtomicInteger();
        Supplier<CompletableFuture<String>> probe = () -> CompletableFuture.supplyAsync(
                () -> server.rows("SELECT count(*) + " + probes.incrementAndGet() + " FROM range(10)"));
        AtomicReference<CompletableFuture<String>> waiting = new AtomicReference<>(probe.get());

        try (Socket socket = send("POST " + SQL, "localhost", endless.length(), endless)) {
            // The endless query has both cores once a small one no longer gets through.
            await().during(Duration.ofSeconds(2)).atMost(Duration.ofMinutes(1)).until(() -> {
                boolean blocked = !waiting.get().isDone();
                if (!blocked) {
                    waiting.set(probe.get());
                }
                return blocked;
            });
            assertThat(socket.getInputStream().available()).isZero();
        }

        assertThat(waiting.get()).succeedsWithin(Duration.ofSeconds(30));
    }

    /** Plain sockets show what an HTTP client hides: a broken transfer, and the moment of leaving. */
    private Socket send(String requestLine, String host, int length, String body) throws IOException {
        Socket socket = new Socket(server.url().getHost(), server.url().getPort());
        socket.setSoTimeout(60_000);
        socket.getOutputStream()
                .write("%s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s"
                        .formatted(requestLine, host, length, body)
                        .getBytes(UTF_8));
        return socket;
    }

    /** Reads until the server closes the connection, or up to the end of a reply with a length. */
    private static String readAll(Socket socket) throws IOException {
        InputStream in = socket.getInputStream();
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            assertThat(next).as(head.toString()).isNotNegative();
            head.append((char) next);
        }
        Matcher length = Pattern.compile("Content-Length: (\\d+)").matcher(head);
        return head + new String(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 1 << 30), UTF_8);
    }

    @Test
    void aLimitCutsTheRowsAndSaysSo() {
        String three = TestServer.statement("SELECT id FROM range(3) ORDER BY id");

        assertThat(server.send("POST", "/api/v1/sql?limit=2", three).body())
                .contains("\"rows\":[[0],[1]],\"truncated\":true,\"rowCount\":3");
        assertThat(server.send("POST", "/api/v1/sql?limit=3", three).body())
                .contains("[2]]")
                .doesNotContain("truncated", "rowCount");
        for (String wrong : List.of("limit=-1", "limit=few", "limit=2&format=csv")) {
            assertThat(server.send("POST", "/api/v1/sql?" + wrong, three).statusCode())
                    .isEqualTo(400);
        }
    }
}
