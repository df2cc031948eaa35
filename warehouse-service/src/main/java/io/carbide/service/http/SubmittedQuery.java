package io.carbide.service.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.statement.Identity;
import io.carbide.router.Query;
import io.carbide.router.format.JsonValues;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.RetainedResults;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A statement that runs while its client is away. The result goes to disk, so that the statement frees its slot in
 * Spark as soon as it ends, however late the client returns.
 */
final class SubmittedQuery {
    private final Query query;
    private final ResultFormat format;
    private final ResultSpool.Entry result;
    /** What the status tells once the result is whole on disk, or the failure. */
    private final CompletableFuture<ObjectNode> outcome = new CompletableFuture<>();

    private volatile Optional<RetainedResults.Handle> handle = Optional.empty();

    SubmittedQuery(Query query, ResultFormat format, ResultSpool.Entry result) {
        this.query = query;
        this.format = format;
        this.result = result;
    }

    String id() {
        return query.id();
    }

    Identity sender() {
        return query.sender();
    }

    void run() {
        try {
            outcome.complete(spool());
        } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            ErrorReplies.logIfUnexpected(failure);
            result.delete();
            outcome.completeExceptionally(failure);
            ErrorCode code = Failures.classify(failure).code();
            query.retainFailure(purge ->
                            erase(code.error("The message was erased by a PURGE of a table that the statement read")))
                    .ifPresent(kept -> handle = Optional.of(kept));
        }
    }

    private ObjectNode spool() throws IOException {
        try (Reply reply = query.run();
                OutputStream out = result.write();
                TokenBuffer members = new TokenBuffer(JsonValues.JSON, false)) {
            handle = reply.retain(this::erase);
            format.write(reply, out);
            members.writeStartObject();
            JsonResult.writeOutcome(reply, members);
            members.writeEndObject();
            return JsonValues.JSON.readTree(members.asParser());
        }
    }

    private void erase(CarbideException reason) {
        outcome.obtrudeException(reason);
        result.erase();
    }

    boolean hasEnded() {
        return outcome.isDone();
    }

    ObjectNode status() {
        ObjectNode status = JsonValues.JSON.createObjectNode().put("id", id());
        Query.State state = query.state();
        if (!hasEnded()) {
            // The engine is done a moment before the result is on disk.
            return status.put(
                            "state",
                            state == Query.State.QUEUED || state == Query.State.CANCELLING ? state.name() : "RUNNING")
                    .put("progress", query.progress());
        }
        try {
            return status.put("state", "FINISHED").put("progress", 1.0).setAll(outcome.join());
        } catch (CompletionException failure) {
            status.put("state", state == Query.State.CANCELLING ? state.name() : "FAILED")
                    .put("progress", query.progress());
            return status.set("error", ErrorReplies.describe(Failures.classify(failure)));
        }
    }

    /** Answers as {@code /api/v1/sql} would have: with the result, or with the failure and its status. */
    void sendResult(Context context) throws IOException {
        if (!hasEnded()) {
            throw ErrorCode.QUERY_NOT_FINISHED.error("Query %s has not finished. Poll /api/v1/queries/%<s", id());
        }
        // Taken first, so that a result that is erased meanwhile cannot pass for a whole one.
        long size = result.size();
        throwIfFailed();
        try {
            context.result(result.read());
        } catch (NoSuchFileException erased) {
            throwIfFailed();
            throw erased;
        }
        context.contentType(format.contentType());
        context.res().setContentLengthLong(size);
    }

    private void throwIfFailed() {
        if (outcome.isCompletedExceptionally()) {
            throw outcome.handle((none, failure) -> Failures.classify(failure)).join();
        }
    }

    void cancel() {
        query.cancel();
    }

    void discardResult() {
        handle.ifPresent(RetainedResults.Handle::forget);
        result.delete();
    }
}
