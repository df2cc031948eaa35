package io.carbide.engine.large;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** How large each column's expression would be with those of the columns that it is computed from written into it. */
final class ColumnWeights {
    /** What a step of computing weighs beside its operators, so that many small steps count as large too. */
    private static final int STEP = 10;

    private final Map<ExprId, Integer> weights = new HashMap<>();

    /** Notes the columns that an operator makes. Those of its inputs must have been noted. */
    void note(LogicalPlan operator) {
        for (Alias column : aliasesOf(operator)) {
            long operators = Plans.find(column.child(), Expression.class).stream()
                    .filter(part -> part.children().nonEmpty() && !isIdleCast(part))
                    .count();
            long own = operators == 0 ? 0 : operators + STEP;
            weights.put(column.exprId(), Ints.saturatedCast(own + inheritedBy(column)));
        }
        if (operator instanceof Union union) {
            List<Attribute> columns = Plans.output(union.children().head());
            for (LogicalPlan branch : Scala.list(union.children())) {
                Streams.forEachPair(
                        columns.stream(),
                        Plans.output(branch).stream(),
                        (column, source) -> weights.merge(column.exprId(), weightOf(source), Math::max));
            }
        }
    }

    /** Takes the columns for stored ones from here on. */
    void forget(List<Attribute> columns) {
        columns.forEach(column -> weights.remove(column.exprId()));
    }

    /** What writing its columns out would add to an expression. */
    long inheritedBy(Expression expression) {
        return Plans.find(expression, Attribute.class).stream()
                .mapToLong(this::weightOf)
                .sum();
    }

    int weightOf(Attribute column) {
        return weights.getOrDefault(column.exprId(), 0);
    }

    static List<Alias> aliasesOf(LogicalPlan operator) {
        return Scala.list(operator.expressions()).stream()
                .filter(Alias.class::isInstance)
                .map(Alias.class::cast)
                .toList();
    }

    /** A view has one for each column. */
    static boolean isIdleCast(Expression expression) {
        return expression instanceof Cast cast
                && cast.dataType().equals(cast.child().dataType());
    }
}
