package io.carbide.engine.released;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import io.carbide.engine.Rules;
import io.carbide.engine.Scala;
import io.carbide.engine.faults.CorrectedOptimizer;
import io.carbide.engine.faults.Corrections;
import io.carbide.engine.large.CompileLargeExpressionsApart;
import io.carbide.engine.large.Fence;
import io.carbide.engine.large.LimitExpansion;
import io.carbide.engine.large.ResolveInsideOut;
import io.carbide.engine.views.FollowChangedTables;
import io.carbide.engine.views.FreezeStars;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Expression;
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
import scala.Tuple3;
import scala.collection.Seq;
import scala.runtime.BoxedUnit;

/**
 * A Spark session that answers as the first release did on Spark 3.1, where no {@link ReleasedSettings flag} does that,
 * and has the {@link Corrections} of Spark's faults. Spark's extensions cannot put rules where these need to stand.
 */
public final class ReleasedSession extends SparkSession {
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

    public ReleasedSession(SharedState shared, SparkSessionExtensions rules) {
        super(shared.sparkContext(), Option.apply(shared), Option.empty(), rules, Scala.scalaMap(Map.of()));
        amendCalls(rules, KeepRoundedType::rewrite, "round", "bround");
        amendCalls(rules, KeepTypeOfHours::rewrite, "extract", "date_part");
        rules.injectResolutionRule(Rules.of(new NamePivotColumnsAsReleased()));
        rules.injectPlannerStrategy(session -> Fence.strategy());
        rules.injectColumnar(session -> Rules.beforeColumnarTransitions(new CompileLargeExpressionsApart()));
    }

    /** For a change of a call's type, which must be made before anything that uses the call is resolved. */
    private static void amendCalls(SparkSessionExtensions rules, UnaryOperator<Expression> rewrite, String... names) {
        FunctionRegistry builtin = FunctionRegistry$.MODULE$.builtin();
        for (String name : names) {
            FunctionIdentifier function = FunctionIdentifier.apply(name);
            rules.injectFunction(new Tuple3<>(
                    function,
                    builtin.lookupFunction(function).get(),
                    builtin.lookupFunctionBuilder(function).get().andThen(rewrite::apply)));
        }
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
            all.addAll(
                    indexOf("Resolution", all),
                    Stream.of(
                                    new DropUnusedCommonTables(),
                                    new FindViewColumnsByPosition(),
                                    new NameColumnsAsReleased(),
                                    new NameStructFieldsAsReleased(),
                                    new FreezeStars(this::resolve),
                                    new ResolveInsideOut(this::resolve),
                                    new FollowChangedTables(this::resolve))
                            .map(this::once)
                            .toList());
            all.add(indexOf("Post-Hoc Resolution", all), once(new KeepAnswers()));
            all.add(0, once(new LimitExpansion()));
            all.add(indexOf("Post-Hoc Resolution", all), once(new LimitExpansion()));
            all.replaceAll(batch -> new Batch(batch.name(), batch.strategy(), Corrections.amend(amend(batch.rules()))));
            this.batches = Scala.seq(all);
        }

        private LogicalPlan resolve(LogicalPlan part) {
            return new RuleExecutor<LogicalPlan>() {
                @Override
                public Seq<RuleExecutor<LogicalPlan>.Batch> batches() {
                    return Scala.seqOf(batches.apply(indexOf("Resolution", Scala.list(batches))));
                }
            }.execute(part);
        }

        private static Seq<Rule<LogicalPlan>> amend(Seq<Rule<LogicalPlan>> rules) {
            return Scala.seq(Scala.list(rules).stream()
                    .flatMap(rule -> rule.ruleName().endsWith("$ResolveReferences")
                            ? Stream.of(
                                    Rules.logical(new ExpandStarsAsReleased()),
                                    Rules.logical(new PreferGroupedColumns()),
                                    rule)
                            : Stream.of(rule))
                    .toList());
        }

        private static int indexOf(String name, List<RuleExecutor<LogicalPlan>.Batch> batches) {
            return Iterables.indexOf(batches, batch -> batch.name().equals(name));
        }

        private Batch once(UnaryOperator<LogicalPlan> rule) {
            return new Batch(rule.getClass().getSimpleName(), Once(), Scala.seqOf(Rules.logical(rule)));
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
