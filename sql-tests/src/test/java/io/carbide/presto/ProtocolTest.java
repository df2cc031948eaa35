package io.carbide.presto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ObjectArrays;
import io.carbide.router.admission.AdmissionConfig;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What drivers hide: retries, lost clients and the fields of a reply. */
class ProtocolTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String[] SPARK = {"X-Presto-Session", "carbide.dialect=spark, task_concurrency=4"};

    private final TestServer server = TestServer.shared();

    @Test
    void aRepeatedPostWritesOnce() throws Exception {
        finish(post(server, "CREATE TABLE once (id INTEGER)"));
        JsonNode lost = post(server, "INSERT INTO once VALUES 1", "User-Agent", "Presto JDBC Driver");
        JsonNode repeated = post(server, "INSERT INTO once VALUES 1", "User-Agent", "Presto JDBC Driver");

        assertThat(lost.at("/stats/state").asText()).isEqualTo("QUEUED");
        assertThat(finish(repeated).get("updateCount").asInt()).isEqualTo(1);
        assertThat(finish(post(server, "SELECT count(*) FROM once")).get("data"))
                .hasToString("[[1]]");
        assertThat(send("DELETE", lost).statusCode()).isEqualTo(204);
        assertThat(finish(lost).at("/error/errorName").asText()).isEqualTo("USER_CANCELED");
    }

    @Test
    void aRepeatedGetGivesTheSamePage() throws Exception {
        JsonNode first = post(server, "SELECT id, repeat('x', 1000) FROM range(3000)", SPARK);
        JsonNode page = first;
        int rows = 0;
        while (page.has("nextUri")) {
            assertThat(send("HEAD", page).statusCode()).isEqualTo(200);
            String body = send("GET", page).body();
            assertThat(send("GET", page).body())
                    .isEqualTo(body)
                    .hasSizeLessThan(1_100_000)
                    .doesNotContain("null");
            page = JSON.readTree(body);
            rows += page.path("data").size();
        }
        assertThat(rows).isEqualTo(3000);
        assertThat(page.get("columns")).hasSize(2);
        assertThat(page.at("/warnings/0/message").asText()).contains("task_concurrency has no effect");
        assertThat(send("GET", first).statusCode()).isEqualTo(410);
    }

    @Test
    void aWriteMatchesFieldsByNameAndWarnsOfLostDigits() throws Exception {
        String swapped = "CAST(ROW(%s, 10) AS ROW(lon INTEGER, lat INTEGER))";
        finish(post(server, "CREATE TABLE placed (n INTEGER, at TIMESTAMP, pos ROW(lat INTEGER, lon INTEGER))"));

        assertThat(finish(post(server, "INSERT INTO placed VALUES (1, now(), ROW(1, 2))"))
                        .get("warnings"))
                .isEmpty();
        assertThat(finish(post(server, "UPDATE placed SET pos = " + swapped.formatted(30)))
                        .get("warnings"))
                .isEmpty();
        assertThat(finish(post(server, "INSERT INTO placed VALUES (2.1, NULL, " + swapped.formatted(20) + ")"))
                        .at("/warnings/0/message")
                        .asText())
                .startsWith("Values of column n were rounded");
        assertThat(finish(post(server, "SELECT n, pos.lat, pos.lon FROM placed ORDER BY n"))
                        .get("data"))
                .hasToString("[[1,10,30],[2,10,20]]");
    }

    @Test
    void purgeErasesTheKeptPageAndThoseToCome() throws Exception {
        finish(post(server, "CREATE TABLE paged AS SELECT id, repeat('x', 1000) AS s FROM range(3000)", SPARK));
        JsonNode before = post(server, "SELECT * FROM paged");
        JsonNode page = JSON.readTree(send("GET", before).body());
        while (!page.has("data")) {
            before = page;
            page = JSON.readTree(send("GET", before).body());
        }

        finish(post(server, "TRUNCATE TABLE paged"));
        finish(post(server, "PURGE TABLE paged"));

        assertThat(send("GET", before).body()).contains("RESULT_PURGED").doesNotContain("xxx");
        assertThat(send("GET", page).body()).contains("RESULT_PURGED").doesNotContain("xxx");
    }

    @Test
    void aFullQueueIsAnErrorInside200UntilAbandonedStatementsAreCleanedUp() throws Exception {
        ClientQueries queries = new ClientQueries(Duration.ofSeconds(2), 1);
        try (TestServer small = new TestServer(queries)) {
            JsonNode abandoned = post(small, "SELECT 1");
            assertThat(post(small, "SELECT 2").at("/error/errorName").asText()).isEqualTo("QUERY_QUEUE_FULL");

            await().until(() -> queries.unfinished() == 0);
            assertThat(finish(abandoned).at("/error/message").asText()).contains("abandoned");
            assertThat(finish(post(small, "SELECT 3")).get("data")).hasToString("[[3]]");
        }
    }

    @Test
    void aStatementIsQueuedUntilSparkHasAPlaceForIt() throws Exception {
        List<JsonNode> running = new ArrayList<>();
        try {
            for (int place = 0; place < AdmissionConfig.DEFAULT.maxRunning(); place++) {
                running.add(post(server, "SELECT max(hash(id)) FROM range(10000000000000)", SPARK));
                startInBackground(running.get(place));
            }
            await().until(() -> TestServer.warehouse().runningStatements() == running.size());
            JsonNode waiting = JSON.readTree(send("GET", post(server, "SELECT max(id) FROM range(8)", SPARK))
                    .body());

            assertThat(TestServer.warehouse().queuedStatements()).isOne();
            assertThat(waiting.at("/stats/state").asText()).isEqualTo("QUEUED");
            for (JsonNode statement : running) {
                send("DELETE", statement);
            }
            assertThat(finish(waiting).get("data")).hasToString("[[7]]");
        } finally {
            for (JsonNode statement : running) {
                send("DELETE", statement);
            }
        }
    }

    private static void startInBackground(JsonNode statement) {
        HTTP.sendAsync(
                HttpRequest.newBuilder(URI.create(statement.get("nextUri").asText()))
                        .build(),
                HttpResponse.BodyHandlers.discarding());
    }

    @Test
    void aStatementCanBeKilledByItsId() throws Exception {
        JsonNode victim = post(server, "SELECT 1");
        finish(post(
                server,
                "CALL system.runtime.kill_query(query_id => '%s', message => 'no')"
                        .formatted(victim.get("id").asText())));
        assertThat(finish(victim).at("/error/errorName").asText()).isEqualTo("USER_CANCELED");
    }

    @Test
    void errorsPointIntoTheClientsText() throws Exception {
        assertThat(error("SELECT 7 / 2, '😀',\n  \"absent\" FROM (VALUES 1) t (x)"))
                .isEqualTo("COLUMN_NOT_FOUND 2:3");
        assertThat(error("SELECT 1 FROM\n\n absent")).isEqualTo("TABLE_NOT_FOUND 3:2");
        assertThat(error("SELECT 1 +\n 'a' * 2")).isEqualTo("INVALID_STATEMENT 2:6");
        assertThat(error("SELECT (1")).isEqualTo("SYNTAX_ERROR 1:10");
        assertThat(error("EXECUTE IMMEDIATE 'SELECT\n\n\n absent'")).isEqualTo("COLUMN_NOT_FOUND :");
        assertThat(error("EXECUTE absent")).isEqualTo("INVALID_REQUEST :");
        assertThat(error("SELECT 1", "X-Presto-Catalog", "hive")).isEqualTo("SCHEMA_NOT_FOUND :");
        assertThat(error("SELECT 1", "X-Presto-Time-Zone", "Mars")).isEqualTo("INVALID_SESSION_PROPERTY :");
        assertThat(error("SELECT '" + "x".repeat(1_000_000) + "'")).isEqualTo("INVALID_REQUEST :");
    }

    private String error(String sql, String... headers) throws Exception {
        JsonNode error = finish(post(server, sql, headers)).get("error");
        return "%s %s:%s"
                .formatted(
                        error.get("errorName").asText(),
                        error.at("/errorLocation/lineNumber").asText(),
                        error.at("/errorLocation/columnNumber").asText());
    }

    private static JsonNode post(TestServer target, String sql, String... headers) throws Exception {
        HttpResponse<String> reply = HTTP.send(
                HttpRequest.newBuilder(target.statementUri())
                        .headers(ObjectArrays.concat(headers, new String[] {"X-Presto-User", "tester"}, String.class))
                        .POST(HttpRequest.BodyPublishers.ofString(sql))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).isEqualTo(200);
        return JSON.readTree(reply.body());
    }

    private static HttpResponse<String> send(String method, JsonNode page) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(page.get("nextUri").asText()))
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode finish(JsonNode first) throws Exception {
        JsonNode page = first;
        while (page.has("nextUri")) {
            page = JSON.readTree(send("GET", page).body());
        }
        return page;
    }
}
