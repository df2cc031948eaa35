package io.carbide.insight.advice;

import io.carbide.insight.diagnosis.TableUse;
import io.carbide.insight.diagnosis.TimeSpan;
import io.carbide.partition.scheme.Interval;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Scheme;
import io.carbide.stats.sketch.ColumnStatistics;
import io.carbide.store.table.Column;
import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.spark.sql.types.TimestampType;

/**
 * One level of partitions, of a kind whose statement names no value, and what it would leave of a filter.
 *
 * @param properties as the first level spells them
 * @param manner in words, such as "1 week to a partition"
 * @param partitions about how many the table's rows would fill
 * @param share of the rows, in the partitions that a filter on the column keeps
 */
record Division(
        Column column,
        Map<String, String> properties,
        String manner,
        long partitions,
        ToDoubleFunction<TableUse.Filter> share) {
    /** Each load writes a file to each partition of a hash or a list. */
    private static final int MOST_BY_VALUE = 64;

    private static final long MONTH_MS = Duration.ofDays(365).toMillis() / 12;

    private record Period(String text, long millis) {}

    private static final List<Period> PERIODS = List.of(
            new Period("1 hour", Duration.ofHours(1).toMillis()),
            new Period("1 day", Duration.ofDays(1).toMillis()),
            new Period("1 week", Duration.ofDays(7).toMillis()),
            new Period("1 month", MONTH_MS),
            new Period("1 year", 12 * MONTH_MS));

    /** February is a month too. */
    private static final double LEEWAY = 1.1;

    /** The longest period within the typical filter's span, or else the shortest that makes no more than so many partitions. */
    static Optional<Division> byTime(Column column, ColumnStatistics known, long typicalSpanMs, long most) {
        long span = spanOf(column, known);
        List<Period> possible = PERIODS.stream()
                .filter(period -> column.type() instanceof TimestampType || period.millis() >= Domain.MILLIS_PER_DAY)
                .filter(period -> span / period.millis() < most)
                .toList();
        return possible.stream()
                .reduce((chosen, longer) -> longer.millis() <= LEEWAY * typicalSpanMs ? longer : chosen)
                .map(period -> interval(column, Map.of("PARTITION_INTERVAL", period.text()), period, span));
    }

    /** A partition for each of a few values where that can be the only level, and otherwise a hash. */
    static Division byValue(Column column, ColumnStatistics known, Level level, long most) {
        long distinct = Math.max(1, known.distinct());
        long count = Math.min(distinct, Math.min(most, MOST_BY_VALUE));
        return level == Level.FIRST && count == distinct
                ? new Division(
                        column, Map.of(), "a partition for each value", count, filter -> shareOf(filter, 1.0 / count))
                : hash(column, count, distinct);
    }

    /** Empty for a scheme that only its values can describe. */
    static Optional<Division> of(Scheme scheme, Column column, ColumnStatistics known) {
        if (scheme.kind() == Scheme.Kind.HASH) {
            return Optional.of(hash(column, scheme.partitions().size(), Math.max(1, known.distinct())));
        }
        Interval interval = scheme.interval();
        if (interval == null || !TimeSpan.fits(column)) {
            return Optional.empty();
        }
        long millis = interval.count()
                * switch (interval.unit()) {
                    case KEYS -> 1;
                    case DAYS -> Domain.MILLIS_PER_DAY;
                    case MONTHS -> MONTH_MS;
                };
        Map<String, String> properties = column.type() instanceof TimestampType
                ? Map.of("PARTITION_INTERVAL", interval.text(), "PARTITION_ZONE", scheme.zone())
                : Map.of("PARTITION_INTERVAL", interval.text());
        return Optional.of(interval(column, properties, new Period(interval.text(), millis), spanOf(column, known)));
    }

    private static Division interval(Column column, Map<String, String> properties, Period period, long span) {
        return new Division(
                column,
                properties,
                period.text() + " to a partition",
                1 + span / period.millis(),
                filter -> filter.spanMs() == 0 ? 1 : (double) reachOf(filter.spanMs(), period) / span);
    }

    /** Whole periods are taken to lie on the grid. Any other range reaches into one more partition, on average. */
    private static long reachOf(long spanMs, Period period) {
        return spanMs % period.millis() == 0 ? spanMs : spanMs + period.millis();
    }

    private static Division hash(Column column, long count, long distinct) {
        double ofOneValue = (1 + (distinct - 1.0) / count) / distinct;
        return new Division(
                column,
                Map.of("PARTITION_TYPE", "HASH", "NUM_PARTITIONS", String.valueOf(count)),
                "hashed into " + count,
                count,
                filter -> shareOf(filter, ofOneValue));
    }

    private static double shareOf(TableUse.Filter filter, double ofOneValue) {
        return filter.values() == 0 ? 1 : filter.values() * ofOneValue;
    }

    /** Without the histogram's outer bins, where stray times lie. */
    private static long spanOf(Column column, ColumnStatistics known) {
        List<Key> bounds = known.boundaries();
        return bounds.isEmpty() ? 1 : 1 + TimeSpan.millisBetween(bounds.get(1), bounds.get(bounds.size() - 2), column);
    }

    double shareFor(TableUse use) {
        return use.filterOn(column.id())
                .map(filter -> Math.min(1, share.applyAsDouble(filter)))
                .orElse(1.0);
    }

    /** Hive-style partitions have no second level. */
    boolean canBeDivided() {
        return !properties.isEmpty();
    }
}
