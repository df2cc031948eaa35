package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedHint;
import scala.Option;

/**
 * Turns a timestamp with time zone that is about to be stored into the TIMESTAMP of the same instant.
 *
 * <pre>
 * before:  the hint PRESTO_STORED on  SELECT id, now()
 * after:   SELECT id, instant(now())
 * </pre>
 *
 * Every other column passes, but without its comment, which a new table does not inherit in Presto.
 */
public final class ConvertForStorage implements UnaryOperator<LogicalPlan> {
    public static final String HINT = "PRESTO_STORED";

    /** For the rows of a table that exists, whose column decides between the instant and the text. */
    public static final String INSERT_HINT = "PRESTO_INSERTED";

    private static final Map<String, String> FUNCTIONS = Map.of(HINT, "stored", INSERT_HINT, Casts.ASSIGNED);
    private static final String COMMENT = "comment";

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(node ->
                node instanceof UnresolvedHint hint && FUNCTIONS.containsKey(hint.name()) && hint.childrenResolved()
                        ? convert(hint.child(), FUNCTIONS.get(hint.name()))
                        : node));
    }

    private static LogicalPlan convert(LogicalPlan query, String function) {
        return Plans.project(
                Plans.output(query).stream()
                        .map(column -> {
                            Expression stored = Functions.resolve(Flavor.PRESTO, function, List.of(column));
                            return stored == column
                                    ? withoutComment(column)
                                    : (NamedExpression) Expressions.alias(stored, column.name());
                        })
                        .toList(),
                query);
    }

    private static NamedExpression withoutComment(Attribute column) {
        return column.metadata().contains(COMMENT)
                ? new Alias(
                        column,
                        column.name(),
                        NamedExpression.newExprId(),
                        Scala.emptySeq(),
                        Option.empty(),
                        Scala.seqOf(COMMENT))
                : column;
    }
}
