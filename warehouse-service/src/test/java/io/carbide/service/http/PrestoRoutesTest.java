package io.carbide.service.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PrestoRoutesTest {
    @Test
    void theNextPageIsAtTheAddressThatAProxyHasForwarded() {
        TestServer server = TestServer.shared();
        JsonNode page = TestServer.json(server.send(server.request("POST", "/v1/statement", "SELECT 1")
                .header("X-Forwarded-Proto", "https")
                .header("X-Forwarded-Host", "localhost:8443")));
        String next = page.get("nextUri").asText();
        assertThat(next).startsWith("https://localhost:8443/v1/statement/");
        server.send("DELETE", URI.create(next).getPath(), "");
    }

    @Test
    void withoutUsersBothTheDirectAndTheForwardedNameMustBeLocal() throws IOException {
        int port = TestServer.shared().url().getPort();
        assertThat(TrustedProxiesTest.ask(port, "/health", "Host: page.example & X-Forwarded-Host: localhost"))
                .isEqualTo("403");
        assertThat(TrustedProxiesTest.ask(port, "/health", "Host: localhost & X-Forwarded-Host: page.example"))
                .isEqualTo("403");
    }

    @Test
    void withoutUsersANameOnlyLabelsTheStatement() throws SQLException {
        TestServer server = TestServer.shared();
        HttpRequest.Builder request =
                server.request("POST", "/api/v1/sql", TestServer.statement("SELECT current_user()"));
        assertThat(TestServer.json(server.send(request.header("X-Carbide-User", "Ann")))
                        .get("rows"))
                .hasToString("[[\"Ann\"]]");
        try (Connection hive =
                        DriverManager.getConnection(server.hiveUrl() + ";hive.server2.proxy.user=bob", "svc", "");
                ResultSet rows = hive.createStatement().executeQuery("SELECT current_user()")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo("bob");
        }
    }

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
