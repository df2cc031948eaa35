package io.carbide.insight.advice;

import com.google.common.math.IntMath;
import io.carbide.insight.diagnosis.Finding;
import io.carbide.insight.diagnosis.TableUse;
import io.carbide.store.table.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.types.DoubleType;

/**
 * Proposes buckets on the columns by which statements keep shuffling a table's rows.
 *
 * <pre>
 * Join on k of Shuffle(t), often   gives   ALTER TABLE t SET TBLPROPERTIES ('BUCKET_COLUMNS'='k', 'BUCKET_NUMBER'='8')
 * </pre>
 *
 * Only shuffles that took place count, so a broadcast join or a grouping into few groups leads to nothing.
 */
final class AdviseBuckets {
    private static final long ROWS_WORTH_SPARING = 50_000;
    private static final long ROWS_PER_BUCKET = 2_000_000;
    private static final int MAX_BUCKETS = 1024;

    private AdviseBuckets() {}

    /** @param bucketsOf the number of buckets of a table, by its id */
    static Optional<Advice> of(
            AdvisedTable subject, Workload workload, ColumnRoles roles, ToIntFunction<String> bucketsOf) {
        List<Integer> present = subject.table().layout().bucketColumns();
        // Joins that the present buckets serve leave no shuffle in history; only lineage knows of them.
        long served = roles.joinsAndGroupingsBy(
                present.stream().map(subject.table()::column).toList());
        return workload
                .frequent(scan -> scan.use().shuffles().stream()
                        .filter(shuffle -> shuffle.rows() >= ROWS_WORTH_SPARING)
                        .map(TableUse.Shuffle::columns))
                .stream()
                .filter(group -> present.isEmpty() || !group.getKey().containsAll(present))
                .filter(group -> Workload.statementsIn(group.getValue()) > 2 * served)
                .filter(group -> group.getKey().stream().allMatch(id -> subject.column(id)
                        .filter(AdviseBuckets::canBeHashed)
                        .isPresent()))
                .findFirst()
                .map(group -> advice(subject, group.getKey(), group.getValue(), roles, bucketsOf));
    }

    private static boolean canBeHashed(Column column) {
        return !column.isStoredAsLongText() && !(column.type() instanceof DoubleType);
    }

    private static Advice advice(
            AdvisedTable subject,
            List<Integer> ids,
            List<Workload.Scan> scans,
            ColumnRoles roles,
            ToIntFunction<String> bucketsOf) {
        List<Column> columns = ids.stream().map(subject.table()::column).toList();
        String names = Advice.namesOf(columns);
        int partner = scans.stream()
                .flatMap(scan -> scan.run().tables().stream())
                .map(TableUse::tableId)
                .distinct()
                .filter(id -> !id.equals(subject.table().id()))
                .mapToInt(bucketsOf)
                .max()
                .orElse(0);
        int count = countFor(subject.rows(), subject.cores(), partner);
        double rows = scans.stream()
                .flatMap(scan -> scan.use().shuffles().stream())
                .filter(shuffle -> shuffle.columns().equals(ids))
                .mapToLong(TableUse.Shuffle::rows)
                .average()
                .orElseThrow();
        boolean isSkewed = scans.stream()
                .flatMap(scan -> scan.run().findings().stream())
                .anyMatch(finding -> finding.kind() == Finding.Kind.SKEW);
        int statements = Workload.statementsIn(scans);
        return new Advice(
                Advice.Kind.BUCKETS,
                columns,
                Advice.text("Divide the table into %d buckets by %s", count, names),
                Advice.text(
                                "%,d statements shuffled its rows by %s: %,.0f rows and %,.0f ms on average.",
                                statements, names, rows, Workload.averageMs(scans))
                        + Advice.text(
                                " Lineage has %,d joins and groupings by that.", roles.joinsAndGroupingsBy(columns))
                        + (isSkewed
                                ? " Their keys are skewed: buckets spare the shuffle, but one task will still get most rows."
                                : ""),
                statements,
                subject.setting(Map.of("BUCKET_COLUMNS", names, "BUCKET_NUMBER", String.valueOf(count))));
    }

    /** A bucket for each core, doubled until they are small. So the counts of two tables divide each other, as a join needs. */
    static int countFor(long rows, int cores, int partner) {
        int count = partner > 0 ? partner : Math.min(MAX_BUCKETS, IntMath.ceilingPowerOfTwo(Math.max(2, cores)));
        while (rows / count > ROWS_PER_BUCKET && count * 2 <= MAX_BUCKETS) {
            count *= 2;
        }
        return count;
    }
}
