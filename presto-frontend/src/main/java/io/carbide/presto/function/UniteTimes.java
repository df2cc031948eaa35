package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.MicroTimestamp;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.TimePrecision;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataTypes;

/**
 * Gives a date or timestamp the session's zone where a set operation puts it in one column with a timestamp with time zone, which Spark
 * takes for a row.
 *
 * <pre>
 * before:  SELECT now() UNION ALL SELECT at FROM t
 * after:   SELECT now() UNION ALL SELECT CAST(at AS timestamp with time zone) FROM t
 * </pre>
 */
public final class UniteTimes implements UnaryOperator<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveOperatorsUp(Scala.rewrite(node ->
                (node instanceof Union || node instanceof SetOperation) && node.childrenResolved() && !node.resolved()
                        ? node.mapChildren(part -> convert(part, Scala.list(node.children())))
                        : node));
    }

    private static LogicalPlan convert(LogicalPlan part, List<LogicalPlan> all) {
        List<Attribute> columns = Plans.output(part);
        List<NamedExpression> converted = IntStream.range(0, columns.size())
                .mapToObj(i -> isPlainTime(columns.get(i)) && all.stream().anyMatch(other -> isZoned(other, i))
                        ? zoned(columns.get(i), TimePrecision.in(part))
                        : columns.get(i))
                .toList();
        return converted.equals(columns) ? part : Plans.project(converted, part);
    }

    private static boolean isPlainTime(Attribute column) {
        return column.dataType().equals(DataTypes.TimestampType)
                || column.dataType().equals(DataTypes.DateType);
    }

    private static boolean isZoned(LogicalPlan part, int position) {
        return position < part.output().size()
                && part.output().apply(position).dataType().equals(SqlTypes.ZONED);
    }

    /** Presto's cast keeps the instant, also in an hour that the clocks repeat. */
    private static NamedExpression zoned(Attribute column, TimePrecision precision) {
        int digits = precision.hasMicros(column) ? MicroTimestamp.DIGITS : MicroTimestamp.PLAIN_DIGITS;
        List<Expression> arguments =
                List.of(column, Expressions.literal(null, SqlTypes.ZONED), Expressions.literalOf(digits));
        return Expressions.alias(Functions.resolve(Flavor.PRESTO, "cast", arguments), column.name());
    }
}
