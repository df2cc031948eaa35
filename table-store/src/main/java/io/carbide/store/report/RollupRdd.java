package io.carbide.store.report;

import com.google.common.collect.Iterators;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.meter.Meter;
import io.carbide.engine.patch.CarbonSetup;
import io.carbide.engine.statement.ScannedRows;
import io.carbide.store.file.BatchReader;
import io.carbide.store.rollup.Effort;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;

/** The tasks of a {@link RollupExec}. */
final class RollupRdd extends RDD<InternalRow> {
    private static final long serialVersionUID = 1L;

    private record Task(int index, RollupWork work) implements Partition {}

    private final transient List<RollupWork> tasks;
    private final boolean keepsColumns;
    private final StructType schema;
    private final SQLMetric groups;
    private final Meter scanned;

    RollupRdd(SparkContext spark, List<RollupWork> tasks, boolean keepsColumns, StructType schema, SQLMetric groups) {
        super(spark, Scala.emptySeq(), Scala.tag(InternalRow.class));
        this.tasks = tasks;
        this.keepsColumns = keepsColumns;
        this.schema = schema;
        this.groups = groups;
        this.scanned = ScannedRows.meterOfTasks(spark);
    }

    @Override
    public Partition[] getPartitions() {
        return IntStream.range(0, tasks.size())
                .mapToObj(index -> new Task(index, tasks.get(index)))
                .toArray(Partition[]::new);
    }

    @Override
    public scala.collection.Iterator<InternalRow> compute(Partition task, TaskContext context) {
        CarbonSetup.apply();
        Effort effort = new Effort() {
            @Override
            public void read(long rows) {
                context.killTaskIfInterrupted();
                context.taskMetrics().inputMetrics().incRecordsRead(rows);
            }
        };
        RollupReader reader = new RollupReader(
                ((Task) task).work(), keepsColumns ? BatchReader::forReport : BatchReader::forScan, effort);
        context.addTaskCompletionListener((TaskCompletionListener) finished -> {
            scanned.add(reader.rowsInPages());
            reader.close();
        });
        UnsafeProjection toUnsafe = UnsafeProjection.create(schema);
        return Scala.scalaIterator(Iterators.transform(reader, group -> {
            groups.add(1);
            return toUnsafe.apply(group);
        }));
    }
}
