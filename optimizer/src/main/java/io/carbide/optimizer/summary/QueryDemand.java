package io.carbide.optimizer.summary;

import com.google.common.collect.Multimap;
import io.carbide.engine.interop.Scala;
import io.carbide.store.rollup.Measure;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.scan.Demand;
import io.carbide.store.values.TimeGrain;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Describes the summary that a query would need, for advice. */
final class QueryDemand {
    private static final double DEFAULT_SKETCH_ERROR = 0.05;

    private QueryDemand() {}

    /**
     * @param filter on columns that are known by id
     * @param computed as {@link TableSummaries#computedIn} gives it
     */
    static Optional<Demand> of(Rollup rollup, List<Expression> filter, Multimap<Integer, Expression> computed) {
        if (rollup.measures().stream()
                .anyMatch(
                        measure -> measure.kind() == Measure.Kind.SKETCH && measure.detail() != DEFAULT_SKETCH_ERROR)) {
            return Optional.empty();
        }
        // A range of times is served by days but for its ends.
        Set<Demand.Grouping> keys = Stream.concat(
                        rollup.keys().stream().flatMap(key -> groupingsIn(key, null)),
                        filter.stream().flatMap(part -> groupingsIn(part, TimeGrain.Period.DAY)))
                .map(key -> onPartitionColumn(key, computed))
                .collect(Collectors.toSet());
        Demand all = new Demand(
                keys,
                rollup.measures().stream()
                        .map(measure ->
                                new Demand.Total(measure.function(), ((BoundReference) measure.argument()).ordinal()))
                        .collect(Collectors.toSet()));
        return Optional.of(all.with(all));
    }

    private static Stream<Demand.Grouping> groupingsIn(Expression expression, TimeGrain.@Nullable Period ofTimestamps) {
        Optional<TimeGrain> grain = TimeGrain.of(expression);
        if (grain.isPresent()) {
            return Stream.of(Demand.Grouping.of(grain.get()));
        }
        if (expression instanceof BoundReference column) {
            return Stream.of(new Demand.Grouping(
                    column.ordinal(), column.dataType() instanceof TimestampType ? ofTimestamps : null));
        }
        return Scala.list(expression.children()).stream().flatMap(child -> groupingsIn(child, ofTimestamps));
    }

    /** A column that holds the day of a time serves for the time's days too. */
    private static Demand.Grouping onPartitionColumn(Demand.Grouping key, Multimap<Integer, Expression> computed) {
        return computed.entries().stream()
                .filter(mapping -> mapping.getValue() instanceof Cast
                        && TimeGrain.of(mapping.getValue())
                                .filter(days -> Demand.Grouping.of(days).gives(key))
                                .isPresent())
                .map(mapping -> new Demand.Grouping(
                        mapping.getKey(), key.period() == TimeGrain.Period.DAY ? null : key.period()))
                .findAny()
                .orElse(key);
    }
}
