package io.carbide.presto.function;

import io.carbide.engine.interop.Scala;
import io.carbide.store.values.OrderedCall.Step;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Tells pruning which operations keep the order of a date or time, as {@code date_format(ts, '%Y-%m')} does. */
final class TimeOrder {
    /** Fields of fixed width from the year downwards. Any fixed text may stand where {@code _} does. */
    private static final String MYSQL = "_%Y(_%m(_%d(_(%T|%H(_%i(_%[sS])?)?))?)?)?_";

    private static final String JODA = "_(yyyy|YYYY)(_MM(_dd(_HH(_mm(_ss(_SSS)?)?)?)?)?)?_";
    private static final Pattern SORTABLE_MYSQL = Pattern.compile(MYSQL.replace("_", "[^%]*+"));
    private static final Pattern SORTABLE_JODA = Pattern.compile(JODA.replace("_", "(?:[^A-Za-z']|'[^']+')*+"));
    private static final Pattern DIGITS =
            Pattern.compile((MYSQL + "|" + JODA).replace("%T|", "").replace("_", ""));

    private static final Set<String> WHOLE_DAYS = Set.of("day", "week", "month", "quarter", "year");
    private static final Duration MAX_SHIFT = Duration.ofDays(1);

    private TimeOrder() {}

    static Optional<Step> of(Operation call) {
        List<Expression> arguments = Scala.list(call.children());
        int[] varying = IntStream.range(0, arguments.size())
                .filter(i -> !arguments.get(i).foldable())
                .toArray();
        if (varying.length != 1) {
            return Optional.empty();
        }
        Expression argument = arguments.get(varying[0]);
        try {
            return SqlTypes.isTime(argument.dataType())
                    ? ofTime(call, varying[0], argument)
                    : when(readsDigits(call, argument), new Step(argument, List.of(), false));
        } catch (DateTimeException unknownZone) {
            return Optional.empty();
        }
    }

    private static Optional<Step> ofTime(Operation call, int position, Expression time) {
        Step plain = new Step(time, List.of(call.zone()), false);
        Step shifting = new Step(time, List.of(call.zone()), true);
        return switch (call.prettyName() + "/" + position) {
            case "cast/0", "try_cast/0" -> {
                DataType to = call.dataType();
                boolean dropsZone = time.dataType().equals(SqlTypes.ZONED) && to instanceof TimestampType;
                yield when(SqlTypes.isTime(to) || to instanceof StringType, dropsZone ? shifting : plain);
            }
            case "to_iso8601/0", "to_unixtime/0", "last_day_of_month/0" -> Optional.of(plain);
            case "date_format/0" -> when(matches(call, SORTABLE_MYSQL), plain);
            case "format_datetime/0" -> when(matches(call, SORTABLE_JODA), plain);
            case "date_trunc/1" -> when(WHOLE_DAYS.contains(unitOf(call)), plain);
            case "at_timezone/0" -> zoneOf(call).map(zone -> new Step(time, List.of(zone), false));
            case "with_timezone/0" -> zoneOf(call).map(zone -> new Step(time, List.of(call.zone(), zone), true));
            case "add/0", "subtract/0" ->
                when(
                        constant(call, 1) instanceof Duration length
                                && length.abs().compareTo(MAX_SHIFT) <= 0,
                        shifting);
            case "date_add/2" ->
                when(
                        unitOf(call).equals("hour")
                                && constant(call, 1) instanceof Long hours
                                && Math.abs(hours.doubleValue()) <= MAX_SHIFT.toHours(),
                        shifting);
            default -> Optional.empty();
        };
    }

    /** {@code CAST(date_format(ts, '%Y%m%d') AS integer)}. */
    private static boolean readsDigits(Operation call, Expression text) {
        return Set.of("cast", "try_cast").contains(call.prettyName())
                && (call.dataType() instanceof IntegerType || call.dataType() instanceof LongType)
                && text instanceof Operation format
                && Set.of("date_format", "format_datetime").contains(format.prettyName())
                && matches(format, DIGITS);
    }

    private static Optional<Step> when(boolean keepsOrder, Step step) {
        return keepsOrder ? Optional.of(step) : Optional.empty();
    }

    private static boolean matches(Operation call, Pattern formats) {
        return constant(call, 1) instanceof String format
                && formats.matcher(format).matches();
    }

    private static String unitOf(Operation call) {
        return String.valueOf(constant(call, 0)).toLowerCase(Locale.ROOT);
    }

    private static Optional<ZoneId> zoneOf(Operation call) {
        Object zone = constant(call, 1);
        if (zone instanceof Duration offset) {
            return Optional.of(TimeText.zoneAt(offset));
        }
        return zone instanceof String name ? Optional.of(ZoneId.of(name)) : Optional.empty();
    }

    private static @Nullable Object constant(Operation call, int position) {
        Expression argument = call.children().apply(position);
        return argument.foldable() ? Values.toJava(argument.eval(null), argument.dataType(), call.dialect()) : null;
    }
}
