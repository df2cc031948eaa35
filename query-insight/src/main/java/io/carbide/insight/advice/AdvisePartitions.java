package io.carbide.insight.advice;

import io.carbide.insight.diagnosis.TableUse;
import io.carbide.insight.diagnosis.TimeSpan;
import io.carbide.partition.mapping.Mappings;
import io.carbide.partition.prune.PartitionLimit;
import io.carbide.partition.scheme.Level;
import io.carbide.partition.scheme.Scheme;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.table.write.Retention;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DoubleType;

/**
 * Proposes partitions by the columns whose filters keep opening far more rows than those partitions would hold.
 *
 * <pre>
 * WHERE day = ? opens every row, often   gives   ALTER TABLE t REPARTITION BY (day) TBLPROPERTIES ('PARTITION_INTERVAL'='1 day')
 * </pre>
 *
 * Partitions that are in use stay, and can only get a second level. A filter that already skips pages leads to nothing.
 */
final class AdvisePartitions {
    /** The partitions must leave at most one in so many of the rows that a scan opens now. */
    private static final int GAIN = 3;

    /** Smaller files cost more to open than they save. */
    private static final long FEWEST_ROWS_PER_FILE = 20_000;

    private static final long MOST_PARTITIONS = 2000;

    /** @param helped the scans for which the last level brings the gain */
    private record Proposal(List<Division> levels, List<Workload.Scan> helped) {}

    private final AdvisedTable subject;
    private final Workload workload;
    private final Set<Column> served;

    /** @param served the columns for which a key or a mapping is proposed */
    AdvisePartitions(AdvisedTable subject, Workload workload, Set<Column> served) {
        this.subject = subject;
        this.workload = workload;
        this.served = served;
    }

    Optional<Advice> proposal(ColumnRoles roles) {
        TableDefinition table = subject.table();
        // More partitions could make statements fail that pass the limit now.
        if (table.properties().containsKey(PartitionLimit.PROPERTY)) {
            return Optional.empty();
        }
        Scheme present = Scheme.of(table).orElse(null);
        if (present != null && arePartitionsInUse(roles)) {
            return Level.SECOND.schemeOf(table).isPresent()
                    ? Optional.empty()
                    : kept(present)
                            .flatMap(first -> bestBelow(List.of(first)))
                            .map(proposal -> advice(proposal, " The present scheme stays as the first level."));
        }
        return bestBelow(List.of())
                .map(first -> bestBelow(first.levels())
                        .map(both -> new Proposal(
                                both.levels(),
                                Stream.concat(first.helped().stream(), both.helped().stream())
                                        .distinct()
                                        .toList()))
                        .orElse(first))
                .map(
                        proposal -> advice(
                                proposal,
                                present == null
                                        ? ""
                                        : " No statement filtered by the present partitions; check that no job drops or overwrites them."));
    }

    /** With lineage turned off, any lookup may be one that they serve. */
    private boolean arePartitionsInUse(ColumnRoles roles) {
        TableDefinition table = subject.table();
        return Retention.of(table).isPresent()
                || !served.isEmpty()
                || (workload.lookups() > 0 && roles.usage().isEmpty())
                || table.columns().stream().anyMatch(column -> Mappings.isMapped(table, column.id()))
                || Level.columnsOf(table).stream()
                        .anyMatch(id -> roles.filtersBy(table.column(id)) > 0
                                || workload.scans().stream()
                                        .anyMatch(
                                                scan -> scan.use().filterOn(id).isPresent()));
    }

    private Optional<Division> kept(Scheme scheme) {
        Column column = subject.table().column(scheme.columns().get(0));
        return subject.statisticsOf(column).flatMap(known -> Division.of(scheme, column, known));
    }

    /** The next level that helps the most statements. Time wins a tie, since it can go on top. */
    private Optional<Proposal> bestBelow(List<Division> above) {
        long most = Math.min(
                        MOST_PARTITIONS,
                        subject.rows()
                                / FEWEST_ROWS_PER_FILE
                                / Math.max(1, subject.table().layout().buckets()))
                / partitionsOf(above);
        if (most < GAIN || !above.stream().allMatch(Division::canBeDivided)) {
            return Optional.empty();
        }
        return workload.frequent(scan -> scan.use().filters().stream().map(TableUse.Filter::column)).stream()
                .flatMap(group -> subject
                        .column(group.getKey())
                        .filter(column -> isCandidate(column, above))
                        .flatMap(column -> divisionBy(column, group.getValue(), Level.values()[above.size()], most))
                        .map(next -> judge(above, next, group.getValue()))
                        .stream())
                .filter(proposal -> Workload.statementsIn(proposal.helped()) >= Workload.FREQUENT)
                .max(Comparator.comparingInt((Proposal proposal) -> Workload.statementsIn(proposal.helped()))
                        .thenComparing(proposal -> TimeSpan.fits(
                                proposal.levels().get(above.size()).column())));
    }

    /** History may be older than the key or the mapping that serves a column now. */
    private boolean isCandidate(Column column, List<Division> above) {
        return !column.isStoredAsLongText()
                && !(column.type() instanceof DoubleType)
                && !served.contains(column)
                && !subject.isKey(column.id())
                && !subject.table().layout().zOrderColumns().contains(column.id())
                && !subject.table().layout().bucketColumns().equals(List.of(column.id()))
                && !Mappings.isMapped(subject.table(), column.id())
                && above.stream().noneMatch(level -> level.column().equals(column));
    }

    private Optional<Division> divisionBy(Column column, List<Workload.Scan> scans, Level level, long most) {
        long[] spans = scans.stream()
                .mapToLong(
                        scan -> scan.use().filterOn(column.id()).orElseThrow().spanMs())
                .sorted()
                .toArray();
        return subject.statisticsOf(column)
                .flatMap(known -> TimeSpan.fits(column)
                        ? Division.byTime(column, known, spans[spans.length / 2], most)
                        : Optional.of(Division.byValue(column, known, level, most)));
    }

    private Proposal judge(List<Division> above, Division next, List<Workload.Scan> scans) {
        List<Division> levels = Stream.concat(above.stream(), Stream.of(next)).toList();
        return new Proposal(
                levels,
                scans.stream()
                        .filter(scan -> GAIN * rowsLeftBy(levels, scan)
                                <= Math.min(scan.use().rowsScanned(), rowsLeftBy(above, scan)))
                        .toList());
    }

    private double rowsLeftBy(List<Division> levels, Workload.Scan scan) {
        return levels.stream()
                .mapToDouble(level -> level.shareFor(scan.use()))
                .reduce(subject.rows(), (rows, share) -> rows * share);
    }

    private static long partitionsOf(List<Division> levels) {
        return levels.stream().mapToLong(Division::partitions).reduce(1, (left, right) -> left * right);
    }

    private Advice advice(Proposal proposal, String remark) {
        List<Division> levels = proposal.levels();
        List<Workload.Scan> helped = proposal.helped();
        List<Column> columns = levels.stream().map(Division::column).toList();
        Map<String, String> properties = new HashMap<>();
        for (int at = 0; at < levels.size(); at++) {
            Level level = Level.values()[at];
            levels.get(at).properties().forEach((key, value) -> properties.put(level.property(key), value));
        }
        int statements = Workload.statementsIn(helped);
        return new Advice(
                Advice.Kind.PARTITIONS,
                columns,
                levels.stream()
                        .map(level -> level.column().name() + " (" + level.manner() + ")")
                        .collect(Collectors.joining(" and then by ", "Partition the table by ", "")),
                Advice.text(
                                "%,d statements opened %,.0f rows, in %,.0f ms on average. Of about %,d partitions, those that their filters keep would hold about %,.0f.",
                                statements,
                                helped.stream().collect(Collectors.averagingLong(scan -> scan.use()
                                        .rowsScanned())),
                                Workload.averageMs(helped),
                                partitionsOf(levels),
                                helped.stream().collect(Collectors.averagingDouble(scan -> rowsLeftBy(levels, scan))))
                        + remark,
                statements,
                subject.repartitioning(columns, properties));
    }
}
