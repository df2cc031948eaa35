package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.NaturalJoin;
import org.apache.spark.sql.catalyst.plans.UsingJoin;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.UnknownRuleId$;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Matches the columns of a natural join as all other names are matched. Spark compares their spelling, and makes a
 * product of the tables if none is the same.
 *
 * <pre>
 * before:  (SELECT 1 AS K) NATURAL JOIN (SELECT 1 AS k)
 * after:   (SELECT 1 AS K) JOIN (SELECT 1 AS k) USING (K)
 * </pre>
 */
public final class MatchNaturalJoinColumns implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUpWithPruning(
                tree -> tree.containsPattern(TreePattern.NATURAL_LIKE_JOIN()),
                UnknownRuleId$.MODULE$,
                Scala.rewrite(node -> node instanceof Join join
                                && join.joinType() instanceof NaturalJoin natural
                                && join.childrenResolved()
                                && join.condition().isEmpty()
                        ? new Join(
                                join.left(),
                                join.right(),
                                new UsingJoin(natural.tpe(), Scala.seq(commonNames(join))),
                                join.condition(),
                                join.hint())
                        : node));
    }

    private static List<String> commonNames(Join join) {
        boolean isExact = SQLConf.get().caseSensitiveAnalysis();
        return Plans.output(join.left()).stream()
                .map(Attribute::name)
                .filter(name -> Plans.output(join.right()).stream()
                        .anyMatch(other -> isExact ? name.equals(other.name()) : name.equalsIgnoreCase(other.name())))
                .distinct()
                .toList();
    }
}
