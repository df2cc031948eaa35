package io.carbide.service.http;

import com.google.common.net.HostAndPort;
import io.carbide.governance.Governance;
import io.carbide.governance.signin.SignInConfig;
import io.carbide.presto.PrestoFrontend;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.RoutesConfig;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The one port that every protocol over HTTP shares. */
public final class HttpServer implements AutoCloseable {

    /** A reply up to this size leaves in one write, and until then a failure can still change its status. */
    private static final int REPLY_BUFFER_BYTES = 64 * 1024;
    /** An upload takes a system call for each. Jetty pools none that is larger. */
    private static final int REQUEST_BUFFER_BYTES = 64 * 1024;
    /** How long a client may stop reading or sending, as it does behind a pager. */
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

    /** A statement that waits keeps its request's thread, and several tables may each have a full queue of writers. */
    private static final int MOST_THREADS = 2000;

    private final Javalin app;
    private final SignInConfig signIn;

    private HttpServer(Javalin app, SignInConfig signIn) {
        this.app = app;
        this.signIn = signIn;
    }

    /**
     * Starts to listen.
     *
     * @param port 0 for any free port
     * @param routeGroups each adds its routes, with their {@link Audience}; a {@link CarbideException} that one throws becomes a JSON error
     */
    public static HttpServer start(int port, Governance governance, List<Consumer<RoutesConfig>> routeGroups) {
        return start(
                port,
                governance.signIn().config(),
                Stream.concat(Stream.of(new AccessFilter(governance)), routeGroups.stream())
                        .toList());
    }

    /** With no gate, on the loopback interface: for the peers that benchmarks compare with. */
    public static HttpServer start(int port, List<Consumer<RoutesConfig>> routeGroups) {
        return start(port, SignInConfig.DEFAULT, routeGroups);
    }

    static HttpServer start(int port, SignInConfig signIn, List<Consumer<RoutesConfig>> routeGroups) {
        Javalin app = Javalin.create(config -> {
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.showJavalinBanner = false;
            config.startup.startupWatcherEnabled = false;
            config.http.prefer405over404 = true;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            config.jetty.threadPool = new QueuedThreadPool(MOST_THREADS);
            config.jetty.addConnector((server, http) -> connector(server, http, port, signIn));
            ErrorReplies.addTo(config.routes);
            config.router.javaLangErrorHandler(ErrorReplies::sendError);
            config.appData(DescriptionRoutes.ROUTER, config.unsafe.internalRouter);
            routeGroups.forEach(group -> group.accept(config.routes));
        });
        try {
            app.start();
        } catch (JavalinBindException e) {
            throw cannotListen(signIn.host(), port, e);
        }
        // Set only now: Jetty cannot stop gracefully after a failed start, and would hide the reason.
        app.jettyServer().server().setStopTimeout(STOP_TIMEOUT.toMillis());
        return new HttpServer(app, signIn);
    }

    private static ServerConnector connector(Server server, HttpConfiguration http, int port, SignInConfig signIn) {
        http.setInputBufferSize(REQUEST_BUFFER_BYTES);
        http.setOutputBufferSize(REPLY_BUFFER_BYTES);
        http.setOutputAggregationSize(REPLY_BUFFER_BYTES);
        http.setRequestHeaderSize(PrestoFrontend.MAX_HEADER_BYTES);
        // Only the limit: a buffer of the usual size is tried first.
        http.setMaxResponseHeaderSize(PrestoFrontend.MAX_HEADER_BYTES);
        SslContextFactory.Server secure = null;
        if (signIn.tls().isPresent()) {
            secure = new SslContextFactory.Server();
            secure.setSslContext(signIn.tls().get().context());
            // Whether the certificate fits the name is for the client to judge.
            http.addCustomizer(new SecureRequestCustomizer(false));
        }
        if (!signIn.proxies().isEmpty()) {
            http.addCustomizer(new TrustedProxies(signIn.proxies()));
        }
        ServerConnector connector = new ServerConnector(server, secure, new HttpConnectionFactory(http));
        connector.setHost(signIn.host());
        connector.setPort(port);
        connector.setAcceptedTcpNoDelay(true);
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        return connector;
    }

    /** Fails at once for a port that {@link #start} would fail on only after the engine has started. */
    public static void requireFree(String host, int port) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(host, port));
        } catch (IOException e) {
            throw cannotListen(host, port, e);
        }
    }

    private static CarbideException cannotListen(String host, int port, Exception cause) {
        return ErrorCode.INVALID_SETTING.error(
                "Cannot listen on %s:%d (%s). Stop what is using the port, or choose another with --port",
                host, port, cause.getMessage());
    }

    public URI url() {
        return URI.create(
                (signIn.tls().isPresent() ? "https://" : "http://") + HostAndPort.fromParts(signIn.host(), app.port()));
    }

    /** Stops accepting requests, and gives those under way a short time to finish. */
    @Override
    public void close() {
        app.stop();
    }
}
