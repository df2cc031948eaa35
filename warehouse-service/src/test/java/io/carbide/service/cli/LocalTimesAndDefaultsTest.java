package io.carbide.service.cli;

import static io.carbide.service.TestServer.json;
import static io.carbide.service.TestServer.statement;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalTimesAndDefaultsTest {
    private static final String SQL = "/api/v1/sql";

    private final TestServer server = TestServer.shared();

    @TempDir
    private Path folder;

    @Test
    void localTimesAndIntervalsAreSpeltInEachFormat() {
        // With no bound on its rows the result is spooled.
        String sql = "SELECT TIMESTAMP_NTZ '2025-03-01 12:00:00.000001' AS t, make_dt_interval(-1, -2, 0, -0.5) AS d,"
                + " map(make_ym_interval(1, 2), array(TIMESTAMP_NTZ '2025-03-01')) AS m FROM range(20000) WHERE id = 7";
        String time = "2025-03-01 12:00:00.000001";
        String length = "INTERVAL '-1 02:00:00.5' DAY TO SECOND";
        String map = "{\"INTERVAL '1-2' YEAR TO MONTH\":[\"2025-03-01 00:00:00\"]}";

        assertThat(server.rows(sql)).isEqualTo("[[\"%s\",\"%s\",%s]]", time, length, map);
        assertThat(server.send("POST", SQL + "?format=ndjson", statement(sql)).body())
                .isEqualTo("{\"t\":\"%s\",\"d\":\"%s\",\"m\":%s}\n", time, length, map);
        assertThat(server.send("POST", SQL + "?format=csv", statement(sql)).body())
                .contains("%s,%s,\"%s\"".formatted(time, length, map.replace("\"", "\"\"")));
        assertThat(Cli.run("sql", "--url", server.url().toString(), "-e", sql).out())
                .contains(time, length, map);
    }

    @Test
    void theyAreParametersAsRepliesSpellThemAndTheCacheKeepsThem() {
        server.rows("CREATE TABLE one_cached_row AS SELECT 1 AS k");
        String request =
                """
                {"sql": "SELECT ?, ?, ? FROM one_cached_row",
                 "settings": {"spark.sql.session.timeZone": "Europe/Berlin", "carbide.result_cache": "true"},
                 "params": [{"type": "timestamp_ntz", "value": "2025-03-30 02:30:00"},
                   {"type": "interval", "value": "INTERVAL '-1 02' DAY TO HOUR"}, {"type": "interval", "value": "%s"}]}""";
        String months = request.formatted("INTERVAL '14' MONTH");
        JsonNode first = json(server.send("POST", SQL, months));
        JsonNode again = json(server.send("POST", SQL, months));

        assertThat(first.path("columns").findValuesAsText("type"))
                .containsExactly("timestamp_ntz", "interval day to hour", "interval month");
        assertThat(first.path("rows"))
                .hasToString("[[\"2025-03-30 02:30:00\",\"INTERVAL '-1 02' DAY TO HOUR\",\"INTERVAL '14' MONTH\"]]")
                .isEqualTo(again.path("rows"));
        assertThat(again.at("/stats/route").asText()).isEqualTo("cache");
        for (String wrong : new String[] {"14 months", "INTERVAL 'x' DAY", "INTERVAL '1' DAY TO YEAR"}) {
            assertThat(server.send("POST", SQL, request.formatted(wrong)).body())
                    .contains("INVALID_REQUEST", "Invalid parameter 3");
        }
    }

    @Test
    void aLoadFillsInWhatAFileOrARowLeavesOut() throws IOException {
        server.rows(
                "CREATE TABLE load_defaults (k INT, n INT DEFAULT 7, at TIMESTAMP NOT NULL DEFAULT '2025-03-01 08:00:00')"
                        + " PARTITIONED BY (day DATE) TBLPROPERTIES ('MAPPING.at'='to_date(at)')");
        Files.writeString(folder.resolve("a.csv"), "k\n1\n");
        Files.writeString(folder.resolve("b.csv"), "k,n\n2,\n");
        Files.writeString(folder.resolve("c.jsonl"), "{\"k\": 3, \"n\": null}\n{\"k\": 4}\n{\"k\": 5, \"n\": 0}\n");

        Cli load = Cli.run("load", "--url", server.url().toString(), "--table", "load_defaults", folder.toString());

        assertThat(load.out() + load.err()).contains("a.csv lacks the columns n, at; its rows get the default there");
        assertThat(server.rows("SELECT k, n FROM load_defaults WHERE day = '2025-03-01' ORDER BY k"))
                .isEqualTo("[[1,7],[2,null],[3,null],[4,7],[5,0]]");
    }

    @Test
    void aLoadCreatesNoColumnOfTheseTypes() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "at\n2025-03-01 08:00:00\n");
        String url = server.url().toString();

        Cli load = Cli.run(
                "load",
                "--url",
                url,
                "--table",
                "load_ntz",
                "--create",
                "--types",
                "at TIMESTAMP_NTZ",
                file.toString());

        assertThat(load.err()).contains("use TIMESTAMP for TIMESTAMP_NTZ");
    }
}
