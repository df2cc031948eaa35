package io.carbide.router;

import io.carbide.engine.CarbideException;
import io.carbide.engine.Engine;
import io.carbide.engine.EngineConfig;
import io.carbide.engine.Failures;
import io.carbide.engine.sql.Command;
import io.carbide.engine.sql.Identity;
import io.carbide.engine.sql.Statements;
import io.carbide.governance.Governance;
import io.carbide.governance.GovernanceConfig;
import io.carbide.governance.allow.StatementLimits;
import io.carbide.ingest.LoadHistory;
import io.carbide.partition.TableStatements;
import io.carbide.router.admission.Admission;
import io.carbide.router.admission.Ticket;
import io.carbide.router.advice.Advisor;
import io.carbide.router.fallback.Blacklist;
import io.carbide.router.fallback.Fallback;
import io.carbide.router.fallback.HiveTableRules;
import io.carbide.router.history.History;
import io.carbide.router.session.SessionState;
import io.carbide.router.session.Sessions;
import io.carbide.router.session.SparkSessions;
import io.carbide.stats.Optimizations;
import io.carbide.store.Backups;
import io.carbide.store.TableStore;
import io.carbide.store.scan.SessionTables;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Carbide without its protocols. Every client's statements come through here, so no path skips a check. */
public final class Warehouse implements AutoCloseable {
    private final Engine engine;
    private final TableStore store;
    private final Governance governance;
    private final Sessions sessions;
    private final Pipeline pipeline;
    private final Admission admission;
    private final History history;
    private final Activity activity;
    private final Fallback fallback;
    private final ResultCache resultCache;
    private final Background background;
    private final ViewColumns viewColumns;

    private Warehouse(
            Engine engine,
            RouterConfig config,
            GovernanceConfig governing,
            List<Consumer<SparkSessionExtensions>> moreRules) {
        this.engine = engine;
        this.store = new TableStore(engine);
        this.governance = new Governance(engine, store, governing);
        Blacklist blacklist = new Blacklist(engine.state(), config.fallback(), InstantSource.system());
        this.fallback =
                new Fallback(config.fallback(), blacklist, engine.folder().temporary());
        this.admission = new Admission(engine.spark(), config.admission());
        engine.health().watch(admission::lostCores);
        this.history = new History(engine.state(), config.history());
        this.activity = new Activity(history, config.history());
        this.resultCache = new ResultCache(store, config.resultCacheBytes());
        List<Statements> modules = new ArrayList<>(TableStatements.all(store));
        modules.addAll(Optimizations.all(store, engine.spark()));
        modules.add(new LoadHistory(store));
        modules.add(governance);
        modules.add(new Backups(engine, store));

        modules.addAll(List.of(blacklist, history, activity, new Advisor(store, history, governance.lineage())));
        modules.addAll(List.of(new SparkShare(history), new HiveTableRules()));
        List<Consumer<SparkSessionExtensions>> rules = new ArrayList<>(List.of(SessionTables::install));
        modules.forEach(module -> rules.add(module::addRules));
        rules.addAll(moreRules);
        Map<String, String> defaults = new HashMap<>();
        modules.forEach(module -> defaults.putAll(module.sessionDefaults()));
        this.sessions = new Sessions(new SparkSessions(engine, rules, defaults), governance.settings());
        this.pipeline = new Pipeline(
                store,
                governance,
                sessions,
                modules,
                new Reports(resultCache, fallback),
                new HiveRoute(fallback, store, governance.allowList()));
        this.viewColumns = new ViewColumns(pipeline);
        this.background = new Background(this::newUpkeep, modules, InstantSource.system());
        background.start(engine);
    }

    public static Warehouse open(EngineConfig config) {
        return open(config, List.of());
    }

    /** @param moreRules a frontend's own functions and Catalyst rules */
    public static Warehouse open(EngineConfig config, List<Consumer<SparkSessionExtensions>> moreRules) {
        return open(config, RouterConfig.DEFAULT, moreRules);
    }

    public static Warehouse open(
            EngineConfig config, RouterConfig routing, List<Consumer<SparkSessionExtensions>> moreRules) {
        return open(config, routing, GovernanceConfig.DEFAULT, moreRules);
    }

    public static Warehouse open(
            EngineConfig config,
            RouterConfig routing,
            GovernanceConfig governing,
            List<Consumer<SparkSessionExtensions>> moreRules) {
        Engine engine = Engine.start(config);
        try {
            return new Warehouse(engine, routing, governing, moreRules);
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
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
        return new Query(pipeline, request, Optional.empty(), presentation, newTicket(request), activity);
    }

    public Query newQuery(Request request, Command command) {
        return new Query(pipeline, request, Optional.of(command), Presentation.AS_IT_IS, newTicket(request), activity);
    }

    private Ticket newTicket(Request request) {
        return admission.newTicket(() -> sessions.timeoutOf(
                sessionOf(request).map(SessionState::settings).orElse(Map.of())));
    }

    /** Carbide's own work, which is outside the limits on statements and is not in history. */
    Query newUpkeep(Command command) {
        return new Query(
                pipeline,
                Request.of("").withIdentity(Identity.SERVER),
                Optional.of(command),
                Presentation.AS_IT_IS,
                admission.newUpkeepTicket(),
                new Query.Observer() {});
    }

    /** Reads something from a query's analyzed plan, without running it. Empty for other statements. */
    public <T> Optional<T> describe(Request request, Function<LogicalPlan, T> reading) {
        try {
            return pipeline.inSession(
                    request, context -> pipeline.analyze(request, context).map(reading));
        } catch (Exception | VirtualMachineError e) {
            CarbideException failure = StatementLimits.explain(Failures.classify(e));
            governance.audit().noteFailure(request.identity(), request.application(), null, failure);
            throw failure;
        }
    }

    /** Lets an administrator's work take a statement through the pipeline in steps, outside admission and history. */
    public <T> T rehearse(Request request, Function<Rehearsal, T> work) {
        try {
            return pipeline.inSession(request, context -> work.apply(pipeline.stepsOf(request, context)));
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
            return Optional.of(sessions.stateFor(
                    request.sessionId(), request.identity(), request.database(), request.settings(), warning -> {}));
        } catch (CarbideException e) {
            return Optional.empty();
        }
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
        background.close();
        admission.drain(engine.health().hasFailed() ? Duration.ZERO : limit);
    }

    /** How many statements are waiting for a place on Spark, a table, a backup or the metastore. */
    public int queuedStatements() {
        return admission.queued();
    }

    /** How many statements have been let onto Spark and have not ended. */
    public long runningStatements() {
        return activity.runningCount();
    }

    /** How long the oldest upkeep that has not run has been due. */
    public Duration upkeepDelay() {
        return background.delay();
    }

    public long upkeepFailures() {
        return background.failures();
    }

    public ViewColumns viewColumns() {
        return viewColumns;
    }

    public History history() {
        return history;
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
                history;
                fallback;
                admission) {
            background.close();
        }
    }
}
