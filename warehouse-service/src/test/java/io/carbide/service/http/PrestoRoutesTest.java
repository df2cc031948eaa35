package io.carbide.service.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.TestServer;
import java.net.URI;
import org.junit.jupiter.api.Test;

class PrestoRoutesTest {
    @Test
    void theServerTakesPrestosDialectAndItsLongHeaders() {
        TestServer server = TestServer.shared();
        JsonNode page = TestServer.json(server.send(server.request("POST", "/v1/statement", "EXECUTE half USING 7")
                .header("X-Presto-User", "tester")
                .header("X-Presto-Prepared-Statement", "half=SELECT+%3F+%2F+2" + "+".repeat(100_000))));
        while (page.has("nextUri")) {
            page = TestServer.json(
                    server.send("GET", URI.create(page.get("nextUri").asText()).getPath(), ""));
        }
        assertThat(page.get("data")).hasToString("[[3]]");
    }
}
