package io.carbide.router.result;

import io.carbide.engine.statement.Viewer;
import io.carbide.store.scan.PartitionChoice;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.table.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * How a statement was answered.
 *
 * @param partitionsRead summed over the scans of partitioned tables, like {@code partitionsTotal}
 * @param rowsScanned the rows in the pages that were opened
 * @param summaries the materialized views that served, as {@code database.name}
 */
public record Stats(
        String route,
        double elapsedMs,
        int partitionsRead,
        int partitionsTotal,
        long rowsScanned,
        List<String> derivedPredicates,
        List<String> summaries) {
    public static Stats of(String route, double elapsedMs, long rowsScanned, List<ScanSource> scans) {
        int read = 0;
        int total = 0;
        Set<String> derived = new LinkedHashSet<>();
        Set<String> summaries = new LinkedHashSet<>();
        for (ScanSource scan : scans) {
            PartitionChoice choice = scan.partitions().orElse(null);
            if (choice != null) {
                read += choice.kept().size();
                total += choice.total();
                derived.addAll(choice.derivedPredicates());
            }
            summaries.addAll(scan.summaries().served());
        }
        return new Stats(route, elapsedMs, read, total, rowsScanned, List.copyOf(derived), List.copyOf(summaries));
    }

    /**
     * A derived predicate tells the values of the partition column, which this user may not be allowed to read. The rows
     * scanned would tell whether a hidden row has the key that was asked for.
     */
    public Stats seenBy(Viewer viewer, List<ScanSource> scans) {
        if (viewer.isAdministrator()) {
            return this;
        }
        List<TableName> tables =
                scans.stream().map(scan -> scan.snapshot().name()).toList();
        boolean showsDerived = derivedPredicates.isEmpty()
                || tables.stream().allMatch(table -> viewer.readsTable(table.database(), table.table()));
        return new Stats(
                route,
                elapsedMs,
                partitionsRead,
                partitionsTotal,
                tables.stream().anyMatch(table -> viewer.isFiltered(table.database(), table.table())) ? 0 : rowsScanned,
                showsDerived ? derivedPredicates : List.of(),
                summaries);
    }
}
