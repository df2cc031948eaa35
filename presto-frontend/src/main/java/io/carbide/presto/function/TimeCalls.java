package io.carbide.presto.function;

import java.time.Duration;
import java.time.Period;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Time functions that need more than the {@link Library} gives, mostly to reach forms by which partitions are pruned. */
final class TimeCalls {
    private static final Set<String> DATE_UNITS = Set.of("week", "month", "quarter", "year");
    private static final Set<String> CLOCK_UNITS = Set.of("millisecond", "second", "minute", "hour", "day");

    private TimeCalls() {}

    static Expression now(Call call) {
        return call.require(call.size() == 0).convert(new CurrentTimestamp(), SqlTypes.ZONED);
    }

    static Expression millis(Call call) {
        return call.compute(SqlTypes.DAY_TO_SECOND, values -> Duration.ofMillis(values.whole(0)));
    }

    static Expression months(Call call) {
        return call.compute(SqlTypes.YEAR_TO_MONTH, values -> Period.ofMonths(Math.toIntExact(values.whole(0))));
    }

    static Expression fromUnixtime(Call call) {
        Expression zoned = Library.resolve(call);
        return call.size() == 1 && !call.dialect().isTrino() ? Comparisons.instant(zoned) : zoned;
    }

    static Expression year(Call call) {
        if (call.size() != 1 || !isStoredTime(call.type(0))) {
            return Library.resolve(call);
        }
        return call.convert(
                new org.apache.spark.sql.catalyst.expressions.Year(call.convert(call.get(0), DataTypes.DateType)),
                DataTypes.LongType);
    }

    static Expression dateTrunc(Call call) {
        String unit =
                call.size() == 2 && call.get(0) instanceof Literal literal && literal.value() instanceof UTF8String text
                        ? text.toString().toLowerCase(Locale.ROOT)
                        : "";
        if (DATE_UNITS.contains(unit) && call.type(1) instanceof DateType) {
            return new TruncDate(call.get(1), call.get(0));
        }
        if ((DATE_UNITS.contains(unit) || CLOCK_UNITS.contains(unit)) && call.type(1) instanceof TimestampType) {
            return new TruncTimestamp(
                    call.get(0), call.get(1), Option.apply(call.dialect().zone().getId()));
        }
        return unit.equals("day") && call.type(1) instanceof DateType ? call.get(1) : Library.resolve(call);
    }

    private static boolean isStoredTime(DataType type) {
        return type instanceof DateType || type instanceof TimestampType;
    }
}
