package io.carbide.presto.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.MonotonicFunction;
import io.carbide.store.values.ValueSet;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares what pruning keeps with plain evaluation, at the times where zones behave worst. */
class TimeOrderTest {
    private static final Expression TS = new BoundReference(0, DataTypes.TimestampType, true);
    private static final long HOUR = 3_600_000;

    private Dialect dialect = new Dialect(Flavor.TRINO, ZoneId.of("America/New_York"));

    private Expression call(String name, Object... arguments) {
        return Functions.resolve(new Call(
                name,
                dialect,
                Arrays.stream(arguments)
                        .map(value -> value instanceof Expression given ? given : Expressions.literalOf(value))
                        .toList()));
    }

    private Expression cast(Expression value, DataType type) {
        return call("cast", value, Expressions.literal(null, type));
    }

    private List<Expression> functions(String otherZone) {
        Expression elsewhere = call("at_timezone", TS, otherZone);
        return List.of(
                call("date_format", TS, "%Y-%m-%d %H:%i"),
                cast(call("format_datetime", TS, "yyyyMMdd"), DataTypes.IntegerType),
                call("substr", cast(TS, DataTypes.StringType), 1, 16),
                call("to_iso8601", elsewhere),
                call("to_unixtime", TS),
                cast(elsewhere, DataTypes.DateType),
                cast(elsewhere, DataTypes.TimestampType),
                Comparisons.instant(elsewhere),
                Comparisons.instant(call("date_trunc", "day", elsewhere)),
                cast(call("at_timezone", call("with_timezone", TS, otherZone), "Asia/Tokyo"), DataTypes.StringType),
                call("add", TS, call("millis", 8 * HOUR)),
                call("add", TS, call("millis", HOUR / 2)),
                call("subtract", TS, call("millis", 2 * HOUR)),
                call("date_add", "hour", -24, TS));
    }

    @ParameterizedTest
    @CsvSource({
        "TRINO, Europe/Berlin, Europe/Berlin, 2025-10-26T01:00:00Z",
        "TRINO, Europe/Berlin, Europe/London, 2025-10-26T01:00:00Z",
        "PRESTO, UTC, Europe/Berlin, 2025-10-26T01:00:00Z",
        // Eight hours before the clocks skip an hour, and when another zone's clocks show the skipped hour.
        "TRINO, Europe/Berlin, Asia/Tokyo, 2025-03-29T17:30:00Z",
        "TRINO, UTC, Europe/Berlin, 2025-03-30T02:30:00Z",
        // Clocks went back from 00:01 to 23:01 of the day before.
        "TRINO, UTC, America/St_Johns, 2010-11-07T02:31:00Z",
        "PRESTO, America/St_Johns, UTC, 2010-11-07T02:31:00Z",
        // The local year reaches five digits.
        "TRINO, UTC, Pacific/Kiritimati, 9999-12-31T10:00:00Z"
    })
    void neverLosesAValue(Flavor flavor, ZoneId session, String otherZone, Instant around) {
        dialect = new Dialect(flavor, session);
        List<Long> times = LongStream.rangeClosed(-5, 5)
                .flatMap(step -> LongStream.of(-1, 0).map(by -> (around.toEpochMilli() + step * HOUR / 3 + by) * 1000))
                .boxed()
                .toList();
        for (Expression expression : functions(otherZone)) {
            MonotonicFunction function = MonotonicFunction.of(expression).orElseThrow();
            List<Key> values = times.stream()
                    .map(time -> new Domain(expression.dataType()).keyOf(expression.eval(Expressions.row(time))))
                    .toList();
            for (Key value : values.stream().distinct().toList()) {
                ValueSet from = function.preimage(ValueSet.range(value, null));
                ValueSet below = function.preimage(ValueSet.range(null, value));
                assertThat(IntStream.range(0, times.size()))
                        .as("%s beside %s", expression, value)
                        .allMatch(i -> (values.get(i).compareTo(value) < 0 ? below : from)
                                .contains(new Key.Whole(times.get(i))));
            }
        }
    }

    @Test
    void declinesWhatKeepsNoOrder() {
        Expression text = new BoundReference(1, DataTypes.StringType, true);
        assertThat(List.of(
                        call("date_format", TS, "%d-%m-%Y"),
                        call("date_format", TS, "%Y-%c"),
                        call("date_format", TS, "%y-%m"),
                        call("date_format", TS, "%Y-%m-%d %h"),
                        call("date_format", TS, "%Y-%m-%U"),
                        call("date_format", TS, text),
                        call("format_datetime", TS, "yyyy-MMM"),
                        call("format_datetime", TS, "yyyy-mm-dd"),
                        // In New York the first instant lies in the year 1 before our era.
                        call("format_datetime", TS, "YYYY-MM-dd"),
                        cast(call("date_format", TS, "%Y%m%d%H%i"), DataTypes.IntegerType),
                        cast(call("date_format", TS, "-%Y"), DataTypes.IntegerType),
                        call("substr", cast(TS, DataTypes.StringType), 6, 2),
                        cast(call("at_timezone", TS, text), DataTypes.DateType),
                        cast(call("at_timezone", TS, "Mars"), DataTypes.DateType),
                        cast(cast(TS, SqlTypes.TIME), DataTypes.StringType),
                        call("add", TS, call("millis", 25 * HOUR)),
                        call("add", TS, call("months", 1L))))
                .allMatch(expression -> MonotonicFunction.of(expression).isEmpty());
    }
}
