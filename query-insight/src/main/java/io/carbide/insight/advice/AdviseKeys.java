package io.carbide.insight.advice;

import io.carbide.engine.sql.SqlText;
import io.carbide.insight.diagnosis.TableUse;
import io.carbide.store.table.Column;
import io.carbide.store.table.Index;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Proposes a key for lookups that the lookup lane could not take.
 *
 * <pre>
 * SELECT * FROM t WHERE peer = ?, often   gives   ALTER TABLE t SET TBLPROPERTIES ('SORT_COLUMNS'='peer')
 * </pre>
 *
 * A Z-order or a first sort column that is in use stays, and the new key gets an index.
 */
final class AdviseKeys {
    /** With fewer values, a lookup returns too much of the table. */
    private static final long FEWEST_VALUES = 200;

    private AdviseKeys() {}

    static List<Advice> of(AdvisedTable subject, Workload workload, ColumnRoles roles) {
        List<Column> sorted = subject.table().layout().sortColumns().stream()
                .map(subject.table()::column)
                .toList();
        // With lineage turned off, any lookup may be one by the first sort column.
        boolean isOrderTaken = subject.table().layout().isZOrdered()
                || (!sorted.isEmpty()
                        && (roles.filtersBy(sorted.get(0)) > 0
                                || (workload.lookups() > 0 && roles.usage().isEmpty())));
        List<Advice> advice = new ArrayList<>();
        Set<String> helped = new HashSet<>();
        for (Map.Entry<Integer, List<Workload.Scan>> group : workload.frequent(scan -> keysOf(scan, subject))) {
            Column column = subject.column(group.getKey()).orElse(null);
            List<Workload.Scan> scans = group.getValue().stream()
                    .filter(scan -> !helped.contains(scan.statementId()))
                    .toList();
            int statements = Workload.statementsIn(scans);
            long values = column == null || column.isStoredAsLongText()
                    ? 0
                    : subject.distinctValues(column).orElse(0);
            if (column == null || statements < Workload.FREQUENT || values < FEWEST_VALUES) {
                continue;
            }
            String evidence = Advice.text(
                    "%,d lookups by %s ran on Spark, in %,.0f ms on average. The column has about %,d values in %,d rows.",
                    statements, column.name(), Workload.averageMs(scans), values, subject.rows());
            advice.add(
                    isOrderTaken
                            ? index(subject, column, evidence, statements)
                            : sort(subject, column, sorted, evidence, statements));
            isOrderTaken = true;
            scans.forEach(scan -> helped.add(scan.statementId()));
        }
        return advice;
    }

    /** The columns of which a lookup gave the values, unless it has a key already. */
    private static Stream<Integer> keysOf(Workload.Scan scan, AdvisedTable subject) {
        List<TableUse.Filter> filters = scan.use().filters();
        return scan.run().selection() && filters.stream().noneMatch(filter -> subject.isKey(filter.column()))
                ? filters.stream().filter(filter -> filter.values() > 0).map(TableUse.Filter::column)
                : Stream.empty();
    }

    private static Advice sort(AdvisedTable subject, Column key, List<Column> sorted, String evidence, int statements) {
        String names = Advice.namesOf(
                Stream.concat(Stream.of(key), sorted.stream()).distinct().toList());
        return new Advice(
                Advice.Kind.SORT_COLUMNS,
                List.of(key),
                "Sort the table by " + names,
                evidence
                        + (sorted.isEmpty()
                                ? ""
                                : " No statement filtered by " + sorted.get(0).name() + ", which comes first now."),
                statements,
                subject.setting(Map.of("SORT_COLUMNS", names)));
    }

    private static Advice index(AdvisedTable subject, Column key, String evidence, int statements) {
        String name = "by_" + key.name();
        while (subject.table().indexes().stream().map(Index::name).anyMatch(name::equalsIgnoreCase)) {
            name += "_";
        }
        return new Advice(
                Advice.Kind.INDEX,
                List.of(key),
                "Index " + key.name(),
                evidence + " The order of the rows serves other statements.",
                statements,
                "CREATE INDEX " + SqlText.identifier(name) + " ON "
                        + subject.table().name().sql() + " (" + SqlText.identifier(key.name()) + ")");
    }
}
