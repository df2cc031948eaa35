package io.carbide.engine.session;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Rules;
import io.carbide.engine.internals.SparkRule;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.optimizer.Optimizer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.hive.HiveSessionStateBuilder;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SessionState;
import org.apache.spark.sql.internal.SharedState;
import scala.Function1;
import scala.Option;
import scala.collection.Seq;
import scala.runtime.BoxedUnit;

/** A Spark session with the {@link Corrections}. Spark's extensions cannot put rules where most of those need to stand. */
public final class CorrectedSession extends SparkSession {
    private static final long serialVersionUID = 1L;

    private final transient Supplier<SessionState> state = Suppliers.memoize(() -> new HiveSessionStateBuilder(
            this, Option.empty()) {
        @Override
        public Analyzer analyzer() {
            return new ReleasedAnalyzer(super.analyzer());
        }

        @Override
        public Optimizer optimizer() {
            return new CorrectedOptimizer(super.optimizer(), catalogManager(), catalog(), experimentalMethods());
        }
    }.build());

    public CorrectedSession(SharedState shared, SparkSessionExtensions rules) {
        super(shared.sparkContext(), Option.apply(shared), Option.empty(), rules, Scala.scalaMap(Map.of()));
        Corrections.addTo(rules);
    }

    @Override
    public SessionState sessionState() {
        return state.get();
    }

    private static final class ReleasedAnalyzer extends Analyzer {
        /** Some chains of operators and joins take a pass for each link. */
        private static final int MAX_PASSES = 5000;

        private final Analyzer spark;
        private final Seq<RuleExecutor<LogicalPlan>.Batch> batches;

        ReleasedAnalyzer(Analyzer spark) {
            super(spark.catalogManager());
            this.spark = spark;
            // ANSI mode has come to convert types by rules of its own, under which '1.5' + 1 is an error.
            SQLConf withoutAnsi = new SQLConf();
            withoutAnsi.setConfString(SQLConf.ANSI_ENABLED().key(), "false");
            withoutAnsi.setConfString(SQLConf.ANALYZER_MAX_ITERATIONS().key(), String.valueOf(MAX_PASSES));
            List<RuleExecutor<LogicalPlan>.Batch> all =
                    new ArrayList<>(Scala.list(SQLConf.withExistingConf(withoutAnsi, super::batches)));
            all.addAll(0, once(Corrections.beforeAnalysis()));
            all.addAll(indexOf(SparkRule.RESOLUTION_BATCH, all), once(Corrections.beforeResolution(this::resolve)));
            all.addAll(indexOf(SparkRule.POST_HOC_BATCH, all), once(Corrections.afterResolution()));
            all.replaceAll(batch -> new Batch(batch.name(), batch.strategy(), Corrections.amend(batch.rules())));
            this.batches = Scala.seq(all);
        }

        private LogicalPlan resolve(LogicalPlan part) {
            return new RuleExecutor<LogicalPlan>() {
                @Override
                public Seq<RuleExecutor<LogicalPlan>.Batch> batches() {
                    return Scala.seqOf(batches.apply(indexOf(SparkRule.RESOLUTION_BATCH, Scala.list(batches))));
                }
            }.execute(part);
        }

        private static int indexOf(String name, List<RuleExecutor<LogicalPlan>.Batch> batches) {
            return Iterables.indexOf(batches, batch -> batch.name().equals(name));
        }

        private List<Batch> once(List<UnaryOperator<LogicalPlan>> rules) {
            return rules.stream()
                    .map(rule -> new Batch(rule.getClass().getSimpleName(), Once(), Scala.seqOf(Rules.logical(rule))))
                    .toList();
        }

        @Override
        public Seq<RuleExecutor<LogicalPlan>.Batch> batches() {
            return batches;
        }

        @Override
        public Seq<Rule<LogicalPlan>> extendedResolutionRules() {
            return spark.extendedResolutionRules();
        }

        @Override
        public Seq<Rule<LogicalPlan>> postHocResolutionRules() {
            return spark.postHocResolutionRules();
        }

        @Override
        public Seq<Function1<LogicalPlan, BoxedUnit>> extendedCheckRules() {
            return spark.extendedCheckRules();
        }
    }
}
