package io.carbide.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.carbide.service.client.ApiClient;
import io.carbide.service.client.Endpoint;
import io.carbide.service.client.RemoteResult;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A build of Carbide, stock CarbonData or plain Spark. One client calls all over HTTP, so all pay the same for the trip. */
final class ServerPeer implements Peer {
    private final ServerJvm jvm;
    private final ApiClient client;
    private final Map<String, String> settings;
    private volatile JsonNode lastStats = MissingNode.getInstance();

    ServerPeer(ServerJvm jvm, Map<String, String> settings) {
        this(jvm, new ApiClient(Endpoint.of(jvm.url(), "benchmark")), settings);
    }

    private ServerPeer(ServerJvm jvm, ApiClient client, Map<String, String> settings) {
        this.jvm = jvm;
        this.client = client;
        this.settings = settings;
    }

    /** The same server, with one more setting on every request. */
    ServerPeer with(String setting, String value) {
        Map<String, String> more = new HashMap<>(settings);
        more.put(setting, value);
        return new ServerPeer(jvm, client, more);
    }

    /** The same server, called with a token. */
    ServerPeer signedIn(String token) {
        return new ServerPeer(
                jvm,
                new ApiClient(new Endpoint(
                        jvm.url(), "benchmark", Optional.of("Bearer " + token), Optional.empty(), Optional.empty())),
                settings);
    }

    @Override
    public List<List<String>> query(String sql) {
        return query(sql, List.of());
    }

    List<List<String>> query(String sql, List<?> parameters) {
        try (RemoteResult result = stream(sql, parameters)) {
            List<List<String>> rows = new ArrayList<>();
            result.forEachRemaining(values -> {
                List<String> row = new ArrayList<>(values.size());
                values.forEach(value -> row.add(value.asText()));
                rows.add(row);
            });
            JsonNode stats = result.trailer("stats");
            if (stats.path("route").asText().equals("cache")) {
                throw new IllegalStateException("The answer came from the result cache, which is meant to be off");
            }
            lastStats = stats;
            return rows;
        }
    }

    RemoteResult stream(String sql, List<?> parameters) {
        return client.query(sql, parameters, settings);
    }

    /** How the last statement was answered, such as "spark, 1 of 13 partitions". */
    String lastRoute() {
        JsonNode stats = lastStats;
        String route = stats.path("route").asText();
        return stats.path("partitionsTotal").asInt() == 0
                ? route
                : route + ", " + stats.path("partitionsRead") + " of " + stats.path("partitionsTotal") + " partitions";
    }

    /** The rows in the pages that the last statement opened. */
    long lastRowsScanned() {
        return lastStats.required("rowsScanned").asLong();
    }

    /** Sends a file as {@code carbide load} does, with every check on. */
    void load(String table, Path file) {
        client.upload("/api/v1/load?table=" + table, "text/csv", out -> Files.copy(file, out));
    }

    URI url() {
        return jvm.url();
    }

    ServerJvm jvm() {
        return jvm;
    }

    boolean runsWith(String heap) {
        return jvm.runsWith(heap);
    }

    @Override
    public Optional<Long> peakMegabytes() {
        return jvm.peakMegabytes();
    }

    @Override
    public Path folder() {
        return jvm.folder();
    }

    @Override
    public void close() {
        jvm.close();
    }
}
