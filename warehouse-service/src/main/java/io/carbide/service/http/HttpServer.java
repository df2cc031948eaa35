package io.carbide.service.http;

import io.carbide.engine.CarbideException;
import io.carbide.engine.ErrorCode;
import io.carbide.presto.PrestoFrontend;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** The one port that every protocol shares, on the loopback interface. */
public final class HttpServer implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final Set<String> LOCAL_NAMES = Set.of(HOST, "localhost");
    /** A reply up to this size leaves in one write, and until then a failure can still change its status. */
    private static final int REPLY_BUFFER_BYTES = 64 * 1024;
    /** How long a client may stop reading or sending, as it does behind a pager. */
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

    private final Javalin app;

    private HttpServer(Javalin app) {
        this.app = app;
    }

    /**
     * Starts to listen.
     *
     * @param port 0 for any free port
     * @param routeGroups each adds its routes; a {@link CarbideException} that one throws becomes a JSON error
     */
    public static HttpServer start(int port, List<Consumer<Javalin>> routeGroups) {
        Javalin app = Javalin.create(config -> {
            config.showJavalinBanner = false;
            config.startupWatcherEnabled = false;
            config.http.prefer405over404 = true;
            config.http.disableCompression();
            config.jetty.addConnector((server, http) -> connector(server, http, port));
        });
        app.before(HttpServer::refuseForeignPages);
        ErrorReplies.addTo(app);
        routeGroups.forEach(group -> group.accept(app));
        try {
            app.start();
        } catch (JavalinBindException e) {
            throw cannotListen(port, e);
        }
        // Set only now: Jetty cannot stop gracefully after a failed start, and would hide the reason.
        app.jettyServer().server().setStopTimeout(STOP_TIMEOUT.toMillis());
        return new HttpServer(app);
    }

    private static ServerConnector connector(Server server, HttpConfiguration http, int port) {
        http.setOutputBufferSize(REPLY_BUFFER_BYTES);
        http.setOutputAggregationSize(REPLY_BUFFER_BYTES);
        http.setRequestHeaderSize(PrestoFrontend.MAX_HEADER_BYTES);
        http.setResponseHeaderSize(PrestoFrontend.MAX_HEADER_BYTES);
        ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
        connector.setHost(HOST);
        connector.setPort(port);
        connector.setAcceptedTcpNoDelay(true);
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        return connector;
    }

    /** Fails at once for a port that {@link #start} would fail on only after the engine has started. */
    public static void requireFree(int port) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(HOST, port));
        } catch (IOException e) {
            throw cannotListen(port, e);
        }
    }

    private static CarbideException cannotListen(int port, Exception cause) {
        return ErrorCode.INVALID_SETTING.error(
                "Cannot listen on %s:%d (%s). Stop what is using the port, or choose another with --port",
                HOST, port, cause.getMessage());
    }

    /** Loopback keeps other machines out, but not a web page that is open in a browser on this one. */
    private static void refuseForeignPages(Context context) {
        if (!LOCAL_NAMES.contains(context.req().getServerName().toLowerCase(Locale.ROOT))) {
            throw new ForbiddenResponse("This server answers only to the names 127.0.0.1 and localhost");
        }
        String origin = context.header("Origin");
        if (origin != null && !origin.equalsIgnoreCase("http://" + context.host())) {
            throw new ForbiddenResponse("Requests from pages of " + origin + " are not accepted");
        }
    }

    public URI url() {
        return URI.create("http://" + HOST + ":" + app.port());
    }

    /** Stops accepting requests, and gives those under way a short time to finish. */
    @Override
    public void close() {
        app.stop();
    }
}
