package io.carbide.service.http;

import static io.carbide.service.TestServer.json;
import static io.carbide.service.TestServer.statement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
    void rowsPastALimitAreCountedOnEveryRoute() {
        awaitEnd(submit(
                "CREATE TABLE counted TBLPROPERTIES ('SORT_COLUMNS'='k') AS SELECT 7 AS k, id FROM range(2500)"));

        assertCounts("SELECT id FROM counted WHERE k = 7", "lookup", 2500);
        assertCounts("SELECT id, count(*) FROM counted GROUP BY id", "direct", 2500);
        assertCounts("SELECT id, count(*) FROM counted GROUP BY id", "cache", 2500);
        assertCounts("SELECT id FROM range(2500)", "spark", 2500);
        assertCounts("SELECT id FROM range(900000)", "spark", 900_000);
        assertCounts("SHOW COLUMNS IN counted", "spark", 2);
    }

    private void assertCounts(String sql, String route, long rows) {
        String path = server.send("POST", "/api/v1/queries?limit=1", statement(sql))
                .headers()
                .firstValue("Location")
                .orElseThrow();
        assertThat(awaitEnd(path).at("/stats/route").asText()).as(sql).isEqualTo(route);

        JsonNode result = json(server.send("GET", path + "/result", ""));
        assertThat(result.path("rows")).hasSize(1);
        assertThat(result.path("rowCount").asLong()).isEqualTo(rows);
        String history = "SELECT row_count FROM system.query_history WHERE id = '%s'"
                .formatted(result.path("id").asText());
        assertThat(json(server.send("POST", "/api/v1/sql", statement(history)))
                        .at("/rows/0/0")
                        .asLong())
                .isEqualTo(rows);
    }

    @Test
    void aRepeatWithTheSameTicketRunsNothing() {
        server.rows("CREATE TABLE ticketed (n INT)");
        String insert = statement("INSERT INTO ticketed VALUES (1)");
        String path = "/api/v1/queries?ticket=first";

        JsonNode id = json(server.send("POST", path, insert)).path("id");

        assertThat(awaitEnd("/api/v1/queries/first").path("id")).isEqualTo(id);
        assertThat(json(server.send("POST", path, insert)).path("id")).isEqualTo(id);
        assertThat(server.rows("SELECT count(*) FROM ticketed")).isEqualTo("[[1]]");
        assertThat(server.send("POST", path, statement("SELECT 1")).body()).contains("belongs to another statement");
        assertThat(server.send("POST", path + "/x", insert).body()).contains("A ticket has");
        assertThat(server.send("DELETE", "/api/v1/queries/first", "").statusCode())
                .isEqualTo(200);
        assertThat(server.send("GET", "/api/v1/queries/first", "").statusCode()).isEqualTo(404);
    }

    @Test
    void purgeErasesTheResultsOfEarlierVersionsOnly() throws IOException {
        awaitEnd(submit("CREATE TABLE customers AS SELECT * FROM VALUES ('Zebulon'), ('Ann') v (name)"));
        awaitEnd(submit("CREATE VIEW customer_names AS SELECT name FROM customers"));
        List<String> earlier = List.of(submit("SELECT * FROM customers"), submit("SELECT * FROM customer_names"));
        String other = submit("SELECT count(*) AS calls FROM cdr");
        String failed = submit("SELECT raise_error(max(name)) FROM customers");
        assertThat(awaitEnd(failed).at("/error/message").asText()).contains("Zebulon");
        earlier.forEach(this::awaitEnd);
        String deletion = submit("DELETE FROM customers WHERE name = 'Zebulon'");
        awaitEnd(deletion);
        String later = submit("SELECT * FROM customers");
        List.of(other, later).forEach(this::awaitEnd);
        assertThat(keptResults()).contains("Zebulon");

        awaitEnd(submit("PURGE TABLE customers"));

        assertThat(keptResults()).doesNotContain("Zebulon");
        assertThat(awaitEnd(failed).toString())
                .contains("INVALID_VALUE", "erased by a PURGE")
                .doesNotContain("Zebulon");
        for (String path : earlier) {
            HttpResponse<String> result = server.send("GET", path + "/result", "");
            assertThat(result.statusCode()).isEqualTo(404);
            assertThat(json(result).at("/error/message").asText()).contains("PURGE of default.customers");
            assertThat(awaitEnd(path).at("/error/code").asText()).isEqualTo("RESULT_PURGED");
        }
        assertThat(server.send("GET", later + "/result", "").body()).isEqualTo("name\nAnn\n");
        assertThat(server.send("GET", other + "/result", "").body()).isEqualTo("calls\n3000\n");
        assertThat(awaitEnd(deletion).path("rowsWritten").asInt()).isOne();

        awaitEnd(submit("DROP VIEW customer_names"));
        awaitEnd(submit("DROP TABLE customers PURGE"));
        assertThat(awaitEnd(later).at("/error/code").asText()).isEqualTo("RESULT_PURGED");
    }

    @Test
    void purgeErasesKeptListingsOfEarlierVersions() throws IOException {
        awaitEnd(submit("CREATE TABLE members (id INT) PARTITIONED BY (name STRING)"
                + " TBLPROPERTIES ('PARTITION_TYPE'='LIST', 'LIST_INFO'='Ann, Bea, Yorick')"));
        awaitEnd(submit("INSERT INTO members VALUES (1, 'Ann'), (2, 'Yorick')"));
        awaitEnd(submit(
                "CREATE MATERIALIZED VIEW member_count AS SELECT name, count(*) AS n FROM members GROUP BY name"));
        List<String> listings = Stream.of(
                        "SHOW STATS FOR members",
                        "SHOW STATS FOR (SELECT * FROM members)",
                        "SHOW PARTITIONS members",
                        "SHOW CREATE TABLE members",
                        "DESCRIBE FORMATTED members",
                        "SHOW MATERIALIZED VIEWS")
                .map(sql -> submit(sql))
                .toList();
        listings.forEach(path -> awaitEnd(path));
        assertThat(keptResults()).contains("Yorick");

        awaitEnd(submit("DELETE FROM members WHERE name = 'Yorick'"));
        awaitEnd(submit("PURGE TABLE members"));

        assertThat(listings)
                .extracting(path -> awaitEnd(path).at("/error/code").asText())
                .containsOnly("RESULT_PURGED");
        assertThat(keptResults()).doesNotContain("Yorick");
    }

    private String keptResults() throws IOException {
        StringBuilder text = new StringBuilder();
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(server.dataFolder().resolve("tmp"), "result-*")) {
            for (Path file : files) {
                text.append(Files.readString(file));
            }
        }
        return text.toString();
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
