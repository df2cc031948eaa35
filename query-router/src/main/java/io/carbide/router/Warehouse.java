package io.carbide.router;

import io.carbide.engine.Engine;
import io.carbide.engine.failure.Failures;
import io.carbide.engine.spi.Command;
import io.carbide.engine.statement.Identity;
import io.carbide.governance.Governance;
import io.carbide.governance.allow.StatementLimits;
import io.carbide.router.admission.Admission;
import io.carbide.router.admission.AdmissionPermit;
import io.carbide.router.cache.ResultCache;
import io.carbide.router.copy.OpenCopies;
import io.carbide.router.event.QueryListener;
import io.carbide.router.event.QueryObserver;
import io.carbide.router.fallback.Blacklist;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.result.Presentation;
import io.carbide.router.result.Reply;
import io.carbide.router.session.SessionState;
import io.carbide.router.session.Sessions;
import io.carbide.router.session.SparkSessions;
import io.carbide.state.error.CarbideException;
import io.carbide.store.TableStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Carbide without its protocols. Every client's statements come through here, so no path skips a check. */
public final class Warehouse implements AutoCloseable {
    private final Engine engine;
    private final TableStore store;
    private final Governance governance;
    private final Sessions sessions;
    private final Pipeline pipeline;
    private final Admission admission;
    private final QueryListener listener;
    private final RunningQueries running;
    private final Fallback fallback;
    private final ResultCache resultCache;
    private final UpkeepScheduler upkeep;
    private final ViewColumns viewColumns;
    private final OpenCopies copies;

    /** Takes over the engine, governance and the listener, and closes them at its own end. */
    public Warehouse(
            Engine engine, TableStore store, Governance governance, RouterConfig config, Extensions extensions) {
        this.engine = engine;
        this.store = store;
        this.governance = governance;
        this.listener = extensions.listener();
        Blacklist blacklist = new Blacklist(engine.state(), config.fallback(), InstantSource.system());
        this.fallback =
                new Fallback(config.fallback(), blacklist, engine.folder().temporary());
        this.admission = new Admission(engine.spark(), config.admission());
        engine.health().watch(admission::lostCores);
        this.running = new RunningQueries(config.history());
        this.resultCache = new ResultCache(store, config.resultCacheBytes());
        this.sessions = new Sessions(
                new SparkSessions(engine, extensions.rules(), extensions.sessionDefaults()), governance.settings());
        this.copies = new OpenCopies(engine.folder());
        this.pipeline = new Pipeline(
                store,
                governance,
                sessions,
                extensions.plus(blacklist, blacklist.systemTables()).plus(running, running.systemTables()),
                new ReportLane(resultCache, fallback),
                new HiveRoute(fallback, store, governance.allowList()),
                copies);
        this.viewColumns = new ViewColumns(pipeline);
        this.upkeep = new UpkeepScheduler(this::newUpkeep, extensions.upkeep(), InstantSource.system());
        upkeep.start(engine);
    }

    public Reply execute(Request request) {
        return newQuery(request).run();
    }

    /** Runs a statement that has no SQL of its own, such as a load. The request's text only describes it. */
    public Reply execute(Request request, Command command) {
        return newQuery(request, command).run();
    }

    public Query newQuery(Request request) {
        return newQuery(request, Presentation.AS_IT_IS);
    }

    public Query newQuery(Request request, Presentation presentation) {
        return newQuery(request, Optional.empty(), presentation);
    }

    public Query newQuery(Request request, Command command) {
        return newQuery(request, Optional.of(command), Presentation.AS_IT_IS);
    }

    private Query newQuery(Request request, Optional<Command> command, Presentation presentation) {
        String id = Query.newId();
        QueryObserver observer = listener.observe(id);
        AdmissionPermit permit = admission.newPermit(id, observer, () -> timeoutOf(request));
        return new Query(id, pipeline, new Submission(request, command, permit), presentation, running, observer);
    }

    private Duration timeoutOf(Request request) {
        return sessions.timeoutOf(sessionOf(request).map(SessionState::settings).orElse(Map.of()));
    }

    /** Carbide's own work, which is outside the limits on statements and is not in history. */
    Query newUpkeep(Command command) {
        return newBackgroundWork(Request.of("").withIdentity(Identity.SERVER), command);
    }

    /** Work that runs as upkeep does, but with the rights of the request's sender. */
    public Query newBackgroundWork(Request request, Command command) {
        String id = Query.newId();
        Submission submission = new Submission(request, Optional.of(command), admission.newUpkeepPermit(id));
        return new Query(id, pipeline, submission, Presentation.AS_IT_IS, Query.Tracker.NONE, QueryObserver.NONE);
    }

    /** Reads something from a query's analyzed plan, without running it. Empty for other statements. */
    public <T> Optional<T> describe(Request request, Function<LogicalPlan, T> reading) {
        try {
            return pipeline.inSession(request, statement -> pipeline.analyze(request, statement.context())
                    .map(reading));
        } catch (Exception | VirtualMachineError e) {
            CarbideException failure = StatementLimits.explain(Failures.classify(e));
            governance.audit().noteFailure(request.identity(), request.application(), null, failure);
            throw failure;
        }
    }

    /** Lets an administrator's work take a statement through the pipeline in steps, outside admission and history. */
    public <T> T dryRun(Request request, Function<DryRun, T> work) {
        try {
            return pipeline.inSession(request, statement -> work.apply(pipeline.stepsOf(request, statement)));
        } catch (Exception | VirtualMachineError | AssertionError | LinkageError e) {
            throw StatementLimits.explain(Failures.classify(e));
        }
    }

    /** Begins a session, for which USE, SET and temporary views last, and gives its id. */
    public String openSession() {
        return openSession(Identity.OWNER);
    }

    /** Only this user can use the session. One that is opened for nobody goes to the first who uses it. */
    public String openSession(Identity identity) {
        return sessions.open(identity);
    }

    /** The database and settings that a request would run with. Empty if its run will fail on them, and say why. */
    public Optional<SessionState> sessionOf(Request request) {
        try {
            return Optional.of(requireSessionOf(request));
        } catch (CarbideException e) {
            return Optional.empty();
        }
    }

    /** Fails as the request's run would, if its session has ended or a setting is wrong. */
    public SessionState requireSessionOf(Request request) {
        return sessions.stateFor(
                request.sessionId(), request.identity(), request.database(), request.settings(), warning -> {});
    }

    public void closeSession(String id) {
        closeSession(id, Identity.SERVER);
    }

    /** Leaves another user's session alone. */
    public void closeSession(String id, Identity identity) {
        sessions.close(id, identity);
    }

    /** Sign-in, what a user may see, the allow-list, the policy for settings, and lineage. */
    public Governance governance() {
        return governance;
    }

    /** Why statements cannot run just now. */
    public Optional<String> trouble() {
        return admission.isDraining()
                ? Optional.of("The server is stopping")
                : engine.health().trouble();
    }

    /** Refuses new statements other than lookups, and waits for a time for those under way. */
    public void drain(Duration limit) {
        upkeep.close();
        admission.drain(engine.health().hasFailed() ? Duration.ZERO : limit);
    }

    /** How many statements are waiting for a slot on Spark, a table, a backup or the metastore. */
    public int queuedStatements() {
        return admission.queued();
    }

    /** How many statements have been let onto Spark and have not ended. */
    public long runningStatements() {
        return running.runningCount();
    }

    /** How long the oldest upkeep that has not run has been due. */
    public Duration upkeepDelay() {
        return upkeep.delay();
    }

    public long upkeepFailures() {
        return upkeep.failures();
    }

    public ViewColumns viewColumns() {
        return viewColumns;
    }

    long cachedResults() {
        return resultCache.size();
    }

    public Engine engine() {
        return engine;
    }

    public TableStore store() {
        return store;
    }

    @Override
    public void close() {
        try (engine;
                governance;
                listener;
                fallback;
                copies;
                admission) {
            upkeep.close();
        }
    }
}
