package io.carbide.governance.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.governance.usage.PlanUsage.Derivation;
import io.carbide.governance.usage.PlanUsage.Purpose;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenLineageTest {
    @Test
    void aWriteIsSentToTheFileAndToAnEndpointThatFailsAtFirst(@TempDir Path folder) throws IOException {
        List<String> received = new CopyOnWriteArrayList<>();
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/api/v1/lineage", exchange -> {
            received.add(exchange.getRequestHeaders().getFirst("Authorization") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(received.size() == 1 ? 503 : 201, -1);
            exchange.close();
        });
        receiver.start();
        Path file = folder.resolve("events.jsonl");
        URI endpoint = URI.create("http://127.0.0.1:" + receiver.getAddress().getPort() + "/api/v1/lineage");
        DataName cdr = DataName.ofTable("calls", "cdr");
        StatementLineage.Run run =
                new StatementLineage.Run("0195f0a0-0000-7000-8000-000000000001", 1000, "ann", "nightly");
        try (OpenLineageSender sender = new OpenLineageSender(
                new LineageConfig(10, Optional.of(endpoint), Optional.of("key"), Optional.of(file), "prod", false))) {
            sender.send(new StatementLineage(Operation.SELECT, null, Set.of(cdr), Set.of(), Set.of()), run);
            sender.send(
                    new StatementLineage(
                            Operation.INSERT,
                            DataName.ofTable("calls", "daily"),
                            Set.of(cdr),
                            Set.of(new PlanUsage.Use(cdr.withColumn("day"), Purpose.GROUP)),
                            Set.of(new StatementLineage.Flow(cdr.withColumn("charge"), "total", Derivation.AGGREGATE))),
                    run);
        } finally {
            receiver.stop(0);
        }
        String line = Files.readString(file).strip();
        assertThat(received).containsExactly("Bearer key " + line, "Bearer key " + line);
        assertThat(new ObjectMapper().readTree(line))
                .isEqualTo(
                        new ObjectMapper()
                                .readTree(
                                        """
                {"eventType": "COMPLETE", "eventTime": "1970-01-01T00:00:01Z", "producer": "urn:carbide",
                 "schemaURL": "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent",
                 "run": {"runId": "0195f0a0-0000-7000-8000-000000000001"},
                 "job": {"namespace": "prod", "name": "nightly.insert.calls.daily"},
                 "inputs": [{"namespace": "prod", "name": "calls.cdr"}],
                 "outputs": [{"namespace": "prod", "name": "calls.daily", "facets": {"columnLineage": {
                   "_producer": "urn:carbide",
                   "_schemaURL": "https://openlineage.io/spec/facets/1-2-0/ColumnLineageDatasetFacet.json#/$defs/ColumnLineageDatasetFacet",
                   "fields": {"total": {"inputFields": [{"namespace": "prod", "name": "calls.cdr", "field": "charge",
                     "transformations": [{"type": "DIRECT", "subtype": "AGGREGATION"}]}]}},
                   "dataset": [{"namespace": "prod", "name": "calls.cdr", "field": "day",
                     "transformations": [{"type": "INDIRECT", "subtype": "GROUP_BY"}]}]}}}]}"""));
    }
}
