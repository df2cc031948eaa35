package io.carbide.engine.released;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedExtractValue;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/**
 * Names a struct's field by its position where its value is taken from a map, a struct or an array's element.
 *
 * <pre>
 * struct(m['a'])   has the field col1,   where Spark 3.5 has a
 * </pre>
 *
 * The names show in the type and in JSON. Those that the statement gives are kept.
 */
public final class NameStructFieldsAsReleased implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.containsPattern(TreePattern.CREATE_NAMED_STRUCT())
                ? plan.resolveExpressions(
                        Scala.rewrite(part -> part instanceof CreateNamedStruct struct ? rewrite(struct) : part))
                : plan;
    }

    private static Expression rewrite(CreateNamedStruct struct) {
        List<Expression> namesAndValues = new ArrayList<>(Scala.list(struct.children()));
        for (int name = 0; name + 1 < namesAndValues.size(); name += 2) {
            if (namesAndValues.get(name + 1) instanceof UnresolvedExtractValue value
                    && value.extraction() == namesAndValues.get(name)) {
                namesAndValues.set(name, Expressions.literalOf("col" + (name / 2 + 1)));
            }
        }
        return struct.withNewChildren(Scala.seq(namesAndValues));
    }
}
