package io.carbide.service.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.carbide.service.TestKeys;
import io.carbide.service.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/** A reverse proxy that ends TLS and serves the console under a path of its own. It can lose requests and replies. */
final class Proxy implements AutoCloseable {
    private static final String PREFIX = "/warehouse";
    private static final Set<String> OWN_HEADERS =
            Set.of("host", "connection", "content-length", "transfer-encoding", "accept-encoding", "date");

    /** The status of each reply that the server has given. */
    final List<Integer> statuses = new CopyOnWriteArrayList<>();

    private final TestServer server;
    private final HttpsServer listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private volatile Predicate<String> losesRequest = request -> false;
    private volatile Predicate<String> losesReply = request -> false;

    Proxy(TestServer server, TestKeys keys) throws IOException {
        this.server = server;
        listener = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.setHttpsConfigurator(new HttpsConfigurator(keys.tls().context()));
        listener.createContext(PREFIX, this::pass);
        listener.setExecutor(threads);
        listener.start();
    }

    URI url() {
        return URI.create("https://127.0.0.1:" + listener.getAddress().getPort() + PREFIX);
    }

    /** @param which is given a request as its method, path and body */
    void loseRequests(Predicate<String> which) {
        losesRequest = which;
    }

    /** The server gets these requests, but the connection closes in place of the reply. */
    void loseReplies(Predicate<String> which) {
        losesReply = which;
    }

    void loseNothing() {
        losesRequest = request -> false;
        losesReply = request -> false;
    }

    private void pass(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().toString().substring(PREFIX.length());
        byte[] body = exchange.getRequestBody().readAllBytes();
        String request = exchange.getRequestMethod() + " " + path + " " + new String(body, UTF_8);
        if (losesRequest.test(request)) {
            throw new IOException("The request is lost");
        }
        Optional<HttpResponse<byte[]>> reply = ask(exchange, path, body);
        if (losesReply.test(request)) {
            throw new IOException("The reply is lost");
        }
        byte[] content = reply.map(HttpResponse::body).orElse("<h1>Bad Gateway</h1>".getBytes(UTF_8));
        reply.ifPresent(given -> given.headers().map().forEach((name, values) -> {
            if (isPassedOn(name)) {
                exchange.getResponseHeaders().put(name, values);
            }
        }));
        exchange.sendResponseHeaders(
                reply.map(HttpResponse::statusCode).orElse(502), content.length == 0 ? -1 : content.length);
        exchange.getResponseBody().write(content);
        exchange.close();
    }

    /** Empty while the server is away. */
    private Optional<HttpResponse<byte[]>> ask(HttpExchange exchange, String path, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(server.url().resolve(path))
                .method(exchange.getRequestMethod(), BodyPublishers.ofByteArray(body))
                .header("X-Forwarded-Proto", "https")
                .header("X-Forwarded-Host", url().getAuthority())
                .header("X-Forwarded-For", "192.0.2.7");
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (isPassedOn(name)) {
                request.header(name, values.get(0));
            }
        });
        Optional<HttpResponse<byte[]>> reply = client.sendAsync(request.build(), BodyHandlers.ofByteArray())
                .handle((given, failure) -> Optional.ofNullable(given))
                .join();
        reply.ifPresent(given -> statuses.add(given.statusCode()));
        return reply;
    }

    private static boolean isPassedOn(String header) {
        return !OWN_HEADERS.contains(header.toLowerCase(Locale.ROOT));
    }

    @Override
    public void close() {
        listener.stop(0);
        threads.shutdownNow();
    }
}
