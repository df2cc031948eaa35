package io.carbide.store.values;

import io.carbide.engine.catalyst.Plans;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;

/**
 * The clocks that an order-preserving expression reads.
 *
 * @param zones one for each reading, unless they {@linkplain #areOne are one}
 * @param shifts how many of its steps move the time
 */
record Clocks(List<ZoneId> zones, long shifts) {
    /** No zone has moved its clocks by more, no two zones are further apart, and no step shifts further. */
    private static final long TWO_DAYS = 2 * Domain.MILLIS_PER_DAY;

    static Clocks readBy(Expression expression) {
        List<OrderedCall.Step> steps = Plans.find(expression, OrderedCall.class).stream()
                .flatMap(call -> call.orderedStep().stream())
                .toList();
        List<ZoneId> zones = Stream.concat(
                        Plans.find(expression, TimeZoneAwareExpression.class).stream()
                                .filter(node -> !(node instanceof Cast cast) || cast.needsTimeZone())
                                .map(TimeZoneAwareExpression::zoneId),
                        steps.stream().flatMap(step -> step.zones().stream()))
                .map(ZoneId::normalized)
                .toList();
        long shifts = steps.stream().filter(OrderedCall.Step::shifts).count();
        List<ZoneId> distinct = zones.stream().distinct().toList();
        return new Clocks(shifts == 0 && distinct.size() == 1 ? distinct : zones, shifts);
    }

    /** Whether the order is broken only while the clocks of one zone repeat. */
    boolean areOne() {
        return shifts == 0 && zones.size() <= 1;
    }

    /** How far from a value of the column the times lie that the expression works on. */
    long reachInMillis() {
        return TWO_DAYS * (1 + shifts);
    }

    List<ZoneOffsetTransition> changesNear(long millis) {
        List<ZoneOffsetTransition> changes = new ArrayList<>();
        for (ZoneId zone : zones) {
            ZoneRules rules = zone.getRules();
            ZoneOffsetTransition next = rules.nextTransition(Instant.ofEpochMilli(millis - reachInMillis()));
            while (next != null && next.toEpochSecond() * 1000 <= millis + reachInMillis()) {
                changes.add(next);
                next = rules.nextTransition(next.getInstant());
            }
        }
        return changes;
    }
}
