package io.carbide.router;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.CarbideException;
import io.carbide.engine.ErrorCode;
import io.carbide.engine.Failures;
import io.carbide.engine.sql.Command;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.SparkContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement on its way through the pipeline. Any thread may watch or cancel it. */
public final class Query {
    private static final Logger LOG = LoggerFactory.getLogger(Query.class);

    public enum State {
        QUEUED,
        RUNNING,
        FINISHED,
        FAILED
    }

    private final String id = new UUID(
                    ThreadLocalRandom.current().nextLong(),
                    ThreadLocalRandom.current().nextLong())
            .toString();
    private final Pipeline pipeline;
    private final Request request;
    private final Optional<Command> command;
    private final SparkJobs jobs;
    private final AtomicReference<State> state = new AtomicReference<>(State.QUEUED);

    Query(Pipeline pipeline, SparkContext spark, Request request, Optional<Command> command) {
        this.pipeline = pipeline;
        this.request = request;
        this.command = command;
        this.jobs = new SparkJobs(spark, id);
    }

    public String id() {
        return id;
    }

    public State state() {
        return requireNonNull(state.get());
    }

    /** The share of the Spark tasks known so far that are done, from 0 to 1. */
    public double progress() {
        return state() == State.FINISHED ? 1 : jobs.progress();
    }

    /** Makes {@link #run} fail soon, unless it is about to finish. A write is then whole or absent, as always. */
    public void cancel() {
        jobs.cancel();
    }

    /** Runs the statement on this thread. */
    public Reply run() {
        if (!state.compareAndSet(State.QUEUED, State.RUNNING)) {
            throw new IllegalStateException("A query runs once");
        }
        long start = System.nanoTime();
        try {
            Reply reply = pipeline.inSession(request, context -> {
                Answer answer = pipeline.answer(request, command, jobs, context);
                Stats stats = Stats.of(answer.route(), (System.nanoTime() - start) / 1000 / 1000.0, answer.scans());
                return new Reply(id, answer.result(), stats, context.warnings(), context.zone());
            });
            state.set(State.FINISHED);
            return reply;
        } catch (Exception | StackOverflowError | AssertionError e) {
            // Spark throws checked exceptions that it does not declare.
            state.set(State.FAILED);
            CarbideException failure = jobs.isCancelled() ? SparkJobs.cancelled() : Failures.classify(e);
            if (failure.code() == ErrorCode.INTERNAL_ERROR) {
                LOG.error("Statement {} failed", id, e);
            }
            throw failure;
        }
    }
}
