package io.carbide.engine.session;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.large.ConstraintGrowth;
import io.carbide.engine.large.OptimizeSubqueriesOnce;
import io.carbide.engine.statement.CurrentStatement;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.optimizer.Optimizer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.execution.SparkOptimizer;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.Seq;

/** Spark's optimizer with the {@link Corrections}, most of which need a place where no extension can put a rule. */
public final class CorrectedOptimizer extends SparkOptimizer {
    private final Seq<RuleExecutor<LogicalPlan>.Batch> batches;
    private final Optimizer spark;

    /** @param spark the session's optimizer, which has the rules of its extensions */
    public CorrectedOptimizer(
            Optimizer spark, CatalogManager catalogs, SessionCatalog catalog, ExperimentalMethods experimental) {
        super(catalogs, catalog, experimental);
        this.spark = spark;
        // Not the other's batches: the rule that optimizes subqueries calls the optimizer that it belongs to.
        this.batches = Scala.seq(Scala.list(super.defaultBatches()).stream()
                .map(batch -> new Batch(batch.name(), batch.strategy(), Corrections.amend(batch.rules())))
                .toList());
    }

    /** Folding a constant can take as long, and as much memory, as any other computation. */
    @Override
    public LogicalPlan execute(LogicalPlan plan) {
        return CurrentStatement.control().cancellation().compute(() -> OptimizeSubqueriesOnce.after(optimize(plan)));
    }

    private LogicalPlan optimize(LogicalPlan plan) {
        if (!ConstraintGrowth.isTooFastIn(plan)) {
            return super.execute(plan);
        }
        SQLConf withoutConstraints = SQLConf.get().clone();
        withoutConstraints.setConfString(
                SQLConf.CONSTRAINT_PROPAGATION_ENABLED().key(), "false");
        return SQLConf.withExistingConf(withoutConstraints, () -> super.execute(plan));
    }

    @Override
    public Seq<RuleExecutor<LogicalPlan>.Batch> defaultBatches() {
        return batches;
    }

    @Override
    public Seq<Rule<LogicalPlan>> earlyScanPushDownRules() {
        return spark.earlyScanPushDownRules();
    }

    @Override
    public Seq<Rule<LogicalPlan>> preCBORules() {
        return spark.preCBORules();
    }

    @Override
    public Seq<Rule<LogicalPlan>> extendedOperatorOptimizationRules() {
        return spark.extendedOperatorOptimizationRules();
    }
}
