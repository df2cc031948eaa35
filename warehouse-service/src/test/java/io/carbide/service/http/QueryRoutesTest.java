package io.carbide.service.http;

import static io.carbide.service.TestServer.json;
import static io.carbide.service.TestServer.statement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.TestServer;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class QueryRoutesTest {
    private final TestServer server = TestServer.shared();

    private String submit(String sql) {
        HttpResponse<String> reply = server.send("POST", "/api/v1/queries?format=csv", statement(sql));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(202);
        return reply.headers().firstValue("Location").orElseThrow();
    }

    private JsonNode awaitStatus(String path, Predicate<JsonNode> condition) {
        return await().atMost(Duration.ofMinutes(1)).until(() -> json(server.send("GET", path, "")), condition);
    }

    private JsonNode awaitEnd(String path) {
        return awaitStatus(path, status -> status.has("stats") || status.has("error"));
    }

    @Test
    void aResultCanBeFetchedUntilItIsDeleted() {
        String path = submit("SELECT count(*) AS calls FROM cdr");

        JsonNode status = awaitEnd(path);

        assertThat(status.path("state").asText()).isEqualTo("FINISHED");
        assertThat(status.path("progress").asDouble()).isEqualTo(1);
        assertThat(server.send("GET", path + "/result", "").body()).isEqualTo("calls\n3000\n");
        assertThat(server.send("GET", path + "/result", "").body()).isEqualTo("calls\n3000\n");
        assertThat(server.send("DELETE", path, "").statusCode()).isEqualTo(200);
        assertThat(json(server.send("GET", path, "")).at("/error/code").asText())
                .isEqualTo("QUERY_NOT_FOUND");
    }

    @Test
    void aRunningStatementShowsProgressAndCanBeCancelled() {
        String path = submit("SELECT max(hash(id)) FROM range(0, 1000000000000, 1, 5000)");

        JsonNode running = awaitStatus(path, status -> status.path("progress").asDouble() > 0);

        assertThat(running.path("state").asText()).isEqualTo("RUNNING");
        assertThat(server.send("GET", path + "/result", "").statusCode()).isEqualTo(409);
        assertThat(server.send("DELETE", path, "").statusCode()).isEqualTo(202);
        assertThat(awaitEnd(path).at("/error/code").asText()).contains("CANCEL");
    }

    @Test
    void aFailureIsInTheStatusAndInPlaceOfTheResult() {
        String path = submit("SELECT * FROM nowhere");

        assertThat(awaitEnd(path).path("state").asText()).isEqualTo("FAILED");
        HttpResponse<String> result = server.send("GET", path + "/result", "");
        assertThat(result.statusCode()).isEqualTo(404);
        assertThat(json(result).at("/error/code").asText()).isEqualTo("TABLE_NOT_FOUND");
    }

    @Test
    void aResultPastTheLimitFailsAndGivesItsSpaceBack() {
        assertThat(awaitEnd(submit("SELECT id FROM range(500000)"))
                        .at("/error/code")
                        .asText())
                .isEqualTo("RESULT_TOO_LARGE");

        assertThat(awaitEnd(submit("SELECT id FROM range(50000)")).path("state").asText())
                .isEqualTo("FINISHED");
    }
}
