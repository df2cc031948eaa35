package io.carbide.presto.function;

import io.carbide.engine.catalyst.Plans;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Finds the types that a query wants of its parameters: each is analyzed as a numbered NULL, and seen to be cast. */
public final class ParameterTypes {
    static final String MARKER = "parameter";

    private ParameterTypes() {}

    /** Spark SQL to stand in for the parameter at a position. */
    public static String marker(int position, Flavor flavor) {
        return flavor.sparkName(MARKER) + "(" + position + ")";
    }

    static Expression resolve(Call call) {
        return call.compute(DataTypes.NullType, values -> null);
    }

    /** By position. A parameter that would take any type is left out. */
    public static Map<Integer, DataType> in(LogicalPlan analyzed) {
        Map<Integer, DataType> types = new HashMap<>();
        for (Expression expression : Plans.expressions(analyzed)) {
            if (expression instanceof Cast cast
                    && cast.child() instanceof Operation marker
                    && marker.prettyName().equals(MARKER)) {
                types.putIfAbsent((Integer) marker.children().head().eval(null), cast.dataType());
            }
        }
        return types;
    }
}
