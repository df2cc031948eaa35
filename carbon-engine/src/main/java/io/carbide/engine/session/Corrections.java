package io.carbide.engine.session;

import io.carbide.engine.assign.AssignToSparkTables;
import io.carbide.engine.assign.CommonTypes;
import io.carbide.engine.catalyst.MarkMicrosOfValues;
import io.carbide.engine.catalyst.Passage;
import io.carbide.engine.catalyst.Rules;
import io.carbide.engine.faults.AddGrandTotal;
import io.carbide.engine.faults.AllowNullsInUnpivotedValues;
import io.carbide.engine.faults.CompareElementsByValue;
import io.carbide.engine.faults.CompareOddDaysAsDates;
import io.carbide.engine.faults.DrawBelowAggregates;
import io.carbide.engine.faults.DrawRandomValuesOnce;
import io.carbide.engine.faults.FillCharColumnsWithStrings;
import io.carbide.engine.faults.FilterGroupsBeforeWindows;
import io.carbide.engine.faults.FoldComparisonsWithNull;
import io.carbide.engine.faults.GiveViewsFreshColumns;
import io.carbide.engine.faults.KeepOperationsApart;
import io.carbide.engine.faults.KeepUnknownOfHugeBounds;
import io.carbide.engine.faults.KeepUnknownOfIn;
import io.carbide.engine.faults.MatchNaturalJoinColumns;
import io.carbide.engine.faults.MoveSubqueriesAboveAggregate;
import io.carbide.engine.faults.MoveSubqueriesOutOfOn;
import io.carbide.engine.faults.UnnestSubqueries;
import io.carbide.engine.faults.WidenRangeFrames;
import io.carbide.engine.internals.SparkRule;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.large.CompileLargeExpressionsApart;
import io.carbide.engine.large.LeaveLongSumsAsWritten;
import io.carbide.engine.large.LimitExpansion;
import io.carbide.engine.large.PlaceFences;
import io.carbide.engine.large.PushFiltersThroughFences;
import io.carbide.engine.large.ResolveInsideOut;
import io.carbide.engine.large.UniteConstantRows;
import io.carbide.engine.released.DropUnusedCommonTables;
import io.carbide.engine.released.ExpandStarsAsReleased;
import io.carbide.engine.released.FindViewColumnsByPosition;
import io.carbide.engine.released.KeepAnswers;
import io.carbide.engine.released.KeepRoundedType;
import io.carbide.engine.released.KeepTypeOfHours;
import io.carbide.engine.released.NameColumnsAsReleased;
import io.carbide.engine.released.NamePivotColumnsAsReleased;
import io.carbide.engine.released.NameStructFieldsAsReleased;
import io.carbide.engine.released.PreferGroupedColumns;
import io.carbide.engine.statement.CurrentStatement;
import io.carbide.engine.statement.RestrictTables;
import io.carbide.engine.tuning.ComputeCommonTablesOnce;
import io.carbide.engine.tuning.OrderJoinsOfAnyInput;
import io.carbide.engine.views.FollowChangedTables;
import io.carbide.engine.views.FreezeStars;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.EliminateLimits;
import org.apache.spark.sql.catalyst.optimizer.OptimizeOneRowPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Tuple3;
import scala.collection.Seq;

/**
 * Where each of the engine's own rules stands among Spark's. They correct wrong answers, keep those of earlier releases, and
 * keep large plans cheap. Every session has them; the rules that other modules add are ordered by the service's RuleOrder.
 */
public final class Corrections {
    public static final Map<String, String> SETTINGS = Map.of(
            // NULL IN (no rows) is false.
            "spark.sql.legacy.nullInEmptyListBehavior", "false",
            // The filter of EXCEPT's right side would be applied to whichever columns of the left have the same names.
            "spark.sql.optimizer.replaceExceptWithFilter", "false",
            // They take the estimate of a stage that is still running for the most rows that it can have.
            "spark.sql.adaptive.optimizer.excludedRules",
                    EliminateLimits.ruleName() + "," + OptimizeOneRowPlan.ruleName());

    private Corrections() {}

    /** The rules for which Spark has a hook. */
    static void addTo(SparkSessionExtensions rules) {
        amendCalls(rules, KeepRoundedType::rewrite, "round", "bround");
        amendCalls(rules, KeepTypeOfHours::rewrite, "extract", "date_part");
        rules.injectResolutionRule(Rules.of(new NamePivotColumnsAsReleased()));
        rules.injectPlannerStrategy(session -> Passage.strategy());
        rules.injectColumnar(session -> Rules.beforeColumnarTransitions(new CompileLargeExpressionsApart()));
    }

    /** These run once, before any rule of the analyzer's. */
    static List<UnaryOperator<LogicalPlan>> beforeAnalysis() {
        return List.of(new LimitExpansion());
    }

    /** @param resolve runs the analyzer's resolution on a part of the plan */
    static List<UnaryOperator<LogicalPlan>> beforeResolution(UnaryOperator<LogicalPlan> resolve) {
        return List.of(
                new DropUnusedCommonTables(),
                new FindViewColumnsByPosition(),
                new NameColumnsAsReleased(),
                new NameStructFieldsAsReleased(),
                new FreezeStars(resolve),
                new ResolveInsideOut(resolve),
                new FollowChangedTables(resolve));
    }

    static List<UnaryOperator<LogicalPlan>> afterResolution() {
        return List.of(new KeepAnswers(), new DrawBelowAggregates(), new LimitExpansion());
    }

    /** The rules of one batch with Carbide's among them. Each first fails if the statement has been stopped. */
    static Seq<Rule<LogicalPlan>> amend(Seq<Rule<LogicalPlan>> batch) {
        List<Rule<LogicalPlan>> amended = new ArrayList<>();
        for (Rule<LogicalPlan> rule : Scala.list(batch)) {
            Optional<SparkRule> known = SparkRule.of(rule);
            amended.addAll(known.isPresent() ? inPlaceOf(known.get(), rule).toList() : List.of(rule));
        }
        amended.replaceAll(
                rule -> Rules.preceded(() -> CurrentStatement.control().checkCancelled(), rule));
        return Scala.seq(amended);
    }

    private static Stream<Rule<LogicalPlan>> inPlaceOf(SparkRule known, Rule<LogicalPlan> spark) {
        return switch (known) {
            case RESOLVE_RELATIONS -> Stream.of(rule(new GiveViewsFreshColumns(spark)), rule(new RestrictTables()));
            case FIND_DATA_SOURCE_TABLE -> Stream.of(spark, rule(new RestrictTables()));
            case RESOLVE_REFERENCES ->
                Stream.of(rule(new ExpandStarsAsReleased()), rule(new PreferGroupedColumns()), spark);
            case RESOLVE_NATURAL_AND_USING_JOIN -> Stream.of(rule(new MatchNaturalJoinColumns()), spark);
            case COMBINED_TYPE_COERCION_RULE -> Stream.of(rule(new KeepUnknownOfHugeBounds()), spark);
            case RESOLVE_INLINE_TABLES ->
                Stream.of(rule(CommonTypes::checkValues), rule(new MarkMicrosOfValues(spark::apply)), spark);
            case RESOLVE_UNPIVOT -> Stream.of(spark, rule(new AllowNullsInUnpivotedValues()));
            case EXTRACT_GENERATOR -> Stream.of(spark, rule(new FilterGroupsBeforeWindows()));
            case PREPROCESS_TABLE_INSERTION ->
                Stream.of(rule(new AssignToSparkTables()), spark, rule(new FillCharColumnsWithStrings()));
            // It has been through all subqueries as a part of the whole plan, and would be again at each level.
            case FINISH_ANALYSIS ->
                Stream.of(rule(plan -> plan instanceof Subquery && plan.containsPattern(TreePattern.PLAN_EXPRESSION())
                        ? plan
                        : spark.apply(plan)));
            case INLINE_CTE ->
                Stream.of(
                        rule(new ComputeCommonTablesOnce(spark)),
                        rule(new MoveSubqueriesOutOfOn()),
                        rule(new MoveSubqueriesAboveAggregate()),
                        rule(new DrawRandomValuesOnce()),
                        rule(new UnnestSubqueries()),
                        rule(new AddGrandTotal()),
                        rule(new WidenRangeFrames()),
                        rule(new CompareElementsByValue()),
                        rule(new PlaceFences()));
            case CONVERT_TO_LOCAL_RELATION -> Stream.of(rule(new UniteConstantRows()), spark);
            case PUSH_DOWN_PREDICATES -> Stream.of(spark, rule(new PushFiltersThroughFences()));
            case REORDER_ASSOCIATIVE_OPERATOR ->
                Stream.of(rule(KeepOperationsApart.ARITHMETIC), rule(new LeaveLongSumsAsWritten(spark)));
            case SIMPLIFY_CASTS -> Stream.of(rule(KeepOperationsApart.CASTS), spark);
            // This rule and the simplification of LIKE, which comes earlier, copy an operand.
            case UNWRAP_CAST_IN_BINARY_COMPARISON ->
                Stream.of(rule(new CompareOddDaysAsDates(spark)), rule(new DrawRandomValuesOnce()));
            case COMBINE_CONCATS -> Stream.of(rule(KeepOperationsApart.CONCATS), spark);
            // It takes lower(upper(s)) for lower(s), which differs for letters such as the dotless i.
            case SIMPLIFY_CASE_CONVERSION_EXPRESSIONS -> Stream.empty();
            case REWRITE_PREDICATE_SUBQUERY ->
                Stream.of(
                        rule(new MoveSubqueriesAboveAggregate()),
                        rule(new KeepUnknownOfIn()),
                        spark,
                        rule(new FoldComparisonsWithNull()));
            case COST_BASED_JOIN_REORDER -> Stream.of(rule(new OrderJoinsOfAnyInput(spark)));
            // It would put a merged subquery above the named query that it reads, where that is unknown.
            case MERGE_SCALAR_SUBQUERIES ->
                Stream.of(rule(plan -> plan.containsPattern(TreePattern.CTE()) ? plan : spark.apply(plan)));
        };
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

    private static Rule<LogicalPlan> rule(UnaryOperator<LogicalPlan> correction) {
        return Rules.logical(correction);
    }
}
