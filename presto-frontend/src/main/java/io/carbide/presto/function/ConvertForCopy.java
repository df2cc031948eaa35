package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.MultiplyDTInterval;
import org.apache.spark.sql.catalyst.expressions.MultiplyYMInterval;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedHint;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Gives the columns that COPY writes the types of Spark's that mean the same, and numbers those that have no name.
 *
 * <pre>
 * before:  the hint PRESTO_COPIED on  SELECT id, now(), INTERVAL '2' DAY
 * after:   SELECT id, instant(now()), 172800000 * INTERVAL '0.001' SECOND
 * </pre>
 */
public final class ConvertForCopy implements UnaryOperator<LogicalPlan> {
    public static final String HINT = "PRESTO_COPIED";

    /** The alias of an unnamed column after a {@code *}, whose number is known only when the query is analyzed. */
    public static final String UNNUMBERED_COLUMN = "_col#";

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(
                node -> node instanceof UnresolvedHint hint && hint.name().equals(HINT) && hint.childrenResolved()
                        ? convert(hint.child())
                        : node));
    }

    private static LogicalPlan convert(LogicalPlan query) {
        List<Alias> columns = new ArrayList<>();
        for (Attribute column : Plans.output(query)) {
            String name = column.name().equals(UNNUMBERED_COLUMN) ? "_col" + columns.size() : column.name();
            columns.add(Expressions.alias(convert(column, name), name));
        }
        return Plans.project(columns, query);
    }

    private static Expression convert(Attribute column, String name) {
        DataType type = column.dataType();
        if (SqlTypes.isInterval(type)) {
            Expression count = new GetStructField(column, 0, Option.empty());
            return type.equals(SqlTypes.DAY_TO_SECOND)
                    ? new MultiplyDTInterval(Expressions.literalOf(Duration.ofMillis(1)), count)
                    : new MultiplyYMInterval(Expressions.literalOf(Period.ofMonths(1)), count);
        }
        if (SqlTypes.isOnlyValue(type)) {
            return type.equals(SqlTypes.TIME)
                    ? Functions.resolve(
                            Flavor.TRINO, "cast", List.of(column, Expressions.literal(null, DataTypes.StringType)))
                    : new GetStructField(column, 0, Option.empty());
        }
        if (!type.equals(SqlTypes.ZONED) && !SqlTypes.ownTypesIn(type).isEmpty()) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "COPY cannot write %s, which has an interval, a time, a UUID, JSON or a timestamp with time zone inside. Cast that to varchar or timestamp",
                    name);
        }
        return Functions.resolve(Flavor.PRESTO, "stored", List.of(column));
    }
}
