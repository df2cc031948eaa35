package io.carbide.engine.statement;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Suppliers;
import io.carbide.engine.interop.Scala;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.LoggerFactory;

/** One running statement, with all that it needs. Its session is its alone, and is active on its thread. */
public final class StatementContext implements AutoCloseable {
    private enum Reuse {
        NONE,
        WANTED,
        GIVEN_UP
    }

    /** Spark compiles two patterns each time that it reads the name of a zone. */
    private static final LoadingCache<String, ZoneId> ZONES =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(1000).build(DateTimeUtils::getZoneId);

    private final SparkSession session;
    private final StatementControl control;
    private final Guard guard;
    private final TableResolver tables;
    private final PartitionSemantics partitionSemantics;
    private final WriteStats writes = new WriteStats();
    private final ScannedRows scanned = new ScannedRows();
    private final Supplier<Instant> now = Suppliers.memoize(() -> Instant.now().truncatedTo(ChronoUnit.MILLIS));
    private final Map<Object, Object> remembered = new HashMap<>();
    private final CopyOnWriteArrayList<String> warnings = new CopyOnWriteArrayList<>();
    private final List<QueryExecution> executions = new CopyOnWriteArrayList<>();
    private final Map<String, TaskWarning> taskWarnings = new LinkedHashMap<>();
    private final Queue<Runnable> cleanUps = new ArrayDeque<>();
    private boolean isClosed;
    private Optional<QueryExecution> firstOfAttempt = Optional.empty();
    private Reuse reuse = Reuse.NONE;
    private volatile boolean hasRun;
    private boolean hasRunDirectly;
    private volatile boolean showsEstimates;

    public StatementContext(
            SparkSession session,
            StatementControl control,
            Guard guard,
            TableResolver tables,
            PartitionSemantics partitionSemantics) {
        this.session = session;
        this.control = control;
        this.guard = requireNonNull(guard, "guard");
        this.tables = tables;
        this.partitionSemantics = partitionSemantics;
    }

    /** Does some of the statement's work on this thread. */
    public <T> T perform(Supplier<T> work) {
        return CurrentStatement.bind(this, () -> session.withActive(work::get));
    }

    /** Releases something when the statement ends, after all that was registered before. */
    public synchronized void onClose(Runnable cleanUp) {
        checkState(!isClosed, "The statement has ended");
        cleanUps.add(cleanUp);
    }

    /** One clean-up may fail, as when it asks the metastore for a statement that has been stopped. */
    @Override
    public synchronized void close() {
        isClosed = true;
        Runnable next = cleanUps.poll();
        if (next == null) {
            return;
        }
        try {
            next.run();
        } catch (Exception e) {
            // The metastore throws checked exceptions that it does not declare.
            if (!control.hasCommitted()) {
                throw e;
            }
            LoggerFactory.getLogger(StatementContext.class).error("Cannot clear up after a commit", e);
        } finally {
            close();
        }
    }

    public StatementControl control() {
        return control;
    }

    public Cancellation cancellation() {
        return control.cancellation();
    }

    public Guard guard() {
        return guard;
    }

    public TableResolver tables() {
        return tables;
    }

    public PartitionSemantics partitionSemantics() {
        return partitionSemantics;
    }

    public WriteStats writes() {
        return writes;
    }

    public ScannedRows scanned() {
        return scanned;
    }

    /** One instant for the whole statement, with no digit that a column would have to cut. */
    public Instant now() {
        return now.get();
    }

    /** A value that is computed once for the statement, however many rows take it. */
    public Literal constant(Object name, Supplier<Literal> compute) {
        return once(name, Literal.class, compute);
    }

    /** The same for anything that each analysis of the statement must find alike. */
    public <T> T once(Object name, Class<T> type, Supplier<T> compute) {
        return type.cast(remembered.computeIfAbsent(name, same -> compute.get()));
    }

    /** Has the statement's plans estimated even where that decides nothing, for showing. */
    public void showEstimates() {
        showsEstimates = true;
    }

    public boolean showsEstimates() {
        return showsEstimates;
    }

    /** Optimizes a plan for runs on other versions of its tables too. Empty if a rule has {@linkplain #giveUpReuse given that up}. */
    public Optional<LogicalPlan> optimizeForReuse(LogicalPlan analyzed) {
        reuse = Reuse.WANTED;
        try {
            LogicalPlan optimized = session.sessionState().optimizer().execute(analyzed);
            return reuse == Reuse.WANTED ? Optional.of(optimized) : Optional.empty();
        } finally {
            reuse = Reuse.NONE;
        }
    }

    /** While this holds, no rule may rest an answer on the rows or the files that a table has now. */
    public boolean plansForReuse() {
        return reuse != Reuse.NONE;
    }

    /** Says that the plan would be much better if it did. */
    public void giveUpReuse() {
        reuse = Reuse.GIVEN_UP;
    }

    public SparkSession session() {
        return session;
    }

    /** Does some work with these settings in place of the session's own. */
    public <T> T withSettings(Map<String, String> settings, Supplier<T> work) {
        SQLConf conf = session.sessionState().conf();
        Map<String, String> before = Scala.map(conf.getAllConfs());
        try {
            settings.forEach(conf::setConfString);
            return work.get();
        } finally {
            for (String key : settings.keySet()) {
                String value = before.get(key);
                if (value == null) {
                    conf.unsetConf(key);
                } else {
                    conf.setConfString(key, value);
                }
            }
        }
    }

    public ZoneId zone() {
        return ZONES.get(session.sessionState().conf().sessionLocalTimeZone());
    }

    public LogicalPlan analyze(LogicalPlan plan) {
        return analysisOf(plan).analyzed();
    }

    private QueryExecution analysisOf(LogicalPlan plan) {
        return guard.analyze(plan, () -> cancellation().compute(() -> {
            QueryExecution execution = session.sessionState().executePlan(plan, CommandExecutionMode.SKIP());
            execution.assertAnalyzed();
            return execution;
        }));
    }

    /** Prepares a plan to be run; the statement's figures are taken from all plans prepared so. */
    public QueryExecution prepare(LogicalPlan plan) {
        QueryExecution execution = analysisOf(plan);
        executions.add(execution);
        return execution;
    }

    /** Lets some work answer a plan on this thread, with no Spark job. If it does, the plan counts among the statement's. */
    public <T> Optional<T> tryDirectly(LogicalPlan plan, Function<LogicalPlan, Optional<T>> onOptimized) {
        QueryExecution execution = analysisOf(plan);
        Optional<T> answer = tryDirectly(() -> onOptimized.apply(execution.optimizedPlan()));
        answer.ifPresent(any -> executions.add(execution));
        return answer;
    }

    /** The same for a plan that reads no table and needs no planning. */
    public <T> Optional<T> tryDirectly(Supplier<Optional<T>> work) {
        Optional<T> answer = cancellation().compute(work);
        hasRunDirectly |= answer.isPresent();
        return answer;
    }

    /** Whether the statement has run plans, and none of them as a Spark job. */
    public boolean isDirect() {
        return hasRunDirectly && !hasRun;
    }

    /** Runs a query whose result is small. */
    public List<InternalRow> collect(LogicalPlan query) {
        return collect(prepare(query));
    }

    public List<InternalRow> collect(QueryExecution execution) {
        return run(execution, () -> List.of(execution.executedPlan().executeCollect()));
    }

    /** Runs Spark jobs for a plan, with the session's settings visible to their tasks. */
    public <T> T run(QueryExecution execution, Supplier<T> jobs) {
        control.reacquireSlot();
        hasRun = true;
        return SQLExecution.withSQLConfPropagated(
                execution.sparkSession(), () -> scanned.includingTasksOf(jobs, session.sparkContext()));
    }

    /** Runs a command of Spark's that changes files before it tells the metastore, and must not stop between the two. */
    public List<InternalRow> runWrite(QueryExecution execution) {
        return run(execution, () -> {
            SparkPlan plan = execution.executedPlan();
            control.beginChange();
            return List.of(plan.executeCollect());
        });
    }

    /** False as long as Spark has only parsed and analyzed the statement. */
    public boolean hasRun() {
        return hasRun;
    }

    public List<QueryExecution> executions() {
        return List.copyOf(executions);
    }

    /** Says that the plans before this one belong to an attempt that failed. */
    public void beginAttempt(QueryExecution first) {
        firstOfAttempt = Optional.of(first);
    }

    public List<QueryExecution> executionsOfAttempt() {
        return executions.stream()
                .dropWhile(earlier ->
                        firstOfAttempt.filter(first -> first != earlier).isPresent())
                .toList();
    }

    public void warn(String warning) {
        warnings.addIfAbsent(warning);
    }

    /** A warning that the statement has only if an expression raises it. Equal texts give one warning. */
    public synchronized TaskWarning taskWarning(String text) {
        return taskWarnings.computeIfAbsent(text, same -> new TaskWarning(session.sparkContext()));
    }

    public synchronized List<String> warnings() {
        List<String> all = new ArrayList<>(warnings);
        taskWarnings.forEach(
                (text, warning) -> warning.example().ifPresent(example -> all.add(text + ", such as " + example)));
        return List.copyOf(all);
    }
}
