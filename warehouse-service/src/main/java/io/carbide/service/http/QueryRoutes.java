package io.carbide.service.http;

import io.carbide.presto.ChosenDialect;
import io.carbide.state.error.ErrorCode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Long statements: submit one, poll it, fetch its result or cancel it. */
public final class QueryRoutes implements Consumer<RoutesConfig>, Closeable {
    private static final String PATH = "/api/v1/queries";
    /** Each holds a thread, also while it waits for its turn. */
    private static final int MAX_UNFINISHED = 100;

    private final ChosenDialect dialect;
    private final ResultSpool spool;
    private final Duration retention;
    private final Map<String, SubmittedQuery> queries = new ConcurrentHashMap<>();
    private final Semaphore places = new Semaphore(MAX_UNFINISHED);
    private final ExecutorService runners = Executors.newCachedThreadPool(Threads.named("carbide-submitted"));

    public QueryRoutes(ChosenDialect dialect, ResultSpool spool, Duration retention) {
        this.dialect = dialect;
        this.spool = spool;
        this.retention = retention;
    }

    @Override
    public void accept(RoutesConfig routes) {
        routes.post(PATH, this::submit, Audience.USERS);
        routes.get(PATH + "/{id}", context -> context.json(find(context).status()), Audience.USERS);
        routes.get(PATH + "/{id}/result", context -> find(context).sendResult(context), Audience.USERS);
        routes.delete(PATH + "/{id}", this::cancelOrDiscard, Audience.USERS);
    }

    private void submit(Context context) throws IOException {
        ResultFormat format = ResultFormat.requestedBy(context);
        SubmittedQuery query =
                new SubmittedQuery(dialect.newQuery(SqlRequests.read(context)), format, spool.newEntry());
        if (!places.tryAcquire()) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                    "%d submitted statements are unfinished already. Try again later", MAX_UNFINISHED);
        }
        String id = query.id();
        queries.put(id, query);
        context.status(HttpStatus.ACCEPTED).header("Location", PATH + "/" + id).json(query.status());
        runners.execute(() -> {
            try {
                query.run();
            } finally {
                places.release();
                CompletableFuture.delayedExecutor(retention.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(() -> discard(id));
            }
        });
    }

    private void cancelOrDiscard(Context context) {
        SubmittedQuery query = find(context);
        if (query.hasEnded()) {
            discard(query.id());
        } else {
            query.cancel();
            context.status(HttpStatus.ACCEPTED);
        }
        context.json(query.status());
    }

    private void discard(String id) {
        SubmittedQuery query = queries.remove(id);
        if (query != null) {
            query.discardResult();
        }
    }

    private SubmittedQuery find(Context context) {
        String id = context.pathParam("id");
        SubmittedQuery query = queries.get(id);
        if (query == null || !Audience.caller(context).oversees(query.sender())) {
            throw ErrorCode.QUERY_NOT_FOUND.error(
                    "There is no submitted query %s. One is kept for %d minutes after it ends, and not over a restart",
                    id, retention.toMinutes());
        }
        return query;
    }

    @Override
    public void close() {
        runners.shutdown();
        queries.values().stream().filter(query -> !query.hasEnded()).forEach(SubmittedQuery::cancel);
    }
}
