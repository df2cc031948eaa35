package io.carbide.insight.advice;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.carbide.engine.sql.SqlText;
import io.carbide.store.rollup.Rollup;
import io.carbide.store.scan.Demand;
import io.carbide.store.summary.Summary;
import io.carbide.store.summary.SummaryKind;
import io.carbide.store.table.TableName;
import io.carbide.store.values.TimeGrain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.BoundReference;

/** Proposes the few summaries that would have served the most statements, and names those that serve none. */
final class AdviseSummaries {
    private static final int MOST_PROPOSED = 3;
    private static final int MOST_DEMANDS = 50;

    /** A summary is worth keeping if its groups have this many rows on average. */
    private static final int ROWS_PER_GROUP = 20;

    /** About what a key or a total takes for each group, compressed. */
    private static final int BYTES_PER_VALUE = 3;

    private static final int BYTES_PER_SKETCH = 400;

    private final AdvisedTable subject;
    private final Workload workload;
    private final Map<Summary, Demand> existing = new LinkedHashMap<>();
    private final Map<Set<Demand.Grouping>, Long> sizes = new HashMap<>();

    AdviseSummaries(AdvisedTable subject, Workload workload, SparkSession session) {
        this.subject = subject;
        this.workload = workload;
        Summary.of(subject.table())
                .forEach(summary -> existing.put(summary, offerOf(SummaryKind.of(summary, session))));
    }

    /** As far as a demand can say it. One with a filter is taken to offer nothing. */
    private static Demand offerOf(SummaryKind summary) {
        Rollup rollup = summary.conditions().isEmpty() ? summary.rollup() : new Rollup(List.of(), List.of());
        return new Demand(
                rollup.keys().stream()
                        .flatMap(key -> key instanceof BoundReference column
                                ? Stream.of(new Demand.Grouping(column.ordinal(), null))
                                : TimeGrain.of(key).filter(TimeGrain::givesStart).map(Demand.Grouping::of).stream())
                        .collect(Collectors.toSet()),
                rollup.measures().stream()
                        .flatMap(measure -> measure.argument() instanceof BoundReference column
                                ? Stream.of(new Demand.Total(measure.function(), column.ordinal()))
                                : Stream.empty())
                        .collect(Collectors.toSet()));
    }

    /** One that history's statements would use is not among them, however new it is. A few statements prove nothing. */
    List<Advice> unused() {
        if (Workload.statementsIn(workload.scans()) < Workload.FREQUENT) {
            return List.of();
        }
        return existing.entrySet().stream()
                .filter(summary -> workload.scans().stream()
                        .noneMatch(scan -> scan.use()
                                        .summaries()
                                        .contains(summary.getKey().fullName().toString())
                                || (scan.use().summaries().isEmpty() && wouldServe(summary.getValue(), scan))))
                .map(Map.Entry::getKey)
                .map(summary -> new Advice(
                        Advice.Kind.UNUSED_SUMMARY,
                        List.of(),
                        "Drop the materialized view " + summary.fullName(),
                        Advice.text(
                                "It served none of the %,d reports on the table in history, and each write keeps it.",
                                Workload.statementsIn(workload.scans())),
                        0,
                        "DROP MATERIALIZED VIEW " + summary.fullName().sql()))
                .toList();
    }

    private static boolean wouldServe(Demand offer, Workload.Scan scan) {
        Demand demand = scan.use().demand();
        return demand != null && !(demand.keys().isEmpty() && demand.totals().isEmpty()) && offer.gives(demand);
    }

    List<Advice> proposals(Predicate<TableName> isTaken) {
        List<Workload.Scan> unserved = new ArrayList<>(workload.scans());
        unserved.removeIf(scan -> !scan.use().summaries().isEmpty()
                || existing.values().stream().anyMatch(offer -> wouldServe(offer, scan)));
        List<Advice> advice = new ArrayList<>();
        Iterator<TableName> names = IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> new TableName(
                        subject.table().name().database(),
                        StringUtils.left(subject.table().name().table(), 100) + "_summary_" + number))
                .filter(isTaken.negate())
                .iterator();
        while (advice.size() < MOST_PROPOSED) {
            Optional<Demand> best = bestFor(unserved);
            List<Workload.Scan> served = unserved.stream()
                    .filter(scan ->
                            best.filter(offer -> wouldServe(offer, scan)).isPresent())
                    .toList();
            if (Workload.statementsIn(served) < Workload.FREQUENT) {
                break;
            }
            advice.add(proposalOf(best.orElseThrow(), served, names.next()));
            unserved.removeIf(scan -> wouldServe(best.orElseThrow(), scan));
        }
        return advice;
    }

    /** From each frequent demand, takes in the others for as long as the summary stays small. */
    private Optional<Demand> bestFor(List<Workload.Scan> scans) {
        Multiset<Demand> counts = scans.stream()
                .flatMap(scan -> Stream.ofNullable(scan.use().demand()))
                .filter(this::isPossible)
                .collect(ImmutableMultiset.toImmutableMultiset());
        List<Demand> frequent = Multisets.copyHighestCountFirst(counts).elementSet().stream()
                .limit(MOST_DEMANDS)
                .filter(this::isSmall)
                .toList();
        return frequent.stream()
                .map(seed -> frequent.stream()
                        .reduce(seed, (sofar, next) -> isSmall(sofar.with(next)) ? sofar.with(next) : sofar))
                .max(Comparator.comparingLong((Demand offer) ->
                                counts.stream().filter(offer::gives).count())
                        .thenComparingLong(offer -> -groupsOf(offer)));
    }

    /** A count of all rows needs no summary, and a column may have been dropped. */
    private boolean isPossible(Demand demand) {
        List<Integer> columns = Stream.concat(
                        demand.keys().stream().map(Demand.Grouping::column),
                        demand.totals().stream().map(Demand.Total::column))
                .toList();
        return !columns.isEmpty()
                && columns.stream().allMatch(id -> subject.column(id).isPresent());
    }

    private boolean isSmall(Demand demand) {
        return groupsOf(demand) <= subject.rows() / ROWS_PER_GROUP;
    }

    private long groupsOf(Demand demand) {
        return sizes.computeIfAbsent(
                demand.keys(), keys -> subject.groupsBy(keys).orElse(subject.rows()));
    }

    private Advice proposalOf(Demand summary, List<Workload.Scan> served, TableName name) {
        List<Demand.Grouping> keys = summary.keys().stream()
                .sorted(Comparator.comparingInt(Demand.Grouping::column)
                        .thenComparing(key -> String.valueOf(key.period())))
                .toList();
        Stream<String> totals = summary.totals().stream()
                .sorted(Comparator.comparingInt(Demand.Total::column).thenComparing(Demand.Total::function))
                .map(total -> total.function() + "(" + SqlText.identifier(nameOf(total.column())) + ")");
        List<String> grouping = keys.stream().map(this::sqlOf).toList();
        String sql = "CREATE MATERIALIZED VIEW %s AS SELECT %s FROM %s%s"
                .formatted(
                        name.sql(),
                        Stream.of(grouping.stream(), Stream.of("count(*)"), totals)
                                .flatMap(part -> part)
                                .collect(Collectors.joining(", ")),
                        subject.table().name().sql(),
                        keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", grouping));
        long bytesPerGroup = BYTES_PER_VALUE * (keys.size() + 1L)
                + summary.totals().stream()
                        .mapToInt(total -> total.function().startsWith("approx") ? BYTES_PER_SKETCH : BYTES_PER_VALUE)
                        .sum();
        return new Advice(
                Advice.Kind.SUMMARY,
                keys.stream().map(key -> subject.table().column(key.column())).toList(),
                keys.isEmpty()
                        ? "Keep the table's totals"
                        : keys.stream()
                                .map(key -> (key.period() == null ? "" : "the " + unitOf(key) + " of ")
                                        + nameOf(key.column()))
                                .collect(Collectors.joining(", ", "Keep a summary by ", "")),
                Advice.text(
                        "It would have served %,d statements, which took %,.0f ms on average. It would have about %,d groups for %,d rows, and take about %,d kB.",
                        Workload.statementsIn(served),
                        Workload.averageMs(served),
                        groupsOf(summary),
                        subject.rows(),
                        1 + groupsOf(summary) * bytesPerGroup / 1000),
                Workload.statementsIn(served),
                sql);
    }

    private String sqlOf(Demand.Grouping key) {
        String column = SqlText.identifier(nameOf(key.column()));
        if (key.period() == null) {
            return column;
        }
        return key.period() == TimeGrain.Period.DAY
                ? "to_date(" + column + ")"
                : "date_trunc(" + SqlText.string(unitOf(key)) + ", " + column + ")";
    }

    private static String unitOf(Demand.Grouping key) {
        return String.valueOf(key.period()).toLowerCase(Locale.ROOT);
    }

    private String nameOf(int column) {
        return subject.table().column(column).name();
    }
}
