package io.carbide.engine.released;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.GetColumnByOrdinal;
import org.apache.spark.sql.catalyst.analysis.GetViewColumnByNameAndOrdinal;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UpCast;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;

/**
 * Lets a stored view outlive the names that Spark generated for its columns.
 *
 * <pre>
 * the column named "(a + 1)" of SELECT k, a + 1 FROM t   becomes   the second column of SELECT k, a + 1 FROM t
 * </pre>
 *
 * Without a star, the view's text alone decides which columns it has and in what order, so these are the same columns.
 */
public final class FindViewColumnsByPosition implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        if (!(plan instanceof Project view)
                || !view.projectList().exists(FindViewColumnsByPosition::isFoundByName)
                || !view.child().containsPattern(TreePattern.UNRESOLVED_ALIAS())
                || Plans.expressions(view.child()).stream().anyMatch(Star.class::isInstance)) {
            return plan;
        }
        List<NamedExpression> columns = Scala.list(view.projectList());
        return Plans.project(
                IntStream.range(0, columns.size())
                        .mapToObj(position -> at(position, (Expression) columns.get(position)))
                        .toList(),
                view.child());
    }

    private static boolean isFoundByName(NamedExpression column) {
        return column instanceof Alias alias
                && alias.child() instanceof UpCast cast
                && cast.child() instanceof GetViewColumnByNameAndOrdinal;
    }

    private static NamedExpression at(int position, Expression column) {
        return (NamedExpression) Plans.transformUp(
                column,
                part -> part instanceof GetViewColumnByNameAndOrdinal
                        ? new GetColumnByOrdinal(position, DataTypes.NullType)
                        : part);
    }
}
