package io.carbide.insight.advice;

import io.carbide.engine.sql.SqlText;
import io.carbide.insight.diagnosis.TableUse;
import io.carbide.partition.mapping.Mappings;
import io.carbide.partition.scheme.Level;
import io.carbide.store.table.Column;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Proposes a learned mapping for a filter that keeps reading partitions which hold none of its rows.
 *
 * <pre>
 * WHERE cell_id = ? reads 12 partitions, and a cell lies in 1   gives   CREATE MAPPING ON t (cell_id)
 * </pre>
 *
 * A column whose values lie in most partitions gets none, since no mapping could prune by it.
 */
final class AdviseMappings {
    /** A mapping must leave at most one partition in so many. */
    private static final int GAIN = 3;

    private AdviseMappings() {}

    static List<Advice> of(AdvisedTable subject, Workload workload) {
        List<Integer> partitionColumns = Level.columnsOf(subject.table());
        if (partitionColumns.isEmpty()) {
            return List.of();
        }
        return workload
                .frequent(scan -> scan.use().partitionsWithRows() < GAIN
                        ? Stream.<Integer>empty()
                        : scan.use().filters().stream().map(TableUse.Filter::column))
                .stream()
                .filter(group -> !partitionColumns.contains(group.getKey())
                        && !subject.isKey(group.getKey())
                        && !Mappings.isMapped(subject.table(), group.getKey()))
                .flatMap(group ->
                        subject
                                .column(group.getKey())
                                .flatMap(column -> advice(subject, column, group.getValue()))
                                .stream())
                .toList();
    }

    private static Optional<Advice> advice(AdvisedTable subject, Column column, List<Workload.Scan> scans) {
        OptionalDouble perValue = subject.partitionsPerValue(column);
        ToDoubleFunction<Workload.Scan> needed = scan -> {
            TableUse.Filter filter = scan.use().filterOn(column.id()).orElseThrow();
            return filter.values() > 0 && perValue.isPresent()
                    ? Math.min(filter.partitionsInRange(), filter.values() * perValue.getAsDouble())
                    : filter.partitionsInRange();
        };
        // A filter that no page can match says nothing of how the column's values lie.
        List<Workload.Scan> helped = scans.stream()
                .filter(scan -> needed.applyAsDouble(scan) > 0
                        && Math.round(needed.applyAsDouble(scan)) * GAIN
                                <= scan.use().partitionsWithRows())
                .toList();
        int statements = Workload.statementsIn(helped);
        if (statements < Workload.FREQUENT) {
            return Optional.empty();
        }
        return Optional.of(new Advice(
                Advice.Kind.MAPPING,
                List.of(column),
                "Learn which partitions hold each " + column.name(),
                Advice.text(
                        "%,d statements filtered by %s and read %,.0f partitions, in %,.0f ms on average. Their rows lie in about %,.0f.",
                        statements,
                        column.name(),
                        helped.stream()
                                .mapToInt(scan -> scan.use().partitionsWithRows())
                                .average()
                                .orElseThrow(),
                        Workload.averageMs(helped),
                        helped.stream().mapToDouble(needed).average().orElseThrow()),
                statements,
                "CREATE MAPPING ON " + subject.table().name().sql() + " (" + SqlText.identifier(column.name()) + ")"));
    }
}
