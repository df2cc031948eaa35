package io.carbide.router.lookup;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.carbide.engine.catalyst.Barrier;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.catalyst.Slot;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Result;
import io.carbide.engine.statement.ScannedRows;
import io.carbide.partition.prune.PartitionLimit;
import io.carbide.router.result.Answer;
import io.carbide.router.session.OpenStatement;
import io.carbide.store.file.BatchReader;
import io.carbide.store.scan.ScanSource;
import io.carbide.store.scan.TableScan;
import io.carbide.store.table.Column;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A lookup's plan. Each run prunes anew, on the table's snapshot of the moment and with its own values and time. */
public final class LookupPlan {
    /** Past either limit Spark's parallel scan is quicker, and a lookup would hold its thread too long. */
    private static final int MAX_ROWS_IN_PAGES = 2 << 20;

    private static final int MAX_ROWS = 20_000;

    private final LogicalPlan plan;
    private final StructType schema;
    private final PlannedTable table;
    private final List<Attribute> used;
    private final List<Column> columns;

    /** What every row must pass before it is sorted or counted against a limit. */
    private final Expression filter;

    /** Generated code keeps state, so each concurrent run takes its own. */
    private final Queue<LookupProgram> programs = new ConcurrentLinkedQueue<>();

    /** @param optimized a chain of simple steps over one scan */
    public LookupPlan(LogicalPlan optimized, StructType schema) {
        List<LogicalPlan> steps = Lists.reverse(Plans.find(optimized, LogicalPlan.class));
        TableScan scan = (TableScan) steps.get(0);
        this.schema = schema;
        this.table = PlannedTable.of(scan.source().snapshot(), scan.output());
        this.used = Plans.output(scan).stream()
                .filter(attribute -> optimized.outputSet().contains(attribute)
                        || steps.stream().skip(1).anyMatch(step -> step.references()
                                .contains(attribute)))
                .toList();
        this.columns = used.stream()
                .map(attribute -> scan.columnOf(attribute).orElseThrow())
                .toList();
        this.filter = Expressions.and(steps.stream()
                .skip(1)
                .takeWhile(step -> step instanceof Filter || step instanceof Project || step instanceof Barrier)
                .flatMap(step -> step instanceof Filter where ? Stream.of(where.condition()) : Stream.empty())
                .toList());
        this.plan = Plans.transformUp(
                optimized,
                node -> node instanceof TableScan ? new LocalRelation(Scala.seq(used), Scala.emptySeq(), false) : node);
    }

    /** Empty if these values select too much. */
    public Optional<Answer> run(Object[] slots, OpenStatement statement) {
        ScanSource source = table.prune(Slot.fill(filter, slots), statement);
        if (!source.isSelective()) {
            return Optional.empty();
        }
        PartitionLimit.check(source);
        return read(source, Expressions.row(slots), statement.context().scanned())
                .map(rows -> new Answer(Answer.LOOKUP, Result.of(schema, rows.iterator()), List.of(source)));
    }

    private Optional<List<InternalRow>> read(ScanSource source, InternalRow slots, ScannedRows scanned) {
        LookupProgram program = Objects.requireNonNullElseGet(programs.poll(), () -> new LookupProgram(plan));
        try (BatchReader batches = source.lookUp(columns, MAX_ROWS_IN_PAGES)) {
            Iterator<InternalRow> candidates =
                    Iterators.concat(Iterators.transform(batches, ColumnarBatch::rowIterator));
            int[] taken = {0};
            List<InternalRow> rows =
                    program.run(Streams.stream(candidates).takeWhile(row -> ++taken[0] <= MAX_ROWS), slots);
            // One that has failed may be in any state, and is dropped.
            programs.add(program);
            scanned.add(batches.rowsRead());
            return batches.hasStoppedEarly() || taken[0] > MAX_ROWS ? Optional.empty() : Optional.of(rows);
        }
    }
}
