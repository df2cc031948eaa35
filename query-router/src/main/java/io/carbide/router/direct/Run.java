package io.carbide.router.direct;

import io.carbide.partition.prune.PartitionLimit;
import io.carbide.router.lookup.PlannedTable;
import io.carbide.router.session.OpenStatement;
import io.carbide.store.scan.ScanSource;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * One run of a direct report.
 *
 * @param slots the statement's values
 * @param scans takes what is read of each table
 * @param pruned what each plain scan may have to read
 */
record Run(
        Object[] slots,
        OpenStatement statement,
        Budget budget,
        List<ScanSource> scans,
        Map<ScanRows, ScanSource> pruned) {
    ScanSource prune(PlannedTable table, Expression filter) {
        ScanSource source = table.prune(filter, statement);
        PartitionLimit.check(source);
        return source;
    }
}
