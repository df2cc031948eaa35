package io.carbide.governance.lineage;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends events in order, on a thread of its own: a receiver that is slow or down delays and fails no statement. */
final class OpenLineageSender implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenLineageSender.class);
    private static final int MAX_WAITING = 10_000;
    private static final int ATTEMPTS = 3;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final LineageConfig config;
    private final Supplier<HttpClient> http = com.google.common.base.Suppliers.memoize(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build());
    private final AtomicLong dropped = new AtomicLong();
    private final ExecutorService thread = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-openlineage")
                    .build(),
            (event, full) -> dropped.incrementAndGet());

    OpenLineageSender(LineageConfig config) {
        this.config = config;
    }

    boolean isOn() {
        return config.maxStatements() > 0
                && (config.endpoint().isPresent() || config.file().isPresent());
    }

    OpenRun newRun(String queryId, String application) {
        return new OpenRun(
                new OpenLineageEvent(config.namespace(), queryId, application),
                config.sendsQueries(),
                event -> send(event, queryId));
    }

    private void send(Supplier<String> text, String queryId) {
        if (isOn()) {
            thread.execute(() -> {
                String event = text.get();
                config.file().ifPresent(file -> append(event, file));
                config.endpoint().ifPresent(endpoint -> post(event, endpoint, queryId));
                if (dropped.get() > 0) {
                    LOG.warn("The receiver could not keep up, and lacks {} OpenLineage events", dropped.getAndSet(0));
                }
            });
        }
    }

    private static void append(String event, Path file) {
        try {
            Files.writeString(file, event + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            LOG.warn("Cannot write an OpenLineage event to {}", file, e);
        }
    }

    private void post(String event, URI endpoint, String queryId) {
        HttpRequest.Builder request = HttpRequest.newBuilder(endpoint)
                .timeout(PATIENCE)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(event));
        config.token().ifPresent(token -> request.header("Authorization", "Bearer " + token));
        String failure = "";
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try {
                TimeUnit.SECONDS.sleep(attempt);
                int status = http.get()
                        .send(request.build(), HttpResponse.BodyHandlers.discarding())
                        .statusCode();
                if (status / 100 == 2) {
                    return;
                }
                failure = "status " + status;
            } catch (IOException e) {
                failure = e.toString();
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
                return;
            }
        }
        LOG.warn("Cannot send the OpenLineage event of statement {} to {}: {}", queryId, endpoint.getHost(), failure);
    }

    @Override
    public void close() {
        com.google.common.util.concurrent.MoreExecutors.shutdownAndAwaitTermination(
                thread, PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
