package io.carbide.presto.function;

import io.carbide.engine.catalyst.Expressions;
import java.time.Duration;
import java.time.Period;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestamp;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Time functions that need more than the {@link Library} gives, mostly to reach forms by which partitions are pruned. */
final class TimeCalls {
    private static final Set<String> DATE_UNITS = Set.of("week", "month", "quarter", "year");
    private static final Set<String> CLOCK_UNITS = Set.of("millisecond", "second", "minute", "hour", "day");

    private static final String[] MYSQL_PARTS = {
        "%Y", "%y", "%m", "%c", "%M", "%b", "%d", "%e", "%j", "%a", "%W", "%H", "%k", "%i"
    };
    private static final String[] SPARK_PARTS = {"y", "y", "M", "M", "M", "M", "d", "d", "D", "E", "E", "H", "H", "m"};

    private TimeCalls() {}

    /** Joda's letters mean what Spark's do. One of MySQL's that is not known here keeps its %, which Spark's have none of. */
    static Optional<String> sparkPatternOf(String function, String pattern) {
        return switch (function) {
            case "format_datetime" -> Optional.of(pattern);
            case "date_format" -> Optional.of(StringUtils.replaceEach(pattern, MYSQL_PARTS, SPARK_PARTS));
            default -> Optional.empty();
        };
    }

    static Expression now(Call call) {
        return Casts.cast(
                call.require(call.size() == 0).with(new CurrentTimestamp()).named("cast"), SqlTypes.ZONED);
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

    /** A part of a date is Spark's own function, which pruning and summaries know. */
    static Expression part(Call call) {
        if (call.size() != 1 || !SqlTypes.isTime(call.type(0))) {
            return Library.resolve(call);
        }
        Expression date = call.convert(call.get(0), DataTypes.DateType);
        Option<String> zone = Option.apply(call.dialect().zone().getId());
        boolean hasClock = call.type(0) instanceof TimestampType;
        Expression part =
                switch (call.name()) {
                    case "year" -> new org.apache.spark.sql.catalyst.expressions.Year(date);
                    case "quarter" -> new Quarter(date);
                    case "month" -> new org.apache.spark.sql.catalyst.expressions.Month(date);
                    case "week" -> new WeekOfYear(date);
                    case "day" -> new DayOfMonth(date);
                    case "day_of_year" -> new DayOfYear(date);
                    case "day_of_week" -> new Add(new WeekDay(date), Expressions.literalOf(1), EvalMode.LEGACY());
                    case "hour" -> hasClock ? new Hour(call.get(0), zone) : Library.resolve(call);
                    case "minute" -> hasClock ? new Minute(call.get(0), zone) : Library.resolve(call);
                    default -> Library.resolve(call);
                };
        return call.convert(part, DataTypes.LongType);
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
}
