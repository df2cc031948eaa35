package io.carbide.governance.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.carbide.governance.catalog.DataName;
import io.carbide.governance.usage.PlanUsage;
import io.carbide.governance.usage.PlanUsage.Derivation;
import io.carbide.governance.usage.PlanUsage.Purpose;
import io.carbide.state.Json;
import io.carbide.state.error.ErrorCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenLineageTest {
    private static final String ID = "0195f0a0-0000-7000-8000-000000000001";
    private static final DataName CDR = DataName.ofTable("calls", "cdr");
    private static final DataName DAILY = DataName.ofTable("calls", "daily");
    private static final PlanUsage SUMS = new PlanUsage(
            Map.of(CDR, List.of("day", "charge")),
            Set.of(new PlanUsage.Use(CDR.withColumn("day"), Purpose.GROUP)),
            List.of(new PlanUsage.Output(
                    "total", Set.of(new PlanUsage.Ancestor(CDR.withColumn("charge"), Derivation.AGGREGATE)))));

    private static OpenRun runOf(LineageNotes notes, OpenLineageSender sender) {
        OpenRun run = sender.newRun(ID, "nightly");
        run.follow(notes);
        return run;
    }

    private static String summaryOf(String event) {
        JsonNode parsed = Json.read(event, JsonNode.class);
        return Stream.of("/eventType", "/run/runId", "/job/name", "/run/facets/errorMessage/message")
                .map(path -> parsed.at(path).asText())
                .collect(Collectors.joining(" "))
                .strip();
    }

    /** The events of one statement, which first notes that it inserts into these tables. */
    private static List<String> eventsOf(List<DataName> targets, BiConsumer<OpenRun, LineageNotes> rest) {
        List<String> events = new ArrayList<>();
        OpenRun run = new OpenRun(
                new OpenLineageEvent("prod", ID, ""),
                false,
                event -> events.add(summaryOf(event.get()).replace(ID, "id")));
        LineageNotes notes = new LineageNotes();
        notes.begin(Operation.INSERT, targets);
        run.follow(notes);
        rest.accept(run, notes);
        return events;
    }

    @Test
    void aRunStartsOnceAndEndsOnceUnderOneName() {
        assertThat(eventsOf(List.of(DAILY), (run, notes) -> {
                    run.announce();
                    run.announce();
                    notes.begin(Operation.OVERWRITE, DAILY);
                    run.complete(1000);
                    run.fail(ErrorCode.INTERNAL_ERROR);
                }))
                .containsExactly("START id insert.calls.daily", "COMPLETE id insert.calls.daily");
        assertThat(eventsOf(List.of(DAILY), (run, notes) -> {
                    run.announce();
                    notes.discard();
                    run.complete(1000);
                }))
                .containsExactly("START id insert.calls.daily", "COMPLETE id insert.calls.daily");
        assertThat(eventsOf(List.of(DAILY), (run, notes) -> {
                    run.announce();
                    run.follow(new LineageNotes());
                    run.fail(ErrorCode.CANCELLED);
                }))
                .containsExactly("START id insert.calls.daily", "ABORT id insert.calls.daily CANCELLED");
        assertThat(eventsOf(List.of(DAILY), (run, notes) -> {
                    run.fail(ErrorCode.PERMISSION_DENIED);
                    run.announce();
                }))
                .isEmpty();
    }

    @Test
    void eachTableThatIsWrittenHasARunOfItsOwn() {
        List<String> events = eventsOf(List.of(DAILY, CDR), (run, notes) -> {
            run.announce();
            run.fail(ErrorCode.TIMED_OUT);
        });
        UUID second = UUID.fromString(events.get(1).split(" ")[1]);
        assertThat(events)
                .containsExactly(
                        "START id insert.calls.daily",
                        "START " + second + " insert.calls.cdr",
                        "FAIL id insert.calls.daily TIMED_OUT",
                        "FAIL " + second + " insert.calls.cdr TIMED_OUT");
    }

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
        try (OpenLineageSender sender = new OpenLineageSender(
                new LineageConfig(10, Optional.of(endpoint), Optional.of("key"), Optional.of(file), "prod", false))) {
            LineageNotes query = new LineageNotes();
            query.answer();
            query.read(SUMS);
            runOf(query, sender).complete(1000);
            LineageNotes insert = new LineageNotes();
            insert.begin(Operation.INSERT, DAILY);
            insert.write(SUMS);
            runOf(insert, sender).complete(1000);
        } finally {
            receiver.stop(0);
        }
        List<String> lines = Files.readAllLines(file);
        assertThat(received)
                .containsExactly(
                        "Bearer key " + lines.get(0), "Bearer key " + lines.get(0), "Bearer key " + lines.get(1));
        assertThat(lines)
                .map(OpenLineageTest::summaryOf)
                .containsExactly(
                        "START " + ID + " nightly.insert.calls.daily",
                        "COMPLETE " + ID + " nightly.insert.calls.daily");
        assertThat(new ObjectMapper().readTree(lines.get(1)))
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
