package io.carbide.engine.released;

import io.carbide.engine.interop.Scala;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.NaturalJoin;
import org.apache.spark.sql.catalyst.plans.UsingJoin;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.Seq;

/**
 * Leaves the column of a USING or NATURAL join out of the star of the side that the join did not take it from.
 *
 * <pre>
 * SELECT a.*, b.* FROM a JOIN b USING (k)   has one k,   where Spark 3.5 has two
 * </pre>
 *
 * Views and writes depend on the number of columns. {@code b.k} can still be selected by name.
 */
public final class ExpandStarsAsReleased implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.containsPattern(TreePattern.JOIN())
                ? plan.resolveOperatorsUp(Scala.rewrite(ExpandStarsAsReleased::rewrite))
                : plan;
    }

    private static LogicalPlan rewrite(LogicalPlan node) {
        if (node instanceof Project select && hasStarOverHiddenColumns(select)) {
            return new Project(expand(select.projectList(), select.child()), select.child());
        }
        return node instanceof Aggregate groups && hasStarOverHiddenColumns(groups)
                ? new Aggregate(
                        groups.groupingExpressions(),
                        expand(groups.aggregateExpressions(), groups.child()),
                        groups.child())
                : node;
    }

    private static boolean hasStarOverHiddenColumns(LogicalPlan select) {
        LogicalPlan input = select.children().head();
        return select.expressions().exists(UnresolvedStar.class::isInstance)
                && knowsItsColumns(input)
                && input.metadataOutput().nonEmpty();
    }

    /** Spark would resolve a condition and expand the stars above it in one pass. */
    private static boolean knowsItsColumns(LogicalPlan rows) {
        boolean passesColumnsOn = rows instanceof Filter
                || (rows instanceof Join join
                        && !(join.joinType() instanceof UsingJoin || join.joinType() instanceof NaturalJoin));
        return rows.resolved() || (passesColumnsOn && rows.children().forall(ExpandStarsAsReleased::knowsItsColumns));
    }

    private static Seq<NamedExpression> expand(Seq<NamedExpression> columns, LogicalPlan input) {
        LogicalPlan visible = new LocalRelation(input.output(), Scala.emptySeq(), false);
        return Scala.seq(Scala.list(columns).stream()
                .flatMap(column -> column instanceof UnresolvedStar star
                                && star.isQualifiedByTable(
                                        visible, SQLConf.get().resolver())
                        ? Scala.list(star.expand(visible, SQLConf.get().resolver())).stream()
                        : Stream.of(column))
                .toList());
    }
}
