package io.carbide.service.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.service.TestServer;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private final TestServer server = TestServer.shared();

    private Map<String, Double> scrape() {
        HttpResponse<String> reply = server.send("GET", "/metrics", "");
        assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/plain");
        return reply.body()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> StringUtils.substringBeforeLast(line, " "),
                        line -> Double.valueOf(StringUtils.substringAfterLast(line, " "))));
    }

    @Test
    void countsWhatStatementsDid() {
        Map<String, Double> before = scrape();
        server.rows("SELECT peer FROM cdr WHERE msisdn = '8613000000001' AND call_day = DATE '2025-03-14'");
        server.send("POST", "/api/v1/sql", TestServer.statement("SELECT * FROM no_such_table"));
        Map<String, Double> after = scrape();

        Map.of(
                        "carbide_statement_seconds_count{route=\"lookup\"}", 1.0,
                        "carbide_statement_seconds_bucket{route=\"lookup\",le=\"600.0\"}", 1.0,
                        "carbide_statement_failures_total{code=\"TABLE_NOT_FOUND\"}", 1.0,
                        "carbide_partitions_read_total", 1.0,
                        "carbide_partitions_skipped_total", 12.0)
                .forEach((name, increase) ->
                        assertThat(after).containsEntry(name, before.getOrDefault(name, 0.0) + increase));
        assertThat(after.get("carbide_stored_files")).isGreaterThanOrEqualTo(14);
        assertThat(after)
                .containsKeys(
                        "carbide_statements_queued",
                        "carbide_upkeep_delay_seconds",
                        "carbide_upkeep_failures_total",
                        "carbide_streams{state=\"paused\"}",
                        "carbide_stream_lag_records",
                        "carbide_findings_total{kind=\"skew\"}",
                        "jvm_threads_live_threads");
    }
}
