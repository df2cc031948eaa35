package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.carbide.testing.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/** {@code carbide serve} from the package, and a client of it. */
final class Server implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Path folder;
    private final int port = Ports.reserve();
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "CARBIDE_JAVA_OPTS",
            "-Xmx2g -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m "
                    + System.getProperty("serverOptions", "")));
    private final List<String> flags = new ArrayList<>();
    private List<String> launcher = Distribution.command();
    private Daemon process;

    /** @param settings lines of the configuration file */
    Server(Path folder, String settings) throws IOException {
        this.folder = Files.createDirectories(folder);
        Files.writeString(config(), "server.data = data\nserver.port = " + port + "\n" + settings);
    }

    /** @param settings name the writer's state database and storage */
    static Server readOnly(Path folder, String settings) throws IOException {
        Server server = new Server(folder, settings);
        server.flags.add("--read-only");
        return server;
    }

    Server with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    /** For a test that starts many. */
    Server quick() throws IOException {
        // Named here, the archive is not made anew. The launcher splits options at spaces, so the path is relative.
        String archive = " -XX:SharedArchiveFile=" + folder.relativize(QuickPackage.archive());
        return startedBy(QuickPackage.launcher())
                .with("CARBIDE_JAVA_OPTS", environment.get("CARBIDE_JAVA_OPTS") + archive);
    }

    Server startedBy(Path script) {
        launcher = List.of(script.toString());
        return this;
    }

    /** @param wrapper a command that runs the server's */
    Server launch(String... wrapper) throws IOException {
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.addAll(launcher);
        command.addAll(List.of("serve", "--config", config().toString()));
        command.addAll(flags);
        process = new Daemon(folder.resolve("serve.out"), command, environment);
        return this;
    }

    Server start() throws IOException {
        return launch().awaitHealth(200);
    }

    Server awaitHealth(int status) {
        process.awaitUntil(() -> get("/health").statusCode() == status);
        return this;
    }

    Server restoredFrom(Object backup) throws IOException {
        Distribution.run(folder, "restore", "--config", config().toString(), backup.toString())
                .succeed();
        return this;
    }

    Daemon process() {
        return process;
    }

    Path config() {
        return folder.resolve("carbide.properties");
    }

    Path data() {
        return folder.resolve("data");
    }

    String url() {
        return "http://" + Daemon.LOOPBACK + ":" + port;
    }

    HttpResponse<String> get(String path) {
        return send(HttpRequest.newBuilder(URI.create(url() + path))).join();
    }

    CompletableFuture<HttpResponse<String>> post(String path, String body) {
        return send(HttpRequest.newBuilder(URI.create(url() + path)).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.timeout(Daemon.PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
    }

    static String statement(String sql, Map<String, String> settings) {
        return JSON.valueToTree(Map.of("sql", sql, "settings", settings)).toString();
    }

    CompletableFuture<HttpResponse<String>> submit(String sql) {
        return post("/api/v1/sql", statement(sql, Map.of()));
    }

    HttpResponse<String> submitAs(String user, String password, String sql) {
        String credentials =
                Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
        return send(HttpRequest.newBuilder(URI.create(url() + "/api/v1/sql"))
                        .header("Authorization", "Basic " + credentials)
                        .POST(HttpRequest.BodyPublishers.ofString(statement(sql, Map.of()))))
                .join();
    }

    /** The JSON of a reply that must be a success. */
    static JsonNode json(HttpResponse<String> reply) {
        assertThat(reply.statusCode()).as(reply.body()).isBetween(200, 202);
        try {
            return JSON.readTree(reply.body());
        } catch (IOException e) {
            throw new UncheckedIOException(reply.body(), e);
        }
    }

    JsonNode sql(String sql) {
        return json(submit(sql).join());
    }

    /** Also a report that is small enough for the server to answer by itself. */
    JsonNode onSpark(String sql) {
        return json(post("/api/v1/sql", statement(sql, Map.of("carbide.route", "spark")))
                .join());
    }

    /** Each row's values, with {@code |} between them. */
    List<String> rows(String sql) {
        return rowsOf(sql(sql));
    }

    static List<String> rowsOf(JsonNode reply) {
        return StreamSupport.stream(reply.path("rows").spliterator(), false)
                .map(row -> StreamSupport.stream(row.spliterator(), false)
                        .map(JsonNode::asText)
                        .collect(Collectors.joining("|")))
                .toList();
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
        }
    }
}
