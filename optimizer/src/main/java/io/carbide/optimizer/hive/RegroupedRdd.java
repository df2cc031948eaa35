package io.carbide.optimizer.hive;

import com.google.common.collect.Iterators;
import io.carbide.engine.interop.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** The rows of a file scan, with its splits dealt out to tasks anew. */
final class RegroupedRdd extends RDD<InternalRow> {
    private static final long serialVersionUID = 1L;

    private record Task(int index, List<Split> splits) implements Partition {}

    private final RDD<InternalRow> scan;
    private final transient List<List<Split>> tasks;

    RegroupedRdd(RDD<InternalRow> scan, List<List<Split>> tasks) {
        super(scan.sparkContext(), Scala.emptySeq(), Scala.tag(InternalRow.class));
        this.scan = scan;
        this.tasks = tasks;
    }

    @Override
    public Partition[] getPartitions() {
        return IntStream.range(0, tasks.size())
                .mapToObj(index -> new Task(index, tasks.get(index)))
                .toArray(Partition[]::new);
    }

    @Override
    public scala.collection.Iterator<InternalRow> compute(Partition task, TaskContext context) {
        return Scala.scalaIterator(Iterators.concat(Iterators.transform(
                ((Task) task).splits().iterator(),
                split -> Scala.iterator(scan.iterator(split.partition(), context)))));
    }
}
