package io.carbide.service;

import com.google.common.io.Closer;
import io.carbide.governance.Governance;
import io.carbide.governance.signin.SignInConfig;
import io.carbide.governance.signin.Tls;
import io.carbide.hive.HiveEndpoint;
import io.carbide.presto.ChosenDialect;
import io.carbide.presto.OwnTypesAsText;
import io.carbide.presto.PrestoFrontend;
import io.carbide.router.Warehouse;
import io.carbide.service.http.Audience;
import io.carbide.service.http.ConsoleRoutes;
import io.carbide.service.http.DescriptionRoutes;
import io.carbide.service.http.HttpServer;
import io.carbide.service.http.LineageRoutes;
import io.carbide.service.http.LoadRoutes;
import io.carbide.service.http.MetricsRoutes;
import io.carbide.service.http.QueryRoutes;
import io.carbide.service.http.ResultSpool;
import io.carbide.service.http.SqlRoutes;
import io.carbide.service.http.StatementRoutes;
import io.carbide.service.wiring.WiredWarehouse;
import io.carbide.state.Health;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.database.Subject;
import io.javalin.config.RoutesConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/** A running server: one warehouse, and every protocol's routes on one port. */
public final class CarbideServer implements AutoCloseable {
    /** The last one opened comes first, so requests end before what they use is closed. */
    private final Closer parts = Closer.create();

    private final URI url;
    private final Optional<String> hiveUrl;
    private final Health health;
    private final Governance governance;

    public CarbideServer(ServerConfig config) {
        SignInConfig signIn = config.governance().signIn();
        HttpServer.requireFree(signIn.host(), config.port());
        // A wrong keystore is told of before the engine has taken its time to start.
        signIn.tls().ifPresent(Tls::context);
        try {
            WiredWarehouse wired =
                    WiredWarehouse.open(config.engine(), config.routing(), config.governance(), config.kafka());
            parts.register(wired::close);
            Warehouse warehouse = wired.warehouse();
            governance = warehouse.governance();
            Path temporary = warehouse.engine().folder().temporary();
            HttpServer http = HttpServer.start(config.port(), governance, routes(wired, temporary, config));
            parts.register(http::close);
            hiveUrl = config.hivePort().stream()
                    .mapToObj(port -> parts.register(
                            new HiveEndpoint(warehouse, new OwnTypesAsText(), HivePort.bind(port, signIn))))
                    .map(endpoint -> HivePort.urlOf(endpoint.port(), signIn))
                    .findAny();
            // While the port is open, so that clients can still ask for their results.
            parts.register(() -> wired.drain(config.drain()));
            url = http.url();
            StateDatabase state = warehouse.engine().state();
            if (!state.isEmbedded()) {
                state.readOnlyServers()
                        .announce(Subject.WRITER, config.publicUrl().orElseGet(this::address));
            }
            health = warehouse.engine().health();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Where clients on other machines find this server. */
    private String address() {
        String machine =
                StringUtils.substringAfter(ManagementFactory.getRuntimeMXBean().getName(), "@");
        String listening = url + hiveUrl.map(" or "::concat).orElse("");
        return listening.replaceAll("//(0\\.0\\.0\\.0|\\[::]):", "//" + machine + ":");
    }

    private List<Consumer<RoutesConfig>> routes(WiredWarehouse wired, Path temporary, ServerConfig config) {
        Warehouse warehouse = wired.warehouse();
        ResultSpool spool = new ResultSpool(temporary, config.resultSpace());
        ChosenDialect dialect = new ChosenDialect(warehouse);
        return List.of(
                parts.register(new SqlRoutes(warehouse, dialect)),
                new StatementRoutes(warehouse),
                new LineageRoutes(governance),
                parts.register(new LoadRoutes(warehouse, config.loadPaths())),
                parts.register(new PrestoFrontend(warehouse, Audience.USERS)),
                parts.register(new MetricsRoutes(warehouse, wired.history(), wired.streams())),
                new ConsoleRoutes(),
                new DescriptionRoutes(),
                parts.register(new QueryRoutes(dialect, spool, config.resultRetention())));
    }

    /** Waits until something goes wrong that only a restart can mend, and tells what. */
    public String awaitFailure() {
        return health.awaitFailure();
    }

    /** The address for Hive's JDBC driver, if that endpoint is on. */
    public Optional<String> hiveUrl() {
        return hiveUrl;
    }

    public Governance governance() {
        return governance;
    }

    public URI url() {
        return url;
    }

    @Override
    public void close() {
        try {
            parts.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
