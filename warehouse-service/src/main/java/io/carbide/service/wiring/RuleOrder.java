package io.carbide.service.wiring;

import io.carbide.engine.catalyst.Rules;
import io.carbide.governance.access.SignedInUser;
import io.carbide.governance.allow.AllowList;
import io.carbide.governance.allow.ViewParser;
import io.carbide.governance.policy.LiftBarriers;
import io.carbide.governance.policy.PushHarmlessFilters;
import io.carbide.ingest.query.KeepQueriedFiles;
import io.carbide.ingest.query.PruneFolders;
import io.carbide.ingest.query.ResolveFiles;
import io.carbide.optimizer.FindWordsBeforeMatching;
import io.carbide.optimizer.ScanInOneTask;
import io.carbide.optimizer.Tuning;
import io.carbide.optimizer.aggregate.AggregateBeforeJoining;
import io.carbide.optimizer.aggregate.AggregateInArrays;
import io.carbide.optimizer.aggregate.SumDecimalsAsLongs;
import io.carbide.optimizer.join.JoinByHashing;
import io.carbide.optimizer.join.JoinPlanning;
import io.carbide.optimizer.join.UseBuckets;
import io.carbide.optimizer.stage.FinishInOneTask;
import io.carbide.optimizer.stage.KeepJoinEstimates;
import io.carbide.optimizer.stage.SkipRowsWithoutPartner;
import io.carbide.optimizer.summary.AggregateInScans;
import io.carbide.partition.prune.PrunePartitions;
import io.carbide.partition.prune.PruneThroughJoins;
import io.carbide.partition.prune.SkipGroupsWithoutPartner;
import io.carbide.presto.function.CompareInstants;
import io.carbide.presto.function.ConvertForCopy;
import io.carbide.presto.function.ConvertForStorage;
import io.carbide.presto.function.JoinToGenerate;
import io.carbide.presto.function.KeepMicroseconds;
import io.carbide.presto.function.KeepValuesApart;
import io.carbide.presto.function.ResolveCalls;
import io.carbide.presto.function.SortBelowHaving;
import io.carbide.presto.function.UniteTypes;
import io.carbide.state.storage.AllowedFolders;
import io.carbide.stats.EstimateScans;
import io.carbide.stats.sketch.StatisticsCache;
import io.carbide.store.ResolveOwnTables;
import io.carbide.store.report.RollupScan;
import io.carbide.store.scan.PlanScans;
import io.carbide.table.hive.HiveTableRules;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Every Catalyst rule that a module adds, in the order in which a statement meets them. Spark runs the rules of one hook in
 * the order in which they were added. The engine's own rules, which {@code Corrections} orders, follow these at each hook.
 */
record RuleOrder(AllowList allowList, AllowedFolders folders, StatisticsCache statistics)
        implements Consumer<SparkSessionExtensions> {
    @Override
    public void accept(SparkSessionExtensions rules) {
        parse(rules);
        analyze(rules);
        optimize(rules);
        plan(rules);
    }

    private void parse(SparkSessionExtensions rules) {
        rules.injectParser((session, parser) -> new ViewParser(parser, allowList));
    }

    private void analyze(SparkSessionExtensions rules) {
        rules.injectResolutionRule(Rules.of(new ResolveFiles(folders, allowList.ownFolders())));

        // Presto's dialect. These are repeated with Spark's own until the plan is resolved.
        rules.injectResolutionRule(Rules.of(new ResolveCalls()));
        rules.injectResolutionRule(Rules.of(new JoinToGenerate()));
        rules.injectResolutionRule(Rules.of(new UniteTypes()));
        rules.injectResolutionRule(Rules.of(new KeepValuesApart()));
        rules.injectResolutionRule(Rules.of(new ConvertForStorage()));
        rules.injectResolutionRule(Rules.of(new ConvertForCopy()));
        rules.injectResolutionRule(Rules.of(new SortBelowHaving()));

        rules.injectPostHocResolutionRule(Rules.of(new KeepMicroseconds()));
        rules.injectPostHocResolutionRule(Rules.of(new CompareInstants()));
        rules.injectPostHocResolutionRule(Rules.of(ResolveOwnTables::replacePlaceholders));
        rules.injectPostHocResolutionRule(Rules.of(SignedInUser::putInto));

        rules.injectCheckRule(Rules.check(HiveTableRules::check));
        rules.injectCheckRule(Rules.check(KeepQueriedFiles::check));
    }

    private void optimize(SparkSessionExtensions rules) {
        // This is repeated with Spark's own.
        rules.injectOptimizerRule(Rules.of(new PushHarmlessFilters()));

        // The others run once, when filters have reached the scans and before joins are ordered.
        rules.injectPreCBORule(Rules.of(new LiftBarriers()));
        rules.injectPreCBORule(Rules.of(new CompareInstants()));
        // The next two give scans more filters, by which the third prunes.
        rules.injectPreCBORule(Rules.of(new SkipGroupsWithoutPartner()));
        rules.injectPreCBORule(Rules.of(new PruneThroughJoins()));
        rules.injectPreCBORule(Rules.of(new PrunePartitions()));
        rules.injectPreCBORule(Rules.of(new PruneFolders()));
        // All that follow look at the files that pruning has kept.
        rules.injectPreCBORule(Rules.of(new EstimateScans(statistics)));
        rules.injectPreCBORule(Rules.of(new AggregateInScans(statistics)));
        rules.injectPreCBORule(Rules.of(Tuning.ifWanted(new AggregateBeforeJoining())));
        rules.injectPreCBORule(Rules.of(Tuning.ifWanted(new ScanInOneTask())));
        // Last, since it puts in expressions that the others do not know.
        rules.injectPreCBORule(Rules.of(Tuning.ifWanted(new SumDecimalsAsLongs())));
    }

    private void plan(SparkSessionExtensions rules) {
        rules.injectPlannerStrategy(session -> new PlanScans());
        rules.injectPlannerStrategy(session -> RollupScan.strategy());

        // Buckets take away shuffles; hashing then takes away the sorts that are left.
        Function<SparkPlan, SparkPlan> joins = new UseBuckets().andThen(new JoinByHashing());
        rules.injectQueryStagePrepRule(session -> Rules.ofPhysical(joins));
        rules.injectQueryStagePrepRule(session -> Rules.ofPhysical(Tuning.ifWanted(new FinishInOneTask())));
        // Last, since it puts in stand-ins for stages, which the others must not see.
        rules.injectQueryStagePrepRule(
                session -> Rules.ofPhysical(Tuning.ifWanted(SkipRowsWithoutPartner::acrossStages)));
        rules.injectQueryStageOptimizerRule(
                session -> Rules.ofPhysical(Tuning.ifWanted(SkipRowsWithoutPartner::withinStage)));
        rules.injectRuntimeOptimizerRule(Rules.of(Tuning.ifWanted(new KeepJoinEstimates())));
        // Without adaptive execution, this is the only hook that follows the placing of shuffles.
        rules.injectColumnar(session -> Rules.beforeColumnarTransitions(JoinPlanning.outsideAdaptivePlans(joins)));
        rules.injectColumnar(
                session -> Rules.beforeColumnarTransitions(Tuning.ifWanted(new AggregateInArrays(statistics))));
        rules.injectColumnar(
                session -> Rules.beforeColumnarTransitions(Tuning.ifWanted(new FindWordsBeforeMatching())));
    }
}
