package io.carbide.service;

import com.google.common.io.Closer;
import io.carbide.presto.PrestoFrontend;
import io.carbide.router.Warehouse;
import io.carbide.service.http.HttpServer;
import io.carbide.service.http.LoadRoutes;
import io.carbide.service.http.QueryRoutes;
import io.carbide.service.http.ResultSpool;
import io.carbide.service.http.SqlRoutes;
import io.javalin.Javalin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A running server: one warehouse, and every protocol's routes on one port. */
public final class CarbideServer implements AutoCloseable {
    /** The last one opened comes first, so requests end before what they use is closed. */
    private final Closer parts = Closer.create();

    private final URI url;

    public CarbideServer(ServerConfig config) {
        HttpServer.requireFree(config.port());
        try {
            Warehouse warehouse = Warehouse.open(config.engine(), config.routing(), List.of(PrestoFrontend::addRules));
            parts.register(warehouse::close);
            Path temporary = warehouse.engine().folder().temporary();
            HttpServer http = HttpServer.start(config.port(), routes(warehouse, temporary, config));
            parts.register(http::close);
            url = http.url();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private List<Consumer<Javalin>> routes(Warehouse warehouse, Path temporary, ServerConfig config) {
        ResultSpool spool = new ResultSpool(temporary, config.resultSpace());
        return List.of(
                parts.register(new SqlRoutes(warehouse)),
                parts.register(new LoadRoutes(warehouse, config.loadPaths())),
                parts.register(new PrestoFrontend(warehouse)),
                parts.register(new QueryRoutes(warehouse, spool, config.resultRetention())));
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
