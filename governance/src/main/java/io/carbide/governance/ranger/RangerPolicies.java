package io.carbide.governance.ranger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.UrlEscapers;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.carbide.governance.access.Rights;
import io.carbide.governance.ranger.PolicyEngines.Documents;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.WatchedFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.ranger.plugin.policyengine.RangerPolicyEngine;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ranger's policies as they stand. A file is read again as soon as it changes. Ranger Admin is asked at intervals, and
 * its last answer holds while it cannot be reached. While the policies cannot be followed, only administrators get in.
 */
public final class RangerPolicies implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RangerPolicies.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** An engine, or why there is none. */
    private record Loaded(Optional<RangerPolicyEngine> engine, String trouble) {}

    private final RangerConfig config;
    private final Catalog catalog;
    private final Supplier<Loaded> current;
    private final ScheduledExecutorService poller =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("carbide-ranger")
                    .build());
    private volatile Loaded downloaded = new Loaded(Optional.empty(), "");
    private Optional<Documents> lastDownload = Optional.empty();

    /** Fails unless the policies can be had now. */
    public RangerPolicies(RangerConfig config, Catalog catalog) {
        this.config = config;
        this.catalog = catalog;
        if (config instanceof RangerConfig.FromFile source) {
            current = new WatchedFile<>(source.file(), () -> read(source));
        } else {
            RangerConfig.FromAdmin admin = (RangerConfig.FromAdmin) config;
            HttpClient http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(PATIENCE)
                    .build();
            poll(admin, http);
            current = () -> downloaded;
            poller.scheduleWithFixedDelay(
                    () -> poll(admin, http),
                    admin.interval().toMillis(),
                    admin.interval().toMillis(),
                    TimeUnit.MILLISECONDS);
        }
        Loaded first = current.get();
        if (first.engine().isEmpty()) {
            poller.shutdownNow();
            throw ErrorCode.INVALID_SETTING.error("Cannot use Ranger's policies: %s", first.trouble());
        }
    }

    public Rights rightsOf(String user, Set<String> groups) {
        return new RangerRights(
                current.get()
                        .engine()
                        .orElseThrow(() -> ErrorCode.UNAVAILABLE.error(
                                "Ranger's policies cannot be used; the server's log says why")),
                user,
                groups,
                catalog);
    }

    private Loaded read(RangerConfig.FromFile source) {
        try {
            return load(Documents.ofFile(StringUtils.removeStart(Files.readString(source.file()), "\uFEFF")));
        } catch (IOException e) {
            return unusable(e.toString());
        }
    }

    private Loaded load(Documents documents) {
        try {
            return new Loaded(Optional.of(PolicyEngines.of(config.service(), documents)), "");
        } catch (IOException | RuntimeException e) {
            return unusable(String.valueOf(e.getMessage()));
        }
    }

    private static Loaded unusable(String trouble) {
        LOG.error("Cannot use Ranger's policies: {}", trouble);
        return new Loaded(Optional.empty(), trouble);
    }

    private synchronized void poll(RangerConfig.FromAdmin admin, HttpClient http) {
        try {
            Documents download = download(admin, http);
            if (!lastDownload.equals(Optional.of(download))) {
                lastDownload = Optional.of(download);
                downloaded = load(download);
            }
        } catch (IOException e) {
            LOG.warn("Cannot reach Ranger Admin at {}, so its last policies hold: {}", admin, e.toString());
            downloaded = new Loaded(downloaded.engine(), "Ranger Admin at " + admin + " cannot be reached (" + e + ")");
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** As in Hive's plugin, the last tags hold while Admin gives none, and changes to the policies still arrive. */
    private Documents download(RangerConfig.FromAdmin admin, HttpClient http) throws IOException, InterruptedException {
        String policies = get(admin, http, "plugins/%spolicies/download/%s?lastKnownVersion=-1");
        Optional<String> roles = Optional.of(get(admin, http, "roles/%sdownload/%s?lastKnownRoleVersion=-1"));
        try {
            Optional<String> tags = policies.contains("\"tagPolicies\"")
                    ? Optional.of(get(admin, http, "tags/%sdownload/%s?lastKnownVersion=-1"))
                    : Optional.empty();
            return new Documents(policies, roles, tags, false);
        } catch (IOException e) {
            LOG.warn("Cannot get the tags from Ranger Admin at {}: {}", admin, e.toString());
            return new Documents(
                    policies, roles, lastDownload.flatMap(Documents::tags), !(e instanceof FileNotFoundException));
        }
    }

    /** Ranger's own client needs Jersey 1, whose interfaces Spark's Jersey 2 replaces. */
    private static String get(RangerConfig.FromAdmin admin, HttpClient http, String path)
            throws IOException, InterruptedException {
        boolean signsIn = !admin.user().isEmpty();
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(StringUtils.removeEnd(admin.url().toString(), "/") + "/service/"
                                + path.formatted(
                                        signsIn ? "secure/" : "",
                                        UrlEscapers.urlPathSegmentEscaper().escape(admin.service()))))
                .timeout(PATIENCE)
                .header("Accept", "application/json");
        if (signsIn) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString((admin.user() + ":" + admin.password()).getBytes(UTF_8)));
        }
        HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        // Admin has no roles or tags to tell of until the first is made.
        if (reply.statusCode() == HttpURLConnection.HTTP_NOT_MODIFIED && !path.startsWith("plugins")) {
            return "{}";
        }
        if (reply.statusCode() != HttpURLConnection.HTTP_OK) {
            String status = "status " + reply.statusCode();
            throw reply.statusCode() == HttpURLConnection.HTTP_NOT_FOUND
                    ? new FileNotFoundException(status)
                    : new IOException(status);
        }
        return reply.body();
    }

    @Override
    public void close() {
        poller.shutdownNow();
    }
}
