package io.carbide.presto;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.failure.Failures;
import io.carbide.engine.statement.Identity;
import io.carbide.presto.function.Flavor;
import io.carbide.router.Query;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.RetainedResults;
import io.javalin.http.GoneResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A statement as its client sees it: a run of numbered pages. The latest is kept, so that a repeated GET gets the same
 * bytes, and no more than that one is in memory.
 */
final class ClientQuery {
    private static final Logger LOG = LoggerFactory.getLogger(ClientQuery.class);

    private final Work work;
    private final Identity sender;
    private final String id;
    private final PageWriter pages;
    private final Executor workers;
    private final long created = System.nanoTime();
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<Optional<Reply>> outcome = new CompletableFuture<>();
    private volatile long lastContact = created;
    private volatile @Nullable CarbideException stopped;
    private volatile boolean over;
    private volatile String ending = "FINISHED";
    private boolean released;
    private long nextToken;
    private @Nullable Page latest;
    private Optional<RetainedResults.Handle> handle = Optional.empty();

    ClientQuery(Work work, Identity sender, Flavor flavor, String baseUrl, Executor workers) {
        Query query = work.query();
        this.work = work;
        this.sender = sender;
        this.id = query == null ? UUID.randomUUID().toString() : query.id();
        this.pages = new PageWriter(id, baseUrl, flavor, work);
        this.workers = workers;
    }

    String id() {
        return id;
    }

    Identity sender() {
        return sender;
    }

    /** Whether the last page has been made. */
    boolean isOver() {
        return over;
    }

    void touch() {
        lastContact = System.nanoTime();
    }

    Duration idleTime() {
        return Duration.ofNanos(System.nanoTime() - lastContact);
    }

    /** The first page, without starting the statement. */
    synchronized Page queuedPage() {
        nextToken = 1;
        return pages.pending(progress(), nextToken);
    }

    Page status() {
        return pages.status(progress());
    }

    Page page(long token, Duration wait) {
        touch();
        start();
        try {
            outcome.get(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.trace("Statement {} has no rows to send", id, e);
        }
        synchronized (this) {
            if (latest != null && token == nextToken - 1) {
                return latest;
            }
            if (token != nextToken || over) {
                throw new GoneResponse("Only a statement's latest page and its next can be read");
            }
            latest = nextPage(++nextToken);
            if (handle.isEmpty() && outcome.isDone() && !outcome.isCompletedExceptionally()) {
                handle = outcome.join().flatMap(reply -> reply.retain(this::eraseLatest));
            }
            return requireNonNull(latest);
        }
    }

    private synchronized void eraseLatest(CarbideException reason) {
        stopped = reason;
        latest = pages.failed(progress(), reason);
    }

    private void start() {
        Query query = work.query();
        if (!started.compareAndSet(false, true)) {
            return;
        }
        if (work.refusal() != null) {
            outcome.completeExceptionally(work.refusal());
        } else if (query == null) {
            outcome.complete(Optional.empty());
        } else {
            outcome.completeAsync(() -> Optional.of(query.run()), workers);
        }
    }

    private Page nextPage(long following) {
        if (!outcome.isDone()) {
            return pages.pending(progress(), following);
        }
        CarbideException reason = stopped;
        try {
            Reply reply = outcome.join().orElse(null);
            // A write that was too far along to be stopped has happened, and must say so.
            if (reason != null && !(work.writes() && work.isUpdate(reply))) {
                throw reason;
            }
            Page page = pages.rows(progress(), reply, following);
            if (pages.isComplete()) {
                end("FINISHED");
            }
            return page;
        } catch (RuntimeException | OutOfMemoryError e) {
            CarbideException failure = Failures.classify(e);
            end("FAILED");
            boolean asked = reason != null && failure.code() == ErrorCode.CANCELLED;
            return pages.failed(
                    progress(), asked ? requireNonNull(reason) : work.relocate().apply(failure));
        }
    }

    private void end(String state) {
        ending = state;
        over = true;
        release();
    }

    private synchronized void release() {
        if (!released && outcome.isDone() && !outcome.isCompletedExceptionally()) {
            released = true;
            outcome.join().ifPresent(Reply::close);
        }
    }

    void stopIfOutOfTime() {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - created);
        work.timeLimit()
                .filter(limit -> elapsed.compareTo(limit) > 0)
                .ifPresent(limit ->
                        stop(ErrorCode.TIMED_OUT.error("The statement ran past its limit of %d ms", limit.toMillis())));
    }

    /** Ends the work and frees its result. The client's next page, if it asks for one, gives the reason. */
    void stop(CarbideException reason) {
        if (over || stopped != null) {
            return;
        }
        stopped = reason;
        if (started.compareAndSet(false, true)) {
            outcome.completeExceptionally(reason);
        }
        workers.execute(() -> {
            outcome.thenRun(this::release);
            Optional.ofNullable(work.query()).ifPresent(Query::cancel);
        });
    }

    private Progress progress() {
        long elapsed = Duration.ofNanos(System.nanoTime() - created).toMillis();
        Query query = work.query();
        if (over || outcome.isDone() || query == null) {
            return new Progress(
                    over ? ending : started.get() ? "RUNNING" : "QUEUED", outcome.isDone() ? 1 : 0, elapsed);
        }
        return new Progress(query.state() == Query.State.QUEUED ? "QUEUED" : "RUNNING", query.progress(), elapsed);
    }

    record Progress(String state, double share, long elapsedMillis) {}
}
