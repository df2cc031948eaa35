package io.carbide.service.http;

import io.carbide.presto.ChosenDialect;
import io.carbide.router.Request;
import io.carbide.state.error.ErrorCode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Long statements: submit one, poll it, fetch its result or cancel it. */
public final class QueryRoutes implements Consumer<RoutesConfig>, Closeable {
    private static final String PATH = "/api/v1/queries";
    private static final Pattern TICKET = Pattern.compile("[\\w-]{1,100}");
    /** Each holds a thread, also while it waits for its turn. */
    private static final int MAX_UNFINISHED = 100;

    /** A name that a user has chosen for a statement, by which it is found even if the reply with its id is lost. */
    private record Ticket(String user, String name) {}

    private record Submission(Request request, SubmittedQuery query) {}

    private final ChosenDialect dialect;
    private final ResultSpool spool;
    private final Duration retention;
    private final Map<String, SubmittedQuery> queries = new ConcurrentHashMap<>();
    private final Map<Ticket, Submission> tickets = new ConcurrentHashMap<>();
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
        Request request = SqlRequests.read(context);
        String name = context.queryParam("ticket");
        SubmittedQuery query =
                name == null ? start(request, format) : startOnce(ticketOf(context, name), request, format);
        context.status(HttpStatus.ACCEPTED)
                .header("Location", PATH + "/" + query.id())
                .json(query.status());
    }

    private static Ticket ticketOf(Context context, String name) {
        return new Ticket(Audience.caller(context).user(), name);
    }

    /** A browser sends a request again by itself when a kept connection closes without a reply. */
    private SubmittedQuery startOnce(Ticket ticket, Request request, ResultFormat format) {
        if (!TICKET.matcher(ticket.name()).matches()) {
            throw ErrorCode.INVALID_REQUEST.error("A ticket has 1 to 100 letters, digits, '-' and '_'");
        }
        Submission first = tickets.computeIfAbsent(ticket, unused -> new Submission(request, start(request, format)));
        if (!first.request().sql().equals(request.sql())
                || !Arrays.deepEquals(
                        first.request().parameters().toArray(),
                        request.parameters().toArray())) {
            throw ErrorCode.ALREADY_EXISTS.error("The ticket %s belongs to another statement", ticket.name());
        }
        return first.query();
    }

    private SubmittedQuery start(Request request, ResultFormat format) {
        SubmittedQuery query = new SubmittedQuery(dialect.newQuery(request), format, spool.newEntry());
        if (!places.tryAcquire()) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                    "%d submitted statements are unfinished already. Try again later", MAX_UNFINISHED);
        }
        String id = query.id();
        queries.put(id, query);
        runners.execute(() -> {
            try {
                query.run();
            } finally {
                places.release();
                CompletableFuture.delayedExecutor(retention.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(() -> discard(id));
            }
        });
        return query;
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
            tickets.values().removeIf(submission -> submission.query().id().equals(id));
            query.discardResult();
        }
    }

    private SubmittedQuery find(Context context) {
        String id = context.pathParam("id");
        Submission ticketed = tickets.get(ticketOf(context, id));
        SubmittedQuery query = ticketed == null ? queries.get(id) : ticketed.query();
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
