package io.carbide.service.http;

import io.carbide.presto.ChosenDialect;
import io.carbide.router.Query;
import io.carbide.router.Warehouse;
import io.carbide.router.result.Reply;
import io.carbide.state.error.ErrorCode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import jakarta.servlet.http.HttpServletResponse;
import java.io.Closeable;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.eclipse.jetty.ee10.servlet.ServletChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Health, sessions, and statements that are answered on the connection and the thread that brought them. */
public final class SqlRoutes implements Consumer<RoutesConfig>, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(SqlRoutes.class);

    /** At nine bytes for a character, this many still fit into a reply's headers. */
    private static final int WARNING_CHARS = 700;

    private final Warehouse warehouse;
    private final ChosenDialect dialect;
    private final Disconnects disconnects = new Disconnects();

    public SqlRoutes(Warehouse warehouse, ChosenDialect dialect) {
        this.dialect = dialect;
        this.warehouse = warehouse;
    }

    @Override
    public void accept(RoutesConfig routes) {
        routes.post("/api/v1/sql", this::execute, Audience.USERS);
        routes.get("/health", this::health, Audience.ANYONE);
        routes.post(
                "/api/v1/sessions",
                context -> context.status(HttpStatus.CREATED)
                        .json(Map.of("id", warehouse.openSession(Audience.caller(context)))),
                Audience.USERS);
        routes.delete(
                "/api/v1/sessions/{id}",
                context -> {
                    warehouse.closeSession(context.pathParam("id"), Audience.caller(context));
                    context.status(HttpStatus.NO_CONTENT);
                },
                Audience.USERS);
    }

    private void health(Context context) {
        warehouse.trouble().ifPresent(reason -> {
            throw ErrorCode.UNAVAILABLE.error("%s", reason);
        });
        Map<String, String> problems = new TreeMap<>();
        warehouse.engine().health().problems().forEach(problem -> problems.put(problem.name(), problem.description()));
        Map<String, Object> reply = new LinkedHashMap<>(Map.of("status", problems.isEmpty() ? "ok" : "degraded"));
        if (!problems.isEmpty()) {
            reply.put("problems", problems);
        }
        if (warehouse.engine().state().isReadOnly()) {
            reply.put("readOnly", true);
        }
        context.json(reply);
    }

    private void execute(Context context) throws IOException {
        ResultFormat format = ResultFormat.requestedBy(context);
        Query query = dialect.newQuery(SqlRequests.read(context));
        HttpServletResponse response = context.res();
        response.setHeader("X-Carbide-Query-Id", query.id());
        ServletChannel channel = Disconnects.channelOf(context);
        disconnects.watch(channel, query::cancel);
        try (Reply reply = query.run()) {
            response.setContentType(format.contentType());
            if (!reply.warnings().isEmpty() && !(format instanceof JsonResult)) {
                String warnings = StringUtils.abbreviate(String.join("\n", reply.warnings()), WARNING_CHARS);
                response.setHeader("X-Carbide-Warnings", URLEncoder.encode(warnings, StandardCharsets.UTF_8));
            }
            format.write(reply, response.getOutputStream());
        } catch (IOException clientGone) {
            query.cancel();
            channel.abort(clientGone);
        } catch (RuntimeException | OutOfMemoryError failure) {
            if (!response.isCommitted()) {
                response.resetBuffer();
                throw failure;
            }
            breakOff(channel, failure);
        } finally {
            disconnects.forget(channel);
        }
    }

    /** The status 200 has left. Without the last chunk, no HTTP client takes the rows so far for the whole result. */
    private static void breakOff(ServletChannel channel, Throwable failure) {
        LOG.warn("A result broke off", failure);
        try {
            channel.getHttpOutput().flush();
        } catch (IOException clientGone) {
            failure.addSuppressed(clientGone);
        }
        channel.abort(failure);
    }

    @Override
    public void close() {
        disconnects.close();
    }
}
