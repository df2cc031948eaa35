package io.carbide.engine.faults;

import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataType$;
import scala.collection.Seq;

/**
 * Lets the value column of UNPIVOT hold the NULLs that any of its sources holds inside an array, a map or a struct.
 * Spark takes the type of the first source, and reads the NULLs of the others as zeros.
 *
 * <pre>
 * before:  x ARRAY&lt;INT NOT NULL&gt;, from array(1) and array(NULL)
 * after:   x ARRAY&lt;INT&gt;
 * </pre>
 */
public final class AllowNullsInUnpivotedValues implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(
                Scala.rewrite(node -> node instanceof Expand expand && expand.resolved() ? withNulls(expand) : node));
    }

    private static LogicalPlan withNulls(Expand expand) {
        List<Attribute> columns = new ArrayList<>(Plans.output(expand));
        for (Seq<Expression> row : Scala.list(expand.projections())) {
            for (int i = 0; i < columns.size(); i++) {
                DataType type = columns.get(i).dataType();
                DataType source = row.apply(i).dataType();
                if (type.sameType(source) && !DataType$.MODULE$.equalsIgnoreCompatibleNullability(source, type)) {
                    columns.set(i, columns.get(i).withDataType(type.asNullable()));
                }
            }
        }
        return columns.equals(Plans.output(expand))
                ? expand
                : new Expand(expand.projections(), Scala.seq(columns), expand.child());
    }
}
