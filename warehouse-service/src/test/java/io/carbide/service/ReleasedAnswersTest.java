package io.carbide.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Each line of {@code released-answers.jsonl} is a request and what release 93b80a3, on Spark 3.1, answered to it: names,
 * types and rows, or an error code. Record a new line from a server of that release, never from this one.
 */
@Tag("slow")
class ReleasedAnswersTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final TestServer server = TestServer.shared();

    @TestFactory
    Stream<DynamicTest> answersAsTheReleaseDid() throws IOException {
        server.rows("CREATE DATABASE released");
        return JSON
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(getClass().getResourceAsStream("/released-answers.jsonl"))
                .readAll()
                .stream()
                .map(line -> dynamicTest(line.at("/request/sql").asText(), () -> assertThat(
                                answerTo((ObjectNode) line.get("request")).toPrettyString())
                        .isEqualTo(line.get("answer").toPrettyString())));
    }

    private JsonNode answerTo(ObjectNode request) {
        JsonNode reply = TestServer.json(server.send(
                "POST", "/api/v1/sql", request.put("database", "released").toString()));
        ObjectNode answer = JSON.createObjectNode();
        if (reply.has("error")) {
            return answer.set("error", reply.at("/error/code"));
        }
        ArrayNode columns = answer.putArray("columns");
        reply.get("columns")
                .forEach(column -> columns.addArray().add(column.get("name")).add(column.get("type")));
        return answer.set("rows", reply.get("rows"));
    }
}
