package io.carbide.router.direct;

import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Slot;
import io.carbide.router.lookup.PlannedTable;
import io.carbide.store.file.BatchReader;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.ReadRequest;
import io.carbide.store.file.SoughtKeys;
import io.carbide.store.report.Aggregation;
import io.carbide.store.report.RollupPlan;
import io.carbide.store.report.RollupReader;
import io.carbide.store.report.RollupScan;
import io.carbide.store.report.RollupWork;
import io.carbide.store.rollup.Effort;
import io.carbide.store.scan.ScanSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** The step of a scan that groups its rows itself. */
record ScanGroups(PlannedTable table, Aggregation aggregation) {
    static Step.Recipe of(RollupScan scan) {
        ScanGroups reading = new ScanGroups(
                PlannedTable.of(scan.source().snapshot(), scan.aggregation().columns()), scan.aggregation());
        Step step = new Step(Plans.output(scan), reading::read);
        return binder -> step;
    }

    private List<InternalRow> read(Run run) {
        List<Expression> filter = aggregation.filter().stream()
                .map(part -> Slot.fill(part, run.slots()))
                .toList();
        ScanSource pruned = run.prune(table, Expressions.and(filter));
        Budget.require(pruned.files().size() <= Budget.MAX_FILES || aggregation.onlyCountsRows());
        RollupPlan plan = RollupPlan.of(aggregation, pruned, filter).orElseThrow(Budget.Exceeded::new);
        run.scans().add(plan.source());
        RollupWork work = plan.work();
        Budget.require(work.summaryBytes() <= Budget.MAX_BYTES);
        if (pruned.namesKeys()) {
            SoughtKeys keys = pruned.soughtKeys();
            return groupsOf(
                    work,
                    (request, parts) -> BatchReader.forLookup(request, parts, Long.MAX_VALUE)
                            .onMiss(keys::missedIn),
                    Budget.SLOW_READ,
                    run);
        }
        Budget.require(work.rows() <= Budget.MAX_ROWS_READ);
        return groupsOf(
                work, work.request().fitsCache(work.rows()) ? BatchReader::forReport : BatchReader::forScan, 1, run);
    }

    private static List<InternalRow> groupsOf(
            RollupWork work, BiFunction<ReadRequest, List<FilePart>, BatchReader> open, int costOfRow, Run run) {
        Budget budget = run.budget();
        Effort effort = new Effort() {
            @Override
            public void read(long rows) {
                budget.read(costOfRow * rows);
            }

            @Override
            public void evaluate(int times) {
                budget.evaluate(times);
            }
        };
        List<InternalRow> groups = new ArrayList<>();
        try (RollupReader reader = new RollupReader(work, open, effort)) {
            reader.forEachRemaining(group -> budget.hold(group, groups));
            run.statement().context().scanned().add(reader.rowsInPages());
        }
        return groups;
    }
}
