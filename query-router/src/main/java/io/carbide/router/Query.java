package io.carbide.router;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.failure.MemoryFailures;
import io.carbide.engine.spi.Command;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.allow.StatementLimits;
import io.carbide.governance.guard.StatementGuard;
import io.carbide.governance.lineage.OpenRun;
import io.carbide.governance.lineage.StatementLineage;
import io.carbide.router.admission.AdmissionPermit;
import io.carbide.router.event.Outcome;
import io.carbide.router.event.QueryObserver;
import io.carbide.router.result.Answer;
import io.carbide.router.result.Presentation;
import io.carbide.router.result.Reply;
import io.carbide.router.result.RetainedRows;
import io.carbide.router.result.Stats;
import io.carbide.router.session.OpenStatement;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.RetainedResults;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One statement on its way through the pipeline. Any thread may watch or cancel it. */
public final class Query {
    private static final Logger LOG = LoggerFactory.getLogger(Query.class);

    /** A lookup or a cached result goes straight from the first to an end. */
    public enum State {
        QUEUED,
        RUNNING,
        /** It has been stopped, and may have been told so, but something of it still holds a core. */
        CANCELLING,
        FINISHED,
        FAILED
    }

    /** Keeps the list of running statements. */
    interface Tracker {
        Tracker NONE = new Tracker() {};

        default void started(Query query, Instant at) {}

        default void ended(Query query) {}
    }

    private final String id;
    private final Pipeline pipeline;
    private final Submission submission;
    private final Presentation presentation;
    private final AdmissionPermit permit;
    private final Tracker tracker;
    private final QueryObserver observer;
    private final AtomicBoolean hasStarted = new AtomicBoolean();
    private volatile @Nullable State end;
    private Optional<RetainedResults.Handle> tablesOfFailure = Optional.empty();
    private List<ScanSource> scans = List.of();

    Query(
            String id,
            Pipeline pipeline,
            Submission submission,
            Presentation presentation,
            Tracker tracker,
            QueryObserver observer) {
        this.id = id;
        this.pipeline = pipeline;
        this.submission = submission;
        this.presentation = presentation;
        this.permit = submission.permit();
        this.tracker = tracker;
        this.observer = observer;
    }

    /** Not {@link UUID#randomUUID}, whose generator all threads share. */
    static String newId() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    public String id() {
        return id;
    }

    /** Who sent it. Only one who {@linkplain Identity#oversees oversees} the sender may be told of it, or cancel it. */
    public Identity sender() {
        return request().identity();
    }

    Request request() {
        return submission.request();
    }

    public State state() {
        if (end != State.FINISHED && permit.isCancelling()) {
            return State.CANCELLING;
        }
        return Objects.requireNonNullElse(
                end, permit.isAdmitted() && !permit.isWaiting() ? State.RUNNING : State.QUEUED);
    }

    public boolean isWaiting() {
        return permit.isWaiting();
    }

    /** From 0 to 1: the command's own estimate, or the share of the Spark tasks known so far that are done. */
    public double progress() {
        OptionalDouble own = submission.command().map(Command::progress).orElse(OptionalDouble.empty());
        return state() == State.FINISHED ? 1 : own.orElseGet(permit::progress);
    }

    /** Makes {@link #run} fail soon, unless it is about to finish. A write is then whole or absent, as always. */
    public void cancel() {
        permit.stop(ErrorCode.CANCELLED.error("The statement was cancelled"));
    }

    /** Runs the statement on this thread, which first waits in the queue if Spark is busy. */
    public Reply run() {
        if (hasStarted.getAndSet(true)) {
            throw new IllegalStateException("A query runs once");
        }
        Instant startedAt = Instant.now();
        State reached = State.FAILED;
        OpenRun run = pipeline.governance().lineage().start(id, request().application());
        tracker.started(this, startedAt);
        try {
            Reply reply = permit.run(control -> pipeline.inSession(request(), control, statement -> {
                run.follow(statement.guard().notes());
                return tryAnswer(statement).map(answer -> replyOf(answer, startedAt, statement, run));
            }));
            reached = State.FINISHED;
            return reply;
        } catch (Exception | VirtualMachineError | LinkageError | AssertionError e) {
            // Spark throws checked exceptions that it does not declare.
            CarbideException failure = presentation.failure(StatementLimits.explain(permit.explain(e)));
            pipeline.governance()
                    .audit()
                    .noteFailure(request().identity(), request().application(), id, failure);
            pipeline.governance()
                    .lineage()
                    .fail(run, failure.code(), !submission.engines().isEmpty());
            if (failure.code() == ErrorCode.INTERNAL_ERROR || failure.code() == ErrorCode.OUT_OF_MEMORY) {
                LOG.error("Statement {} failed", id, e);
            }
            if (MemoryFailures.spoilsJvm(e)) {
                pipeline.health().fail("A lack of memory has left the JVM unable to load its classes");
            }
            record(startedAt, Stats.of("", milliseconds(permit.elapsed()), 0, scans), 0, Optional.of(failure));
            throw failure;
        } finally {
            end = reached;
            tracker.ended(this);
        }
    }

    /** Declares that the error of {@link #run} is kept. It may quote a value; see {@link RetainedResults#add}. */
    public Optional<RetainedResults.Handle> retainFailure(Consumer<CarbideException> erase) {
        return tablesOfFailure.map(tables -> tables.retain(erase));
    }

    private Optional<Answer> tryAnswer(OpenStatement statement) {
        Optional<Answer> answer = Optional.empty();
        try {
            answer = pipeline.tryAnswer(submission, statement);
            return answer;
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            tablesOfFailure = Optional.of(statement.pins().retain(purge -> {}));
            throw e;
        } finally {
            scans = answer.map(Answer::scans).orElseGet(() -> scansBegunIn(statement.context()));
            observer.attempted(new QueryObserver.Attempt(request().shown(), submission.engines(), scans, statement));
        }
    }

    /** A plan that Spark has not finished is left out, since asking for its scans would plan it again. */
    private static List<ScanSource> scansBegunIn(StatementContext context) {
        if (!context.hasRun()) {
            return List.of();
        }
        return context.executionsOfAttempt().stream()
                .filter(Plans::isPlanned)
                .flatMap(execution -> TableScan.sourcesIn(execution).stream())
                .toList();
    }

    private Reply replyOf(Answer answer, Instant startedAt, OpenStatement statement, OpenRun run) {
        StatementContext context = statement.context();
        StatementGuard guard = statement.guard();
        pipeline.governance()
                .lineage()
                .record(
                        run,
                        new StatementLineage.Run(
                                id,
                                System.currentTimeMillis(),
                                request().user(),
                                request().application()),
                        answer.route(),
                        guard.notes());
        guard.notes().exportedTo().ifPresent(folder -> pipeline.governance()
                .audit()
                .exported(request().identity(), request().application(), id, folder));
        Stats stats = Stats.of(
                        answer.route(),
                        milliseconds(permit.elapsed()),
                        context.scanned().count(),
                        answer.scans())
                .seenBy(guard.viewer(), answer.scans());
        return new Reply(
                id,
                new RetainedRows(answer.result(), statement.pins()),
                stats,
                context.warnings(),
                context.zone(),
                presentation,
                (rows, failure) -> record(startedAt, stats, rows, failure));
    }

    private void record(Instant startedAt, Stats stats, long rows, Optional<CarbideException> failure) {
        Request request = submission.request();
        observer.ended(new Outcome(
                id,
                new Outcome.Source(request.identity(), request.application(), request.shown(), request.parameters()),
                startedAt,
                milliseconds(permit.queued()),
                stats.elapsedMs(),
                List.copyOf(submission.engines()),
                rows,
                stats.partitionsRead(),
                stats.partitionsTotal(),
                failure));
    }

    private static double milliseconds(Duration time) {
        return time.toNanos() / 1000 / 1000.0;
    }
}
