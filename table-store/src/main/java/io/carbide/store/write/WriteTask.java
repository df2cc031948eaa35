package io.carbide.store.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.meter.Meter;
import io.carbide.state.storage.Location;
import io.carbide.store.file.DataFileWriter;
import io.carbide.store.table.TableDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/** Writes one task's rows, which come as the table's columns, the group keys and the bucket, grouped by the last two. */
record WriteTask(TableDefinition table, Location folder, long segment, List<DataType> keyTypes, Meter written)
        implements FlatMapFunction<Iterator<InternalRow>, StagedFile> {
    private static final long FILES_PER_TASK = 1_000_000;
    private static final int ROWS_PER_REPORT = 16_384;

    @Override
    public Iterator<StagedFile> call(Iterator<InternalRow> input) throws IOException {
        int keyStart = table.columns().size();
        int bucketAt = keyStart + keyTypes.size();
        UnsafeProjection keyOf = UnsafeProjection.create(Scala.<Expression>seq(IntStream.range(0, keyTypes.size())
                .mapToObj(i -> new BoundReference(keyStart + i, keyTypes.get(i), true))
                .toList()));
        // Each attempt has a folder of its own, so that one that is killed can remove all it wrote.
        TaskContext task = TaskContext.get();
        Location own = folder.resolve(String.valueOf(task.taskAttemptId()));
        com.google.common.collect.PeekingIterator<InternalRow> rows = Iterators.peekingIterator(input);
        List<StagedFile> files = new ArrayList<>();
        boolean isComplete = false;
        try {
            while (rows.hasNext()) {
                InternalRow first = requireNonNull(rows.peek());
                UnsafeRow key = keyOf.apply(first).copy();
                int bucket = first.getInt(bucketAt);
                long serial = task.taskAttemptId() * FILES_PER_TASK + files.size();
                try (DataFileWriter writer = new DataFileWriter(table, own, segment, serial, bucket)) {
                    long count = 0;
                    do {
                        writer.write(requireNonNull(rows.next()));
                        if (++count % ROWS_PER_REPORT == 0) {
                            written.add(ROWS_PER_REPORT);
                        }
                    } while (rows.hasNext()
                            && !writer.isFull()
                            && rows.peek().getInt(bucketAt) == bucket
                            && keyOf.apply(rows.peek()).equals(key));
                    Location file = writer.finish();
                    written.add(count % ROWS_PER_REPORT);
                    files.add(new StagedFile(
                            file.toString(), key, bucket, count, file.status().size()));
                }
            }
            task.killTaskIfInterrupted();
            isComplete = true;
        } finally {
            if (!isComplete) {
                own.deleteQuietly();
            }
        }
        return files.iterator();
    }
}
