package io.carbide.service.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Maps;
import io.carbide.ingest.Load;
import io.carbide.ingest.LoadOptions;
import io.carbide.ingest.LoadPreview;
import io.carbide.ingest.LoadReport;
import io.carbide.ingest.Loads;
import io.carbide.ingest.ServerPaths;
import io.carbide.ingest.file.InputFile;
import io.carbide.router.Query;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.state.database.Follower;
import io.carbide.state.error.ErrorCode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletChannel;
import org.jspecify.annotations.Nullable;

/** Loads: the options come as query parameters and the files as the body, and the reply is a {@link LoadReport}. */
public final class LoadRoutes implements Consumer<RoutesConfig>, Closeable {
    /** Of a form's part: the URL-encoded path of the folders whose keys stand for it, if not all in its file name do. */
    public static final String FOLDERS_HEADER = "X-Carbide-Folders";

    /** A name of the client's choosing, by which it can ask for the load's progress. */
    private static final String TICKET = "ticket";

    /** The report is stored with the commit, and the preview is not. */
    private record Answer(
            @JsonUnwrapped LoadReport report,
            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable LoadPreview preview) {}

    private final Warehouse warehouse;
    private final Loads loads;
    private final ServerPaths serverPaths;
    private final Map<String, Query> running = new ConcurrentHashMap<>();
    private final Disconnects disconnects = new Disconnects();

    public LoadRoutes(Warehouse warehouse, ServerPaths serverPaths) {
        this.warehouse = warehouse;
        this.loads = new Loads(warehouse.store());
        this.serverPaths = serverPaths;
    }

    @Override
    public void accept(RoutesConfig routes) {
        routes.post("/api/v1/load", this::load, Audience.USERS);
        routes.get("/api/v1/load/{ticket}", this::progress, Audience.USERS);
    }

    private void load(Context context) throws IOException {
        // Before the files are received.
        warehouse.engine().state().follower().ifPresent(Follower::catchUp);
        warehouse.engine().state().requireWriter();
        Instant started = Instant.now();
        LoadOptions options = LoadOptions.parse(Maps.filterKeys(context.queryParamMap(), name -> !TICKET.equals(name)));
        if (!options.serverPaths().isEmpty()) {
            // No grant covers files, and even the listing of a folder would tell what it holds.
            warehouse
                    .governance()
                    .requireAdministrator(Audience.caller(context), SqlRequests.application(context), "server-path");
        }
        try (Upload upload = new Upload(warehouse.engine())) {
            Load load = prepare(options, upload.receive(context.req()), started);
            run(
                    warehouse.newQuery(
                            Request.of(options.describe())
                                    .withIdentity(Audience.caller(context))
                                    .withApplication(SqlRequests.application(context)),
                            load),
                    context);
            context.json(new Answer(load.report(), load.preview().orElse(null)));
        }
    }

    private Load prepare(LoadOptions options, List<InputFile> uploaded, Instant started) {
        if (options.serverPaths().isEmpty()) {
            return loads.prepare(options, uploaded, started);
        }
        if (uploaded.stream().anyMatch(file -> file.size() > 0)) {
            throw ErrorCode.INVALID_REQUEST.error("Send either files or server-path, not both");
        }
        return serverPaths
                .stockTable(options.serverPaths())
                .map(table -> loads.prepare(options, table, started))
                .orElseGet(() -> loads.prepare(options, serverPaths.list(options.serverPaths()), started));
    }

    private void run(Query query, Context context) {
        String ticket = Objects.requireNonNullElse(context.queryParam(TICKET), query.id());
        ServletChannel channel = Disconnects.channelOf(context);
        context.header("X-Carbide-Query-Id", query.id());
        running.put(ticket, query);
        disconnects.watch(channel, query::cancel);
        try {
            query.run().close();
        } finally {
            disconnects.forget(channel);
            running.remove(ticket, query);
        }
    }

    private void progress(Context context) {
        Query query = running.get(context.pathParam(TICKET));
        if (query == null || !Audience.caller(context).oversees(query.sender())) {
            throw new NotFoundResponse("no load with this ticket is running");
        }
        context.json(Map.of("progress", query.progress()));
    }

    @Override
    public void close() {
        disconnects.close();
    }
}
