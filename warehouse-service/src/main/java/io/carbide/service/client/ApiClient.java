package io.carbide.service.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * A client of Carbide's HTTP API, safe to share between threads. Every failure is a {@link ClientException}.
 *
 * <p>It stands on {@link HttpURLConnection}, which starts several times faster than {@code java.net.http} and hands over
 * the last bytes of a reply that breaks off, where the server says why.
 */
public final class ApiClient {
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final int TOO_MANY_REQUESTS = 429;

    static {
        // Otherwise the JDK sends a POST again when the connection breaks, and an INSERT could run twice.
        System.setProperty("sun.net.http.retryPost", "false");
    }

    /** Writes the body of a request. */
    @FunctionalInterface
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Endpoint endpoint;
    private volatile boolean hasBeenAnswered;

    public ApiClient(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Runs a statement outside any session. */
    public RemoteResult query(String sql, Map<String, String> settings) {
        return query(sql, List.of(), settings);
    }

    /** Runs a statement whose {@code ?} marks take strings, numbers and booleans. */
    public RemoteResult query(String sql, List<?> parameters, Map<String, String> settings) {
        ObjectNode request = JSON.createObjectNode().put("sql", sql);
        parameters.forEach(request.putArray("params")::addPOJO);
        settings.forEach(request.putObject("settings")::put);
        return query(request, new RequestAborter());
    }

    public RemoteSession openSession() {
        return new RemoteSession(
                this,
                readJson(post("/api/v1/sessions", JSON.createObjectNode()))
                        .path("id")
                        .asText());
    }

    /** Posts a body of any size without holding it in memory, and returns the JSON reply. */
    public JsonNode upload(String pathAndQuery, String contentType, Body body) {
        HttpURLConnection connection = prepare("POST", pathAndQuery);
        connection.setChunkedStreamingMode(CHUNK_BYTES);
        return readJson(send(connection, contentType, body));
    }

    public JsonNode get(String path) {
        HttpURLConnection connection = prepare("GET", path);
        connect(connection);
        return readJson(receive(connection));
    }

    RemoteResult queryIn(String session, String sql, Map<String, String> settings, RequestAborter aborter) {
        ObjectNode request = JSON.createObjectNode().put("sql", sql).put("session", session);
        settings.forEach(request.putObject("settings")::put);
        return query(request, aborter);
    }

    /** Copies a statement's result to a stream as the server sends it, and returns its warnings. */
    List<String> download(String session, String sql, String format, OutputStream target) throws IOException {
        ObjectNode request = JSON.createObjectNode().put("sql", sql).put("session", session);
        HttpURLConnection connection = prepare("POST", "/api/v1/sql?format=" + format);
        try (InputStream body = send(connection, "application/json", out -> JSON.writeValue(out, request))) {
            new ProxyInputStream(body) {
                @Override
                protected void handleIOException(IOException cause) {
                    throw ClientException.failed(
                            "The reply broke off: the result is incomplete. system.query_history has any error", cause);
                }
            }.transferTo(target);
        }
        String warnings = Objects.requireNonNullElse(connection.getHeaderField("X-Carbide-Warnings"), "");
        return URLDecoder.decode(warnings, StandardCharsets.UTF_8).lines().toList();
    }

    void closeSession(String session) {
        HttpURLConnection connection = prepare("DELETE", "/api/v1/sessions/" + session);
        connect(connection);
        readJson(receive(connection));
    }

    private RemoteResult query(ObjectNode request, RequestAborter aborter) {
        HttpURLConnection connection = prepare("POST", "/api/v1/sql");
        try {
            return new RemoteResult(JSON.createParser(send(connection, "application/json", out -> {
                aborter.watch(connection);
                JSON.writeValue(out, request);
            })));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private InputStream post(String path, JsonNode request) {
        return send(prepare("POST", path), "application/json", out -> JSON.writeValue(out, request));
    }

    private HttpURLConnection prepare(String method, String path) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) endpoint.resolve(path).toURL().openConnection();
            connection.setRequestMethod(method);
            connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Accept", "application/json");
            connection.setRequestProperty("X-Carbide-Application", endpoint.application());
            endpoint.authorization().ifPresent(header -> connection.setRequestProperty("Authorization", header));
            endpoint.user().ifPresent(user -> connection.setRequestProperty("X-Carbide-User", user));
            if (connection instanceof HttpsURLConnection secure) {
                endpoint.tls().ifPresent(secure::setSSLSocketFactory);
            }
            return connection;
        } catch (IOException e) {
            throw ClientException.failed("Cannot use the URL " + endpoint + ": " + e.getMessage(), e);
        }
    }

    private InputStream send(HttpURLConnection connection, String contentType, Body body) {
        connection.setRequestProperty("Content-Type", contentType);
        connection.setDoOutput(true);
        connect(connection);
        boolean sent = false;
        try {
            OutputStream out = connection.getOutputStream();
            body.writeTo(out);
            // Closing ends the body, so after a failure it would pass a part off as the whole.
            out.close();
            sent = true;
        } catch (IOException e) {
            checkScheme();
            throw ClientException.failed("Cannot send the request to " + endpoint + ": " + e.getMessage(), e);
        } finally {
            if (!sent) {
                connection.disconnect();
            }
        }
        return receive(connection);
    }

    private void connect(HttpURLConnection connection) {
        try {
            connection.connect();
        } catch (SSLException e) {
            throw ClientException.failed(
                    "Cannot make a secure connection to " + endpoint + ": " + TlsDiagnosis.explain(e, endpoint), e);
        } catch (IOException e) {
            throw ClientException.unavailable(
                    "Cannot reach Carbide at " + endpoint + " (" + e.getMessage()
                            + "). Start it with 'carbide serve', or name another with --url",
                    e);
        }
    }

    private InputStream receive(HttpURLConnection connection) {
        try {
            int status = connection.getResponseCode();
            hasBeenAnswered = true;
            if (status / 100 == 2) {
                return connection.getInputStream();
            }
            JsonNode error = errorOf(connection);
            boolean didNothing = status == HttpURLConnection.HTTP_UNAVAILABLE || status == TOO_MANY_REQUESTS;
            if (error.isObject()) {
                throw ClientException.of(error, didNothing);
            }
            String message = endpoint + " answered with HTTP status " + status;
            throw didNothing ? ClientException.unavailable(message, null) : ClientException.failed(message, null);
        } catch (IOException e) {
            checkScheme();
            throw unreadable(e);
        }
    }

    /** The failure has no cause, so that nobody takes it for a lost connection and tries again. */
    private void checkScheme() {
        if (!hasBeenAnswered && TlsDiagnosis.expectsTls(endpoint.url())) {
            throw ClientException.failed("The server at " + endpoint + " expects TLS. Use https:// in --url", null);
        }
    }

    private static JsonNode errorOf(HttpURLConnection connection) throws IOException {
        try (InputStream body = connection.getErrorStream()) {
            return body == null
                    ? MissingNode.getInstance()
                    : JSON.readTree(body).path("error");
        } catch (JsonProcessingException pageOfAProxy) {
            return MissingNode.getInstance();
        }
    }

    private JsonNode readJson(InputStream body) {
        try (body) {
            return JSON.readTree(body);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private ClientException unreadable(IOException cause) {
        return ClientException.failed(
                cause instanceof JsonProcessingException
                        ? "The reply from " + endpoint + " is not one of Carbide's. Check --url"
                        : "Lost the connection to " + endpoint + " (" + cause.getMessage()
                                + "). The request may or may not have taken effect",
                cause);
    }
}
