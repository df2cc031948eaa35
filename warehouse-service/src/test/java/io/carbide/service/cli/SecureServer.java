package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import io.carbide.service.CarbideServer;
import io.carbide.service.ServerConfig;
import io.carbide.service.TestKeys;
import io.carbide.service.TestServer;
import io.carbide.service.http.HttpServer;
import io.javalin.config.RoutesConfig;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A server with TLS and users, set up with the commands that docs/security.md gives, and the ways to reach it. */
final class SecureServer implements AutoCloseable {
    static final String KEYSTORE_PASSWORD = TestKeys.PASSWORD;

    /** The ways in which a statement can arrive. */
    enum Route {
        HTTP,
        PRESTO,
        TRINO
    }

    /** @param rows separated by commas, and their values by spaces */
    record Outcome(String rows, String warnings, String error) {
        String rowsOrError() {
            return error.isEmpty() ? rows : error;
        }
    }

    private final Path folder;
    private final TestKeys keys;
    private final CarbideServer server;
    private final HttpClient http;

    /** @param keys those in the folder */
    SecureServer(Path folder, TestKeys keys, String moreSettings) throws IOException, GeneralSecurityException {
        this.folder = folder;
        this.keys = keys;
        Path config = Files.writeString(
                folder.resolve("carbide.properties"),
                """
                server.data = data
                server.port = 0
                server.proxies = 127.0.0.1
                hive.port = 0
                hive.listings = spark
                spark.master = local[2]
                tls.keystore = keys.p12
                tls.keystore-password = %s
                sign-in.max-failures = 3
                settings.spark.sql.shuffle.partitions = 1..8
                load.server-paths = %s
                openlineage.file = events.jsonl
                """
                                .formatted(KEYSTORE_PASSWORD, Files.createDirectory(folder.resolve("landing")))
                        + moreSettings);
        addUser("root", "--admin");
        addUser("ann");
        addUser("bob");
        // Creating the metastore is much quicker without power-loss safety.
        System.setProperty("derby.system.durability", "test");
        server = new CarbideServer(ServerConfig.read(config));

        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(folder.resolve("keys.p12").toFile(), KEYSTORE_PASSWORD.toCharArray()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(tls)
                .build();
    }

    static String passwordOf(String user) {
        return "pass:wörd of " + user;
    }

    void addUser(String name, String... options) {
        manage(
                passwordOf(name) + "\r\n",
                ObjectArrays.concat(new String[] {"user", "add", name}, options, String.class));
    }

    /** Runs a {@code user} or {@code token} command that must succeed, and gives what it printed. */
    String manage(String input, String... arguments) {
        Cli run = Cli.piping(input, ObjectArrays.concat(arguments, "--config=" + folder.resolve("carbide.properties")));
        assertThat(run.status()).as(run.err()).isZero();
        return run.out().strip();
    }

    /** Runs a command that calls the server. */
    Cli call(String token, String... arguments) {
        return call(Map.of("CARBIDE_TOKEN", token), arguments);
    }

    Cli call(Map<String, String> environment, String... arguments) {
        return Cli.withEnvironment(
                environment,
                ObjectArrays.concat(
                        arguments, new String[] {"--url=" + server.url(), "--ca-cert=" + certificate()}, String.class));
    }

    URI url() {
        return server.url();
    }

    String certificate() {
        return keys.certificate().toString();
    }

    HttpRequest.Builder request(String method, String path, String body) {
        return HttpRequest.newBuilder(server.url().resolve(path))
                .timeout(Duration.ofMinutes(1))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
    }

    HttpResponse<String> send(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    HttpResponse<String> send(String user, String method, String path, String body) {
        return send(request(method, path, body).header("Authorization", basic(user, passwordOf(user))));
    }

    static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    /** @param credentials the driver's properties {@code user}, and {@code password} or {@code accessToken} */
    Connection connect(Route driver, Map<String, String> credentials) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(credentials);
        properties.putAll(Map.of("SSL", "true", "SSLTrustStorePath", certificate()));
        return DriverManager.getConnection(
                "jdbc:%s://%s/carbide/default"
                        .formatted(
                                driver.name().toLowerCase(Locale.ROOT),
                                server.url().getAuthority()),
                properties);
    }

    Connection connect(Route driver, String user) throws SQLException {
        return connect(driver, Map.of("user", user, "password", passwordOf(user)));
    }

    /** @param rest what follows the URL's own parameters */
    Connection connectToHive(String user, String rest) throws SQLException {
        return connectToHive(user, passwordOf(user), rest);
    }

    Connection connectToHive(String user, String password, String rest) throws SQLException {
        return DriverManager.getConnection(
                "%s;sslTrustStore=%s;trustStorePassword=%s%s"
                        .formatted(server.hiveUrl().orElseThrow(), folder.resolve("keys.p12"), KEYSTORE_PASSWORD, rest),
                user,
                password);
    }

    /** What the Hive endpoint answers to a SASL PLAIN message that it refuses. */
    String refusalOfSasl(String message) throws IOException {
        URI address = URI.create(server.hiveUrl().orElseThrow().substring("jdbc:".length()));
        try (Socket socket = http.sslContext().getSocketFactory().createSocket(address.getHost(), address.getPort())) {
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            for (String part : List.of("PLAIN", message)) {
                out.writeByte(1);
                out.writeInt(part.length());
                out.writeBytes(part);
            }
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    /** Other routes behind this server's gate. */
    HttpServer serve(Consumer<RoutesConfig> routes) {
        return HttpServer.start(0, server.governance(), List.of(routes));
    }

    Outcome run(Route route, String user, String sql) {
        if (route == Route.HTTP) {
            return outcomeOf(send(user, "POST", "/api/v1/sql", TestServer.statement(sql)));
        }
        try (Connection connection = connect(route, user)) {
            return run(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static Outcome outcomeOf(HttpResponse<String> response) {
        JsonNode reply = TestServer.json(response);
        return new Outcome(
                Streams.stream(reply.path("rows"))
                        .map(row -> Streams.stream(row).map(JsonNode::asText).collect(Collectors.joining(" ")))
                        .collect(Collectors.joining(", ")),
                reply.path("warnings").toString(),
                reply.path("error").path("message").asText());
    }

    static Outcome run(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            String rows = statement.execute(sql) ? textOf(statement.getResultSet()) : "";
            SQLWarning warning = statement.getWarnings();
            return new Outcome(rows, warning == null ? "" : warning.getMessage(), "");
        } catch (SQLException e) {
            return new Outcome("", "", Throwables.getCausalChain(e).toString());
        }
    }

    /** The values in these columns, or in all if none is named. */
    static String textOf(ResultSet result, String... columns) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 0; i < (columns.length == 0 ? result.getMetaData().getColumnCount() : columns.length); i++) {
                row.add(columns.length == 0 ? result.getString(i + 1) : result.getString(columns[i]));
            }
            rows.add(String.join(" ", row));
        }
        return String.join(", ", rows);
    }

    /** The rows of a statement that must succeed. */
    String rows(Route route, String user, String sql) {
        Outcome outcome = run(route, user, sql);
        assertThat(outcome.error()).as(sql).isEmpty();
        return outcome.rows();
    }

    String asRoot(String sql) {
        return rows(Route.HTTP, "root", sql);
    }

    @Override
    public void close() {
        server.close();
    }
}
