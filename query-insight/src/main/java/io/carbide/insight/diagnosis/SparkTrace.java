package io.carbide.insight.diagnosis;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.WriteStats;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.session.OpenStatement;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;

/** The trace of a statement that Spark ran. It takes what it needs from the plans at once, and so keeps none alive. */
public final class SparkTrace implements Trace {
    private final TaskLog tasks;
    private final List<Operator> operators;
    private final Map<Long, String> work;
    private final List<TableUse> measured;
    private final List<TableUse> brief;
    private final List<TableName> tables;
    private final boolean isRestricted;
    private final boolean isSelection;
    private final boolean readsOnlyMemory;
    private final long planningMs;
    private final long endedAt = System.currentTimeMillis();
    private final WriteStats written;

    /**
     * To be called before the statement's context is closed.
     *
     * @param words the statement's names, in capitals
     */
    public SparkTrace(
            TaskLog tasks, List<ScanSource> scans, Set<String> words, HistoryConfig config, OpenStatement statement) {
        StatementContext context = statement.context();
        List<QueryExecution> planned =
                context.executions().stream().filter(Plans::isPlanned).toList();
        List<SparkPlan> plans =
                planned.stream().map(QueryExecution::executedPlan).toList();
        List<SparkPlan> nodes = plans.stream()
                .flatMap(plan -> Plans.findExecuted(plan, SparkPlan.class).stream())
                .toList();
        List<ShuffleExchangeExec> exchanges = nodes.stream()
                .filter(ShuffleExchangeExec.class::isInstance)
                .map(ShuffleExchangeExec.class::cast)
                .toList();
        PlanOutline outline = new PlanOutline(plans, words, config.masksLiterals());
        this.tasks = tasks;
        this.operators = outline.operators();
        this.work = outline.work();
        this.measured = scans.stream()
                .map(scan ->
                        TableUse.measured(scan, exchanges, context.scanned().count()))
                .toList();
        this.brief = scans.stream().map(TableUse::brief).toList();
        this.tables = Stream.concat(
                        statement.pins().snapshots().stream().map(Snapshot::name),
                        statement.guard().tablesRead().stream())
                .distinct()
                .toList();
        this.isRestricted = !statement.guard().restrictions().inForce().isEmpty();
        this.written = context.writes();
        this.isSelection = scans.size() == 1
                && written.committedFiles() == 0
                && nodes.stream()
                        .noneMatch(node -> node instanceof BaseAggregateExec
                                || node instanceof BaseJoinExec
                                || node instanceof WindowExec);
        this.readsOnlyMemory = written.committedFiles() == 0
                && nodes.stream()
                        .filter(node -> Plans.executedInputs(node).isEmpty())
                        .allMatch(LocalTableScanExec.class::isInstance);
        this.planningMs = planned.stream()
                .flatMap(execution -> Scala.map(execution.tracker().phases()).values().stream())
                .mapToLong(QueryPlanningTracker.PhaseSummary::durationMs)
                .sum();
    }

    @Override
    public boolean settle() {
        return tasks.awaitReports();
    }

    @Override
    public Report report(long runningMs) {
        List<Stage> stages = tasks.stages(work, endedAt);
        List<Finding> findings = new Diagnosis(
                        stages,
                        written.committedFiles(),
                        written.committedBytes(),
                        runningMs,
                        tasks.jobMs().orElse(runningMs),
                        tasks.cores())
                .findings().stream()
                        // That one counts rows, hidden ones too.
                        .filter(finding -> !(isRestricted && finding.kind() == Finding.Kind.SKEW))
                        .toList();
        // Looking at system tables must not push the plans that one is looking for out of them.
        boolean isTrivial = readsOnlyMemory && findings.isEmpty() && (!operators.isEmpty() || stages.isEmpty());
        // With no stage it was only explained, and is no evidence for advice.
        return new Report(
                stages.isEmpty() ? brief : measured,
                isSelection,
                findings,
                isTrivial ? Optional.empty() : Optional.of(new Profile(planningMs, operators, stages, tables)));
    }
}
