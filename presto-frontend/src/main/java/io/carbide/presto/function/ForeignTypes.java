package io.carbide.presto.function;

import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import scala.Option;

/**
 * Turns Spark's TIMESTAMP_NTZ and intervals, which views and Parquet tables may hold, into the types that the dialect's
 * functions work on.
 */
final class ForeignTypes {
    private ForeignTypes() {}

    static Call converted(Call call) {
        return call.with(call.arguments().stream()
                .map(argument -> converted(call.with(argument).named("interval"), argument))
                .toArray(Expression[]::new));
    }

    private static Expression converted(Call alone, Expression argument) {
        DataType type = argument.dataType();
        if (type instanceof TimestampNTZType) {
            return new Cast(
                    argument,
                    DataTypes.TimestampType,
                    Option.apply(alone.dialect().zone().getId()));
        }
        if (type instanceof DayTimeIntervalType) {
            return alone.compute(SqlTypes.DAY_TO_SECOND, values -> Duration.of(values.whole(0), ChronoUnit.MICROS));
        }
        if (type instanceof YearMonthIntervalType) {
            return alone.compute(SqlTypes.YEAR_TO_MONTH, values -> Period.ofMonths((int) values.whole(0)));
        }
        if (isInside(type)) {
            throw ErrorCode.NOT_SUPPORTED.error(
                    "This dialect cannot compute with TIMESTAMP_NTZ or an interval inside %s. Use Spark's dialect",
                    type.sql());
        }
        return argument;
    }

    private static boolean isInside(DataType type) {
        return SqlTypes.parts(type).stream()
                .anyMatch(
                        part -> part instanceof TimestampNTZType || part instanceof AnsiIntervalType || isInside(part));
    }
}
