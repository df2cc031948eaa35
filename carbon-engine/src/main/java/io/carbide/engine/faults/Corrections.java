package io.carbide.engine.faults;

import io.carbide.engine.Rules;
import io.carbide.engine.Scala;
import io.carbide.engine.assign.AssignToSparkTables;
import io.carbide.engine.assign.CommonTypes;
import io.carbide.engine.large.LeaveLongSumsAsWritten;
import io.carbide.engine.large.PlaceFences;
import io.carbide.engine.large.PushFiltersThroughFences;
import io.carbide.engine.large.UniteConstantRows;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.collection.Seq;

/** Where each correction of a wrong answer of Spark's stands among the rules of Spark's analyzer and optimizer. */
public final class Corrections {
    public static final Map<String, String> SETTINGS = Map.of(
            // NULL IN (no rows) is false.
            "spark.sql.legacy.nullInEmptyListBehavior", "false",
            // The filter of EXCEPT's right side would be applied to whichever columns of the left have the same names.
            "spark.sql.optimizer.replaceExceptWithFilter", "false");

    private Corrections() {}

    /** The rules of one of Spark's batches, with the corrections and the guards for large plans among them. */
    public static Seq<Rule<LogicalPlan>> amend(Seq<Rule<LogicalPlan>> rules) {
        return Rules.stoppable(Scala.seq(
                Scala.list(rules).stream().flatMap(Corrections::inPlaceOf).toList()));
    }

    private static Stream<Rule<LogicalPlan>> inPlaceOf(Rule<LogicalPlan> spark) {
        return switch (spark.ruleName().replaceFirst(".*[.$]", "")) {
            case "ResolveNaturalAndUsingJoin" -> Stream.of(rule(new MatchNaturalJoinColumns()), spark);
            case "CombinedTypeCoercionRule" -> Stream.of(rule(new KeepUnknownOfHugeBounds()), spark);
            case "ResolveInlineTables" -> Stream.of(rule(CommonTypes::checkValues), spark);
            case "ResolveUnpivot" -> Stream.of(spark, rule(new AllowNullsInUnpivotedValues()));
            case "ExtractGenerator" -> Stream.of(spark, rule(new FilterGroupsBeforeWindows()));
            case "PreprocessTableInsertion" ->
                Stream.of(rule(new AssignToSparkTables()), spark, rule(new FillCharColumnsWithStrings()));
            // It has been through all subqueries as a part of the whole plan, and would be again at each level.
            case "FinishAnalysis" ->
                Stream.of(rule(plan -> plan instanceof Subquery && plan.containsPattern(TreePattern.PLAN_EXPRESSION())
                        ? plan
                        : spark.apply(plan)));
            case "InlineCTE" ->
                Stream.of(
                        spark,
                        rule(new MoveSubqueriesAboveAggregate()),
                        rule(new DrawRandomValuesOnce()),
                        rule(new UnnestSubqueries()),
                        rule(new AddGrandTotal()),
                        rule(new WidenRangeFrames()),
                        rule(new CompareElementsByValue()),
                        rule(new PlaceFences()));
            case "ConvertToLocalRelation" -> Stream.of(rule(new UniteConstantRows()), spark);
            case "PushDownPredicates" -> Stream.of(spark, rule(new PushFiltersThroughFences()));
            case "ReorderAssociativeOperator" ->
                Stream.of(rule(KeepOperationsApart.ARITHMETIC), rule(new LeaveLongSumsAsWritten(spark)));
            case "SimplifyCasts" -> Stream.of(rule(KeepOperationsApart.CASTS), spark);
            case "UnwrapCastInBinaryComparison" -> Stream.of(rule(new CompareOddDaysAsDates(spark)));
            case "CombineConcats" -> Stream.of(rule(KeepOperationsApart.CONCATS), spark);
            // It takes lower(upper(s)) for lower(s), which differs for letters such as the dotless i.
            case "SimplifyCaseConversionExpressions" -> Stream.empty();
            case "RewritePredicateSubquery" ->
                Stream.of(
                        rule(new MoveSubqueriesAboveAggregate()),
                        rule(new KeepUnknownOfIn()),
                        spark,
                        rule(new FoldComparisonsWithNull()));
            // It would put a merged subquery above the named query that it reads, where that is unknown.
            case "MergeScalarSubqueries" ->
                Stream.of(rule(plan -> plan.containsPattern(TreePattern.CTE()) ? plan : spark.apply(plan)));
            default -> Stream.of(spark);
        };
    }

    private static Rule<LogicalPlan> rule(UnaryOperator<LogicalPlan> correction) {
        return Rules.logical(correction);
    }
}
