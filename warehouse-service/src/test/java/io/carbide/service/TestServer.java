package io.carbide.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.carbide.sample.SampleData;
import io.carbide.service.cli.Carbide;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/**
 * The server that all tests of this module share: {@code carbide demo} in a process of its own, as a user runs it. So it
 * has the sample tables.
 */
public final class TestServer {
    public static final SampleData DATA = SampleData.of(3000);
    /** Its result is more than the network's buffers hold. */
    public static final String LARGE_QUERY = "SELECT id, repeat('x', 1000) AS text FROM range(50000)";

    private static final Pattern READY = Pattern.compile("serving at (http://\\S+) and (\\S+) ");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static TestServer shared;

    private final Path folder;
    private Process process;
    private URI url;
    private String hiveUrl;

    private TestServer(String moreConfiguration) throws IOException {
        Path parent = Files.createTempDirectory("carbide-test");
        folder = Files.createDirectory(parent.resolve("with space"));
        Files.createDirectory(workingFolder());
        Files.writeString(
                folder.resolve("carbide.properties"),
                """
                server.data = data
                results.max-megabytes = 1
                spark.master = local[2]
                hive.port = 0
                server.proxies = 127.0.0.1
                load.server-paths = %s
                """
                                .formatted(folder.resolve("landing"))
                        + moreConfiguration);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            process.destroyForcibly().onExit().join();
            FileUtils.deleteQuietly(parent.toFile());
        }));
    }

    /** An empty server for a test that changes what all would share, as sign-in does. The test must {@link #stop} it. */
    public static TestServer separate(String moreConfiguration) throws IOException {
        TestServer server = new TestServer(moreConfiguration);
        server.start("serve");
        return server;
    }

    public static synchronized TestServer shared() {
        try {
            if (shared == null) {
                TestServer server = new TestServer("");
                server.start(
                        "demo",
                        "--rows",
                        Long.toString(DATA.calls()),
                        "--data",
                        server.dataFolder().toString());
                shared = server;
            }
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What runs {@code carbide} in a process of its own. */
    public static List<String> commandLine(String... arguments) {
        List<String> line = new ArrayList<>();
        line.add(ProcessHandle.current().info().command().orElseThrow());
        line.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        line.addAll(List.of("-Xmx2g", "-cp", System.getProperty("java.class.path"), Carbide.class.getName()));
        line.addAll(List.of(arguments));
        return line;
    }

    private void start(String... arguments) throws IOException {
        List<String> line = commandLine(arguments);
        line.addAll(List.of("--config", folder.resolve("carbide.properties").toString(), "--port", "0"));
        String command = arguments[0];
        process = new ProcessBuilder(line)
                .directory(workingFolder().toFile())
                .redirectOutput(folder.resolve(command + ".out").toFile())
                .redirectError(folder.resolve(command + ".err").toFile())
                .start();
        await().atMost(Duration.ofMinutes(5))
                .until(() -> !process.isAlive()
                        || READY.matcher(printed(command + ".err")).find());
        Matcher ready = READY.matcher(printed(command + ".err"));
        assertThat(ready.find()).as(printed(command + ".err")).isTrue();
        url = URI.create(ready.group(1));
        hiveUrl = ready.group(2);
    }

    /** Sends SIGTERM, and once the process has gone runs {@code carbide serve} on the same folder. */
    public void restart() throws IOException {
        stop();
        start("serve");
    }

    public void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** What a command wrote to a stream: {@code demo.out}, {@code serve.err} and so on. */
    public String printed(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    /** A fault of the disk: the blocks in which large results wait for their readers are gone. */
    public void loseSpooledResults() {
        FileUtils.listFiles(dataFolder().resolve("tmp").toFile(), null, true).stream()
                .filter(file -> file.getName().matches("broadcast_\\d{15}_.*"))
                .forEach(FileUtils::deleteQuietly);
    }

    public Path dataFolder() {
        return folder.resolve("data");
    }

    public Path workingFolder() {
        return folder.resolve("work");
    }

    public long pid() {
        return process.pid();
    }

    public String hiveUrl() {
        return hiveUrl;
    }

    public URI url() {
        return url;
    }

    public HttpRequest.Builder request(String method, String path, String body) {
        return HttpRequest.newBuilder(url.resolve(path))
                .timeout(Duration.ofMinutes(1))
                .method(method, BodyPublishers.ofString(body));
    }

    public HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
    }

    public HttpResponse<String> send(String method, String path, String body) {
        return send(request(method, path, body));
    }

    /** Runs a statement that must succeed, and returns its rows as JSON. */
    public String rows(String sql) {
        HttpResponse<String> reply = send("POST", "/api/v1/sql", statement(sql));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return json(reply).path("rows").toString();
    }

    public static String statement(String sql) {
        return JSON.createObjectNode().put("sql", sql).toString();
    }

    public static JsonNode json(HttpResponse<String> reply) {
        try {
            return JSON.readTree(reply.body());
        } catch (IOException e) {
            throw new UncheckedIOException(reply.body(), e);
        }
    }
}
