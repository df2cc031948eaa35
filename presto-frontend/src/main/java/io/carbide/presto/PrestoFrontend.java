package io.carbide.presto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.statement.Identity;
import io.carbide.presto.dialect.MetadataTable;
import io.carbide.presto.function.Flavor;
import io.carbide.router.Warehouse;
import io.carbide.state.error.ErrorCode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import io.javalin.security.RouteRole;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/**
 * Serves Presto and Trino clients. The warehouse needs the dialect's functions and rules, and the server takes this as a
 * group of routes.
 * <p>The server should accept headers of {@link #MAX_HEADER_BYTES}, since prepared statements travel in them.
 */
public final class PrestoFrontend implements Consumer<RoutesConfig>, Closeable {
    public static final int MAX_HEADER_BYTES = 2 << 20;

    private static final int MAX_STATEMENT_BYTES = 1_000_000;
    private static final String PAGE = "/v1/statement/{id}/{token}";
    /** The first reply is the only way to learn how to cancel, so it must not be long in coming. */
    private static final Duration FIRST_WAIT = Duration.ofMillis(100);

    private static final Duration POLL_WAIT = Duration.ofSeconds(1);

    private final ClientQueries queries;
    private final Planner planner;
    private final RouteRole[] audience;

    /** @param audience what each route is marked with, for the server's sign-in */
    public PrestoFrontend(Warehouse warehouse, RouteRole... audience) {
        this(warehouse, new ClientQueries(Duration.ofMinutes(5), 5000), audience);
    }

    PrestoFrontend(Warehouse warehouse, ClientQueries queries, RouteRole... audience) {
        this.audience = audience.clone();
        this.queries = queries;
        this.planner = new Planner(warehouse, queries);
    }

    @Override
    public void accept(RoutesConfig routes) {
        routes.post("/v1/statement", this::submit, audience);
        routes.head("/v1/statement", context -> context.status(HttpStatus.OK), audience);
        routes.get(PAGE, this::poll, audience);
        routes.head(PAGE, context -> find(context).touch(), audience);
        routes.delete(PAGE, this::cancel, audience);
        routes.get("/v1/query/{id}", context -> send(context, find(context).status()), audience);
        routes.delete("/v1/query/{id}", this::cancel, audience);
        routes.get("/v1/info", PrestoFrontend::info, audience);
    }

    private void submit(Context context) throws IOException {
        Client client = Client.of(context.req());
        Identity sender = client.signedIn();
        Work work;
        try {
            String sql = statementOf(context);
            queries.checkRoom();
            sender = planner.senderOf(sql, client);
            work = planner.plan(sql, client, sender);
        } catch (RuntimeException e) {
            work = Work.failed(Failures.classify(e));
        }
        ClientQuery query = new ClientQuery(work, sender, client.flavor(), client.baseUrl(), queries.workers());
        // A POST can arrive twice, and the client follows only one reply: so a write waits for the first GET.
        boolean atOnce = work.refusal() != null || (client.takesRowsInFirstReply() && !work.writes());
        Page first = atOnce ? query.page(0, FIRST_WAIT) : query.queuedPage();
        if (!query.isOver()) {
            queries.add(query);
        }
        send(context, first);
    }

    private static String statementOf(Context context) throws IOException {
        byte[] body = context.req().getInputStream().readNBytes(MAX_STATEMENT_BYTES + 1);
        if (body.length > MAX_STATEMENT_BYTES) {
            throw ErrorCode.INVALID_REQUEST.error("A statement may have at most %d bytes", MAX_STATEMENT_BYTES);
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
        } catch (CharacterCodingException e) {
            throw ErrorCode.INVALID_REQUEST.error("The statement is not in UTF-8");
        }
    }

    private void poll(Context context) throws IOException {
        Long token = Longs.tryParse(context.pathParam("token"));
        ClientQuery query = find(context);
        send(context, query.page(token == null ? -1 : token, POLL_WAIT));
        queries.retireIfOver(query);
    }

    private void cancel(Context context) {
        queries.find(context.pathParam("id"), Client.of(context.req()).signedIn())
                .ifPresent(queries::cancel);
        context.status(HttpStatus.NO_CONTENT);
    }

    /** By who signed in, and not by the user whom the client names: some name one only with the statement. */
    private ClientQuery find(Context context) {
        return queries.find(context.pathParam("id"), Client.of(context.req()).signedIn())
                .orElseThrow(() -> new NotFoundResponse("There is no such statement"));
    }

    private static void send(Context context, Page page) throws IOException {
        page.headers().forEach(context::header);
        context.contentType(ContentType.APPLICATION_JSON);
        context.res().setContentLength(page.json().length);
        context.res().getOutputStream().write(page.json());
    }

    /** This request has no X- headers, so only the agent's name tells which engine's version is wanted. */
    private static void info(Context context) {
        Flavor flavor = StringUtils.containsIgnoreCase(context.userAgent(), "presto") ? Flavor.PRESTO : Flavor.TRINO;
        context.json(Map.of(
                "nodeVersion",
                Map.of("version", flavor.version()),
                "environment",
                MetadataTable.CATALOG,
                "coordinator",
                true,
                "starting",
                false));
    }

    @Override
    public void close() {
        queries.close();
    }
}
