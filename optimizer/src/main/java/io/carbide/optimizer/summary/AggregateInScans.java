package io.carbide.optimizer.summary;

import static java.util.Objects.requireNonNull;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.partition.prune.JoinKeys;
import io.carbide.stats.EstimateGroups;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.store.report.Aggregation;
import io.carbide.store.report.RollupPlan;
import io.carbide.store.report.RollupScan;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.scan.Demand;
import io.carbide.store.scan.SummaryUse;
import io.carbide.store.scan.TableScan;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.summary.SummaryKeys;
import io.carbide.store.summary.SummaryMatch;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.TimeGrain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.BooleanType;

/**
 * Has a scan group its rows itself: from summaries, from the index, or in loops over whole pages.
 *
 * <pre>
 * Aggregate(site, avg(charge), Join(Filter(cdr), cells))
 *   becomes   Aggregate(site, sum(sums) / sum(counts), Join(RollupScan(cdr by cell_id: sums, counts), cells))
 * </pre>
 *
 * The rows of a group agree in all that the operators above look at, so those do with the group what they did with each row.
 * {@link SplitCall} says how the groups are merged, and {@link RollupPlan} where each file's come from.
 */
public final class AggregateInScans implements UnaryOperator<LogicalPlan> {
    /** More do not stay in the processor's caches, and Spark's own aggregation is as quick. */
    private static final double MAX_GROUPS = 50_000;

    /** Grouping before a join is worth it for this many rows, if each group has that many. */
    private static final long ROWS_BEFORE_JOIN = 100_000;

    private static final long ROWS_PER_GROUP_BEFORE_JOIN = 10;

    private final StatisticsCache statistics;

    public AggregateInScans(StatisticsCache statistics) {
        this.statistics = statistics;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (plan instanceof Subquery subquery && (subquery.correlated() || JoinKeys.mayComeFrom(subquery.child()))) {
            // It may yet be joined or fetched, and the rules that prune by that need its scans as they are.
            return plan;
        }
        Pass pass = new Pass(CurrentStatement.context());
        LogicalPlan rewritten =
                Plans.transformUp(plan, node -> node instanceof Aggregate aggregate ? pass.rewrite(aggregate) : node);
        return Plans.transformUp(rewritten, node -> node instanceof TableScan scan ? pass.explained(scan) : node);
    }

    private final class Pass {
        private final StatementContext context;

        /** For each scan, by name, why a summary does not serve it. */
        private final Map<TableScan, Map<String, SummaryUse.Verdict>> unused = new IdentityHashMap<>();

        private final Map<TableScan, Demand> demands = new IdentityHashMap<>();

        Pass(StatementContext context) {
            this.context = context;
        }

        LogicalPlan rewrite(Aggregate aggregate) {
            List<ScanPath> paths = ScanPath.below(aggregate).stream()
                    .sorted(Comparator.comparingLong(path -> -rowsOf(path.scan())))
                    .toList();
            Optional<ScanPath.Regrouped> byColumns = paths.stream().findFirst().flatMap(this::byColumns);
            return paths.stream()
                    .flatMap(path -> fromSummaries(path).stream())
                    .findFirst()
                    .or(() -> byColumns.flatMap(
                            regrouped -> fromPages(paths.get(0).scan(), regrouped)))
                    .orElse(aggregate);
        }

        private Optional<ScanPath.Regrouped> byColumns(ScanPath path) {
            try {
                ScanPath.Regrouped regrouped = path.regroup(new Offer.OfColumns());
                QueryDemand.of(
                                regrouped.terms().rollup(),
                                regrouped.filter().stream()
                                        .map(path.scan()::byColumnId)
                                        .toList(),
                                TableSummaries.computedIn(path.scan().source().snapshot(), context))
                        .ifPresent(demand -> demands.put(path.scan(), demand));
                return Optional.of(regrouped);
            } catch (SummaryMatch.Mismatch needsGeneratedCode) {
                return Optional.empty();
            }
        }

        private Optional<LogicalPlan> fromSummaries(ScanPath path) {
            TableScan scan = path.scan();
            Map<SummaryKeys, ScanPath.Regrouped> fitting = new LinkedHashMap<>();
            for (SummaryKeys summary : TableSummaries.of(scan.source().snapshot(), context)) {
                try {
                    TableSummaries.barredBy(SQLConf.get(), summary).ifPresent(reason -> {
                        throw new SummaryMatch.Mismatch(reason);
                    });
                    fitting.put(summary, path.regroup(new Offer.OfSummary(summary)));
                } catch (SummaryMatch.Mismatch mismatch) {
                    note(scan, SummaryUse.Verdict.unused(summary.name(), mismatch.reason()));
                }
            }
            List<SummaryKeys> ranked = fitting.keySet().stream()
                    .sorted(Comparator.comparingLong((SummaryKeys summary) ->
                                    columnsLacking(summary, requireNonNull(fitting.get(summary)), scan))
                            .thenComparingInt(summary -> summary.conditions().size()))
                    .toList();
            List<SummaryUse.Verdict> inVain = new ArrayList<>();
            for (SummaryKeys summary : ranked) {
                ScanPath.Regrouped regrouped = requireNonNull(fitting.get(summary));
                Optional<RollupScan> groups = scanOf(scan, regrouped, ranked);
                if (groups.isPresent()
                        && (context.plansForReuse()
                                || !groups.get().source().summaries().served().isEmpty())) {
                    return Optional.of(regrouped.above().apply(groups.get()));
                }
                inVain.add(groups.stream()
                        .flatMap(planned -> planned.source().summaries().verdicts().stream())
                        .filter(verdict -> verdict.summary().equals(summary.name()))
                        .findAny()
                        .orElse(SummaryUse.Verdict.unused(
                                summary.name(),
                                "one of its expressions may fail on the rows of a file that it lacks")));
            }
            inVain.forEach(verdict -> note(scan, verdict));
            return Optional.empty();
        }

        private Optional<LogicalPlan> fromPages(TableScan scan, ScanPath.Regrouped regrouped) {
            if (!Setting.TUNE_PLANS.is("true", SQLConf.get())
                    || !regrouped.filter().stream().allMatch(AggregateInScans::testsOneColumnAtATime)) {
                return Optional.empty();
            }
            OptionalDouble groups = groupsOf(regrouped.terms().rollup(), scan);
            boolean pays = regrouped.dropsRows()
                    ? rowsOf(scan) >= ROWS_BEFORE_JOIN
                            && groups.orElse(Double.POSITIVE_INFINITY)
                                    <= Math.min(MAX_GROUPS, (double) rowsOf(scan) / ROWS_PER_GROUP_BEFORE_JOIN)
                    : groups.orElse(0) <= MAX_GROUPS;
            return pays ? scanOf(scan, regrouped, List.of()).map(regrouped.above()) : Optional.empty();
        }

        private Optional<RollupScan> scanOf(TableScan scan, ScanPath.Regrouped regrouped, List<SummaryKeys> summaries) {
            Terms terms = regrouped.terms();
            Aggregation aggregation = new Aggregation(
                    scan.output(), regrouped.filter(), terms.rollup(), summaries, useOf(scan), terms.mayFailEarly());
            Optional<RollupPlan> plan = context.plansForReuse()
                    ? Optional.empty()
                    : RollupPlan.of(aggregation, scan.source(), regrouped.filter());
            // Only the order of joins needs the estimate.
            double groups =
                    regrouped.dropsRows() ? groupsOf(terms.rollup(), scan).orElse(MAX_GROUPS) : MAX_GROUPS;
            return plan.isEmpty() && !context.plansForReuse()
                    ? Optional.empty()
                    : Optional.of(new RollupScan(
                            new RollupScan.Contents(
                                    scan.source(), aggregation, (long) Math.min(groups, rowsOf(scan)), plan),
                            Scala.seq(terms.output())));
        }

        private void note(TableScan scan, SummaryUse.Verdict verdict) {
            unused.computeIfAbsent(scan, same -> new LinkedHashMap<>()).put(verdict.summary(), verdict);
        }

        private SummaryUse useOf(TableScan scan) {
            return new SummaryUse(
                    List.copyOf(unused.getOrDefault(scan, Map.of()).values()), Optional.ofNullable(demands.get(scan)));
        }

        /** A scan that stays as it is says why each summary does not serve it. */
        LogicalPlan explained(TableScan scan) {
            if (!unused.containsKey(scan)) {
                Summary.of(scan.source().snapshot())
                        .forEach(summary -> note(
                                scan,
                                SummaryUse.Verdict.unused(
                                        summary.fullName().toString(), "the query needs the table's single rows")));
            }
            return scan.withSource(scan.source().with(useOf(scan)));
        }
    }

    private static long rowsOf(TableScan scan) {
        return FileSet.rowsOf(scan.source().files());
    }

    /** How many of the filter's columns neither the summary's keys nor its own filter read. */
    private static long columnsLacking(SummaryKeys summary, ScanPath.Regrouped regrouped, TableScan scan) {
        return regrouped.filter().stream()
                .flatMap(part -> Rollup.columnsIn(scan.byColumnId(part)).stream())
                .distinct()
                .filter(column -> !summary.reads(column)
                        && summary.conditions().stream()
                                .noneMatch(own -> Rollup.columnsIn(own).contains(column)))
                .count();
    }

    /** A test of several columns would be interpreted for each row. */
    private static boolean testsOneColumnAtATime(Expression condition) {
        return condition.references().size() <= 1
                || ((condition instanceof And || condition instanceof Or || condition instanceof Not)
                        && condition.children().forall(AggregateInScans::testsOneColumnAtATime));
    }

    /** Empty without statistics. */
    private OptionalDouble groupsOf(Rollup rollup, TableScan scan) {
        if (rollup.keys().isEmpty()) {
            return OptionalDouble.of(1);
        }
        Snapshot snapshot = scan.source().snapshot();
        return EstimateGroups.of(snapshot, scan.source().files(), statistics).stream()
                .mapToDouble(estimate -> rollup.keys().stream()
                        .mapToDouble(key -> valuesOf(key, snapshot.definition(), estimate))
                        .reduce(1, (left, right) -> left * right))
                .findAny();
    }

    private static double valuesOf(Expression key, TableDefinition table, EstimateGroups estimate) {
        if (key.dataType() instanceof BooleanType) {
            return 2;
        }
        if (key instanceof Hour) {
            return Duration.ofDays(1).toHours();
        }
        if (key instanceof BoundReference column) {
            return estimate.valuesOf(table.column(column.ordinal()));
        }
        return TimeGrain.of(key)
                .map(grain -> estimate.periodsOf(table.column(grain.column().ordinal()), grain.period()))
                .orElseGet(() -> Scala.list(key.children()).stream()
                        .mapToDouble(child -> valuesOf(child, table, estimate))
                        .reduce(1, (left, right) -> left * right));
    }
}
