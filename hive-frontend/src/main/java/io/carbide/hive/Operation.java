package io.carbide.hive;

import com.google.common.collect.Lists;
import io.carbide.engine.failure.Failures;
import io.carbide.router.Query;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.apache.hive.service.rpc.thrift.TFetchOrientation;
import org.apache.hive.service.rpc.thrift.TGetOperationStatusResp;
import org.apache.hive.service.rpc.thrift.TJobExecutionStatus;
import org.apache.hive.service.rpc.thrift.TOperationState;
import org.apache.hive.service.rpc.thrift.TProgressUpdateResp;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.jspecify.annotations.Nullable;

/** A statement or a listing, from its start until the client closes it. */
final class Operation implements AutoCloseable {
    /** The client's other calls, such as a cancel, wait while it asks for the status. */
    private static final Duration STATUS_WAIT = Duration.ofMillis(250);

    /** Beeline prints exactly nine columns. */
    private static final List<String> PROGRESS_HEADER = List.of("STATEMENT", "", "STATUS", "", "DONE", "", "", "", "");

    /**
     * What is known of a statement before it has been parsed.
     *
     * @param hasRows a guess, which drivers want at once
     * @param isAssignment a SET with a value, for which Hive gives no rows
     * @param hasTimeLimit whether the client gave one
     */
    record Expected(boolean hasRows, boolean isAssignment, boolean hasTimeLimit) {}

    private final long startedAt = System.currentTimeMillis();
    private final Optional<Query> query;
    private final Expected expected;
    private final CompletableFuture<Rows> outcome = new CompletableFuture<>();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private volatile @Nullable Reply reply;
    private int linesTaken;
    private int tenthsLogged;

    private Operation(Optional<Query> query, Expected expected, List<String> warnings) {
        this.query = query;
        this.expected = expected;
        warnings.forEach(this::warn);
    }

    static Operation finished(Rows rows, List<String> warnings) {
        Operation operation =
                new Operation(Optional.empty(), new Expected(!rows.columns().isEmpty(), false, false), warnings);
        operation.outcome.complete(rows);
        return operation;
    }

    static Operation start(
            Query query, Optional<Listing> listing, Expected expected, List<String> warnings, Executor workers) {
        Operation operation = new Operation(Optional.of(query), expected, warnings);
        operation.log.add("INFO  : Statement " + query.id());
        operation.outcome.completeAsync(
                () -> listing.map(shaped -> operation.rowsOf(query, shaped))
                        .orElseGet(() -> operation.rowsOf(query.run())),
                workers);
        return operation;
    }

    private Rows rowsOf(Query running, Listing listing) {
        try (Reply answer = running.run()) {
            logEnd(answer);
            return listing.shape().apply(Lists.newArrayList(answer.rows()));
        } catch (CarbideException failure) {
            throw listing.wording().apply(failure);
        }
    }

    private Rows rowsOf(Reply answer) {
        reply = answer;
        logEnd(answer);
        if (!expected.isAssignment()
                && answer.rowsWritten().isEmpty()
                && !answer.columns().isEmpty()) {
            return new Rows(answer.columns(), answer.rows());
        }
        answer.close();
        return Rows.none();
    }

    private void logEnd(Reply answer) {
        answer.warnings().forEach(this::warn);
        OptionalLong written = answer.rowsWritten();
        log.add(String.format(
                Locale.ROOT,
                "INFO  : Finished on %s in %,.0f ms%s",
                answer.stats().route(),
                answer.stats().elapsedMs(),
                written.isPresent() ? "; rows written: " + written.getAsLong() : ""));
    }

    private void warn(String warning) {
        log.add("WARN  : " + warning);
    }

    boolean likelyHasRows() {
        return expected.hasRows();
    }

    String queryId() {
        return query.map(Query::id).orElse("");
    }

    /** Waits for the end. */
    Rows rows() {
        try {
            return outcome.join();
        } catch (CompletionException e) {
            throw Failures.classify(e);
        }
    }

    TGetOperationStatusResp status(boolean withProgress) {
        outcome.handle((rows, failure) -> true)
                .completeOnTimeout(false, STATUS_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        TGetOperationStatusResp status = new TGetOperationStatusResp(Statuses.success());
        status.setOperationStarted(startedAt);
        status.setHasResultSet(expected.hasRows());
        if (outcome.isDone()) {
            describeEnd(status);
        } else {
            boolean isQueued = query.orElseThrow().state() == Query.State.QUEUED;
            status.setOperationState(isQueued ? TOperationState.PENDING_STATE : TOperationState.RUNNING_STATE);
        }
        if (withProgress) {
            status.setProgressUpdateResponse(progress(status.getOperationState()));
        }
        return status;
    }

    private void describeEnd(TGetOperationStatusResp status) {
        try {
            status.setHasResultSet(!rows().columns().isEmpty());
            status.setOperationState(TOperationState.FINISHED_STATE);
        } catch (CarbideException failure) {
            TStatus error = Statuses.of(failure);
            status.setErrorMessage(error.getErrorMessage());
            status.setSqlState(error.getSqlState());
            status.setOperationState(stateAfter(failure));
        }
    }

    private TOperationState stateAfter(CarbideException failure) {
        if (failure.code() == ErrorCode.CANCELLED) {
            return TOperationState.CANCELED_STATE;
        }
        // For this state the driver reports its own limit, in place of the message.
        if (failure.code() == ErrorCode.TIMED_OUT && expected.hasTimeLimit()) {
            return TOperationState.TIMEDOUT_STATE;
        }
        return TOperationState.ERROR_STATE;
    }

    private TProgressUpdateResp progress(TOperationState state) {
        double share = query.map(Query::progress).orElse(1.0);
        boolean isGoing = state == TOperationState.PENDING_STATE || state == TOperationState.RUNNING_STATE;
        String word = StringUtils.removeEnd(state.name(), "_STATE");
        // Beeline draws no bar for a statement that ends before it has seen any of it.
        TJobExecutionStatus ended = tenthsLogged > 0 ? TJobExecutionStatus.COMPLETE : TJobExecutionStatus.NOT_AVAILABLE;
        TJobExecutionStatus phase = isGoing ? TJobExecutionStatus.IN_PROGRESS : ended;
        List<String> row =
                List.of(StringUtils.left(queryId(), 8), "", word, "", (int) (share * 100) + "%", "", "", "", "");
        return new TProgressUpdateResp(PROGRESS_HEADER, List.of(row), share, phase, "TASKS", startedAt);
    }

    /** The lines that have come since the last call, or all of them. */
    Rows log(TFetchOrientation from) {
        int tenths = (int) (query.map(Query::progress).orElse(1.0) * 10);
        if (!outcome.isDone() && tenths > tenthsLogged) {
            tenthsLogged = tenths;
            log.add("INFO  : " + tenths * 10 + "% of the tasks known so far are done");
        }
        List<String> lines = List.copyOf(log);
        int first = from == TFetchOrientation.FETCH_FIRST ? 0 : linesTaken;
        linesTaken = lines.size();
        return Rows.ofText("operation_log", lines.subList(first, lines.size()));
    }

    void cancel() {
        if (!outcome.isDone()) {
            query.ifPresent(Query::cancel);
        }
    }

    @Override
    public void close() {
        cancel();
        outcome.thenRun(() -> Optional.ofNullable(reply).ifPresent(Reply::close));
    }
}
