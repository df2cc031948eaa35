package io.carbide.store.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.carbide.engine.catalyst.Expressions;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import scala.Option;

/** Wherever a key is said to give a longer period, evaluating both shows that it does. */
class TimeGrainTest {
    private static final BoundReference TIME = new BoundReference(0, DataTypes.TimestampType, true);
    private static final List<String> ZONES = List.of(
            "UTC",
            "Asia/Kolkata",
            "Europe/Berlin",
            "Europe/London",
            "America/St_Johns",
            "America/Havana",
            "America/Sao_Paulo",
            "Australia/Lord_Howe",
            "Pacific/Apia");

    private static Expression truncated(String unit, String zone) {
        return new TruncTimestamp(Expressions.literalOf(unit), TIME, Option.apply(zone));
    }

    private static List<Expression> functionsIn(String zone) {
        return List.of(
                truncated("hour", zone),
                truncated("day", zone),
                truncated("week", zone),
                truncated("month", zone),
                new Hour(TIME, Option.apply(zone)),
                Expressions.cast(TIME, DataTypes.DateType, ZoneId.of(zone)));
    }

    private static boolean gives(Expression key, Expression wanted, Instant from, Instant to) {
        TimeGrain finer = TimeGrain.of(key).orElseThrow();
        TimeGrain coarser = TimeGrain.of(wanted).orElseThrow();
        return finer.refines(coarser) && finer.keepsStepWith(coarser, from.toEpochMilli(), to.toEpochMilli());
    }

    @Test
    void aKeyThatIsSaidToGiveAPeriodDoesAroundEachChangeOfTheClocks() {
        int accepted = 0;
        for (String zone : ZONES) {
            for (ZoneOffsetTransition change : changesIn(zone)) {
                Instant from = change.getInstant().minus(Duration.ofHours(26));
                Instant to = change.getInstant().plus(Duration.ofHours(26));
                for (Expression key : Iterables.concat(functionsIn(zone), functionsIn("UTC"))) {
                    for (Expression wanted : functionsIn(zone)) {
                        if (gives(key, wanted, from, to)) {
                            accepted++;
                            checkBetween(from, to, key, wanted);
                        }
                    }
                }
            }
        }
        assertThat(accepted).isGreaterThan(100);
    }

    private static List<ZoneOffsetTransition> changesIn(String zone) {
        ZoneRules rules = ZoneId.of(zone).getRules();
        return Stream.iterate(
                        rules.nextTransition(Instant.parse("2010-01-01T00:00:00Z")),
                        Objects::nonNull,
                        change -> rules.nextTransition(change.getInstant()))
                .limit(4)
                .toList();
    }

    private static void checkBetween(Instant from, Instant to, Expression key, Expression wanted) {
        Expression start = Expressions.cast(
                key, DataTypes.TimestampType, TimeGrain.of(key).orElseThrow().zone());
        for (Instant time = from; time.isBefore(to); time = time.plusSeconds(599)) {
            InternalRow row = Expressions.row(DateTimeUtils.instantToMicros(time));
            assertThat(wanted.eval(Expressions.row(start.eval(row))))
                    .as("%s from %s at %s", wanted, key, time)
                    .isEqualTo(wanted.eval(row));
        }
    }

    @Test
    void hoursGiveTheDaysOfZonesThatBeginThemOnTheHour() {
        Instant from = Instant.parse("2025-01-01T00:00:00Z");
        Instant to = Instant.parse("2025-12-31T00:00:00Z");

        assertThat(ZONES.stream().filter(zone -> gives(truncated("hour", "UTC"), truncated("day", zone), from, to)))
                .containsExactly("UTC", "Europe/Berlin", "Europe/London", "America/Sao_Paulo", "Pacific/Apia");
        assertThat(gives(truncated("day", "UTC"), truncated("month", "Europe/London"), from, to))
                .isFalse();
        assertThat(gives(truncated("week", "UTC"), truncated("month", "UTC"), from, to))
                .isFalse();
    }
}
