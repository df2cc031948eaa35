package io.carbide.service.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Streams;
import io.carbide.ingest.LoadOption;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the OpenAPI description against the server that serves it. */
class OpenApiTest {
    private static final TestServer SERVER = TestServer.shared();
    private static JsonNode api;

    @BeforeAll
    static void read() throws IOException {
        api = new YAMLMapper()
                .enable(com.fasterxml.jackson.core.JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                .readTree(SERVER.send("GET", "/api/v1/openapi.yaml", "").body());
    }

    @Test
    void describesExactlyTheRoutesThatTheServerHas() {
        List<String> described = new ArrayList<>();
        api.path("paths").properties().forEach(path -> path.getValue().properties().stream()
                .filter(operation -> !operation.getKey().equals("parameters"))
                .forEach(
                        operation -> described.add(operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey())));

        assertThat(described)
                .containsExactlyInAnyOrderElementsOf(Streams.stream(TestServer.json(SERVER.send("GET", "/api/v1", ""))
                                .path("routes"))
                        .map(JsonNode::asText)
                        .toList());
    }

    @Test
    void everyReferenceAndPathParameterIsDefined() {
        assertThat(api.findValuesAsText("$ref")).isNotEmpty().allSatisfy(reference -> assertThat(
                        api.at(reference.substring(1)).isObject())
                .as(reference)
                .isTrue());
        api.path("paths").properties().forEach(path -> assertThat(Streams.stream(
                                path.getValue().path("parameters"))
                        .map(parameter -> resolve(parameter).path("name").asText()))
                .as(path.getKey())
                .containsExactly(ArrayUtils.nullToEmpty(StringUtils.substringsBetween(path.getKey(), "{", "}"))));
    }

    @Test
    void namesEveryOptionOfALoad() {
        assertThat(api.at("/paths/~1api~1v1~1load/post/parameters").findValuesAsText("name"))
                .containsAll(Arrays.stream(LoadOption.values())
                        .map(LoadOption::parameter)
                        .toList());
    }

    @Test
    void realRepliesFitTheirSchemas() {
        String select = TestServer.statement("SELECT * FROM cdr WHERE to_date(start_time) > '2025-03-14'");
        assertFits("post", "/api/v1/sql", SERVER.send("POST", "/api/v1/sql?limit=1", select));
        assertFits("post", "/api/v1/sql", SERVER.send("POST", "/api/v1/sql", TestServer.statement("SELEC")));
        assertFits("post", "/api/v1/statements", SERVER.send("POST", "/api/v1/statements", select));
        assertFits("post", "/api/v1/sessions", SERVER.send("POST", "/api/v1/sessions", ""));
        assertFits("post", "/api/v1/queries", SERVER.send("POST", "/api/v1/queries", TestServer.statement("SELECT 1")));
        assertFits(
                "post", "/api/v1/load", SERVER.send("POST", "/api/v1/load?table=described&create=true", "a,b\n1,x\n"));
        assertFits(
                "post",
                "/api/v1/load",
                SERVER.send(
                        "POST",
                        "/api/v1/load?table=described&dry-run&return-preview&max-bad-rows=1",
                        "a,b\n1,\nx,y\n"));
        assertFits(
                "get",
                "/api/v1/lineage/{database}/{table}",
                SERVER.send("GET", "/api/v1/lineage/default/described", ""));
        assertFits("get", "/api/v1", SERVER.send("GET", "/api/v1", ""));
        assertFits("get", "/health", SERVER.send("GET", "/health", ""));
    }

    private static void assertFits(String method, String path, HttpResponse<String> reply) {
        JsonNode responses = api.path("paths").path(path).path(method).path("responses");
        JsonNode response =
                resolve(responses.path(reply.statusCode() < 400 ? String.valueOf(reply.statusCode()) : "default"));
        assertFits(path, TestServer.json(reply), response.at("/content/application~1json/schema"));
    }

    private static void assertFits(String where, JsonNode value, JsonNode reference) {
        JsonNode schema = resolve(reference);
        assertThat(schema.isObject()).as("%s is described", where).isTrue();
        if (!schema.has("type") || value.isNull()) {
            return;
        }
        assertThat(schema.path("type").asText().replace("integer", "number"))
                .as(where)
                .isEqualToIgnoringCase(value.getNodeType().name());
        schema.path("required").forEach(name -> assertThat(value.has(name.asText()))
                .as("%s has %s", where, name)
                .isTrue());
        value.properties()
                .forEach(member -> assertFits(
                        where + "." + member.getKey(),
                        member.getValue(),
                        schema.has("properties")
                                ? schema.path("properties").path(member.getKey())
                                : schema.path("additionalProperties")));
        if (value.isArray()) {
            value.forEach(item -> assertFits(where + "[]", item, schema.path("items")));
        }
    }

    private static JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? api.at(node.get("$ref").asText().substring(1)) : node;
    }
}
