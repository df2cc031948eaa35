package io.carbide.store.scan;

import com.google.common.collect.Iterators;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.meter.Meter;
import io.carbide.engine.patch.CarbonSetup;
import io.carbide.engine.statement.ScannedRows;
import io.carbide.store.file.BatchReader;
import io.carbide.store.file.FilePart;
import io.carbide.store.file.PartnerFilter;
import io.carbide.store.file.ReadRequest;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;

/** The tasks of a scan. Each carries its own list of blocklets, so no task reads a table's status or the metastore. */
final class ScanRdd extends RDD<ColumnarBatch> {
    private static final long serialVersionUID = 1L;

    private record Task(int index, List<FilePart> parts) implements Partition {}

    private final ReadRequest request;
    private final List<PartnerFilter> filters;
    private final transient List<List<FilePart>> tasks;
    private final boolean keepsColumns;
    private final SQLMetric rowsRead;
    private final Meter scanned;

    ScanRdd(
            SparkContext spark,
            ReadRequest request,
            List<PartnerFilter> filters,
            List<List<FilePart>> tasks,
            boolean keepsColumns,
            SQLMetric rowsRead) {
        super(spark, Scala.emptySeq(), Scala.tag(ColumnarBatch.class));
        this.request = request;
        this.filters = filters;
        this.tasks = tasks;
        this.keepsColumns = keepsColumns;
        this.rowsRead = rowsRead;
        this.scanned = ScannedRows.meterOfTasks(spark);
    }

    @Override
    public Partition[] getPartitions() {
        return IntStream.range(0, tasks.size())
                .mapToObj(index -> new Task(index, tasks.get(index)))
                .toArray(Partition[]::new);
    }

    @Override
    public scala.collection.Iterator<ColumnarBatch> compute(Partition task, TaskContext context) {
        CarbonSetup.apply();
        List<FilePart> parts = ((Task) task).parts();
        BatchReader reader = keepsColumns ? BatchReader.forReport(request, parts) : BatchReader.forScan(request, parts);
        filters.forEach(reader::dropRowsBy);
        context.addTaskCompletionListener((TaskCompletionListener) finished -> {
            scanned.add(reader.rowsRead());
            reader.close();
        });
        return Scala.scalaIterator(Iterators.transform(reader, batch -> {
            context.killTaskIfInterrupted();
            rowsRead.add(batch.numRows());
            context.taskMetrics().inputMetrics().incRecordsRead(batch.numRows());
            return batch;
        }));
    }
}
