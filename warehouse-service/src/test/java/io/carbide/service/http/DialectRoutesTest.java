package io.carbide.service.http;

import static io.carbide.service.TestServer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.carbide.service.TestServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The setting {@code carbide.dialect}. The dialects themselves are tested in {@code presto-frontend}. */
class DialectRoutesTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final TestServer server = TestServer.shared();

    private static ObjectNode request(String dialect, String sql, Object... parameters) {
        ObjectNode request = JSON.createObjectNode().put("sql", sql);
        request.putObject("settings").put("carbide.dialect", dialect);
        return request.set("params", JSON.valueToTree(List.of(parameters)));
    }

    private JsonNode send(ObjectNode request) {
        return json(server.send("POST", "/api/v1/sql", request.toString()));
    }

    private JsonNode sendIn(String session, String sql) {
        return send(JSON.createObjectNode().put("sql", sql).put("session", session));
    }

    @Test
    void eachDialectGivesItsOwnAnswer() {
        String sql = "SELECT 7 / ?, CAST(1e0 AS VARCHAR(9))";

        assertThat(send(request("spark", sql, 2)).path("rows")).hasToString("[[3.5,\"1.0\"]]");
        assertThat(send(request("presto", sql, 2)).path("rows")).hasToString("[[3,\"1.0\"]]");
        assertThat(send(request("TRINO", sql, 2)).path("rows")).hasToString("[[3,\"1.0E0\"]]");
        assertThat(send(request("oracle", sql, 2)).at("/error/message").asText())
                .contains("carbide.dialect", "spark or presto or trino");
        assertThat(send(request("trino", sql)).at("/error/message").asText()).contains("expected 1 but found 0");
    }

    @Test
    void aScriptIsCutByTheRulesOfItsDialect() {
        String script = "-- a note\nSELECT 'a\\'; b'; /* /* */ ; */ SELECT 2";

        assertThat(cut(request("spark", script)).path("statements"))
                .hasToString(
                        "[{\"sql\":\"SELECT 'a\\\\'; b'\",\"line\":2,\"start\":10},{\"sql\":\"SELECT 2\",\"line\":2,\"start\":41}]");
        JsonNode inTrino = cut(request("trino", script));
        assertThat(inTrino.at("/statements/0/sql").asText()).isEqualTo("SELECT 'a\\'");
        assertThat(inTrino.path("dialect").asText()).isEqualTo("trino");
        assertThat(inTrino.path("database").asText()).isEqualTo("default");
        assertThat(cut(request("spark", "").put("session", "ended"))
                        .at("/error/code")
                        .asText())
                .isEqualTo("SESSION_NOT_FOUND");
    }

    private JsonNode cut(ObjectNode request) {
        return json(server.send("POST", "/api/v1/statements", request.toString()));
    }

    @Test
    void typesThatSparkLacksComeAsText() {
        JsonNode reply = send(
                request(
                        "trino",
                        """
                SELECT *, TIMESTAMP '2025-03-01 12:00:00 Europe/Paris', ARRAY[INTERVAL '26' HOUR, NULL],
                  MAP(ARRAY[INTERVAL '14' MONTH], ARRAY[1]) FROM (VALUES 1) t (x)"""));

        assertThat(reply.path("columns").findValuesAsText("name")).containsExactly("x", "_col1", "_col2", "_col3");
        assertThat(reply.path("columns").findValuesAsText("type"))
                .containsExactly("int", "string", "array<string>", "map<string,int>");
        assertThat(reply.path("rows"))
                .hasToString("[[1,\"2025-03-01 12:00:00.000 Europe/Paris\",[\"1 02:00:00.000\",null],{\"1-2\":1}]]");
    }

    @Test
    void aLookupStaysALookup() {
        JsonNode reply =
                send(request("presto", "SELECT \"peer\" FROM cdr WHERE msisdn = ? LIMIT ?", "8613000000001", 1));

        assertThat(reply.at("/stats/route").asText()).isEqualTo("lookup");
        assertThat(reply.path("rows")).hasSize(1);
    }

    @Test
    void errorsPointIntoTheTextThatWasSentWhichHistoryKeeps() {
        JsonNode unknown = send(request("trino", "SELECT 1 + 2,\n  \"no_such_column\" FROM cdr"));
        JsonNode broken = send(request("trino", "SELECT \"left_open\", 'private'\nFROM ("));

        assertThat(unknown.path("error").toString()).contains("COLUMN_NOT_FOUND", "\"line\":2,\"column\":3");
        assertThat(broken.path("error").toString()).contains("SYNTAX_ERROR", "\"line\":2,\"column\":7");
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> assertThat(
                        server.rows("SELECT statement FROM system.query_history WHERE error_code IS NOT NULL"))
                .contains("\\\"no_such_column\\\" FROM cdr", "SELECT \\\"left_open\\\"")
                .doesNotContain("private"));
    }

    @Test
    void aSessionKeepsItsDialectUntilItIsSetAgain() {
        String session =
                json(server.send("POST", "/api/v1/sessions", "")).path("id").asText();

        sendIn(session, "SET carbide.dialect=trino");
        assertThat(sendIn(session, "SELECT 1 / 2").path("rows")).hasToString("[[0]]");
        assertThat(send(request("spark", "SELECT 1 / 2").put("session", session))
                        .path("rows"))
                .hasToString("[[0.5]]");
        assertThat(sendIn(session, "USE carbide.\"default\"").has("error")).isFalse();
        assertThat(sendIn(session, "SHOW TABLES LIKE 'cd_'").path("rows")).hasToString("[[\"cdr\"]]");
        assertThat(sendIn(session, "PREPARE p FROM SELECT 1").at("/error/code").asText())
                .isEqualTo("NOT_SUPPORTED");

        sendIn(session, "SET SESSION carbide.dialect = 'presto'");
        assertThat(sendIn(session, "SET carbide.dialect").at("/rows/0/1").asText())
                .isEqualTo("presto");
        sendIn(session, "RESET SESSION carbide.dialect");
        assertThat(sendIn(session, "SELECT 1 / 2").path("rows")).hasToString("[[0.5]]");
    }

    @Test
    void aSubmittedStatementIsTranslatedToo() {
        String path = server.send(
                        "POST",
                        "/api/v1/queries?format=csv",
                        request("trino", "SELECT INTERVAL '1' DAY * ? AS \"two days\"", 2)
                                .toString())
                .headers()
                .firstValue("Location")
                .orElseThrow();

        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> assertThat(
                        server.send("GET", path + "/result", "").body())
                .isEqualTo("two days\n2 00:00:00.000\n"));
    }

    @Test
    void aHiveClientIsToldThatItCannotChoose() throws SQLException {
        try (Connection hive = DriverManager.getConnection(server.hiveUrl());
                Statement statement = hive.createStatement()) {
            assertThatThrownBy(() -> statement.execute("SET carbide.dialect=trino"))
                    .hasMessageContaining("Hive clients cannot choose a dialect");
        }
    }
}
