package io.carbide.store.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.carbide.engine.meter.Meter;
import io.carbide.state.storage.Location;
import io.carbide.store.file.DataFileWriter;
import io.carbide.store.file.Destination;
import io.carbide.store.file.SideKind;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows, which come as the table's columns, the group keys and the bucket, grouped by the last two.
 *
 * @param partitions by key; null if the key is the id
 */
record WriteTask(
        TableDefinition table,
        List<SideKind> sideKinds,
        Destination destination,
        GroupKeys keys,
        @Nullable Map<UnsafeRow, Long> partitions,
        Meter written)
        implements FlatMapFunction<Iterator<InternalRow>, DataFile> {
    static final long FILES_PER_TASK = 1_000_000;
    private static final int ROWS_PER_REPORT = 16_384;

    @Override
    public Iterator<DataFile> call(Iterator<InternalRow> input) throws IOException {
        TaskContext task = TaskContext.get();
        Iterator<InternalRow> ordered = table.layout().isZOrdered() ? new ZOrderedRows(input, table, keys) : input;
        return write(ordered, task.taskAttemptId() * FILES_PER_TASK, task::killTaskIfInterrupted)
                .iterator();
    }

    /**
     * Leaves no file behind if it fails.
     *
     * @param checkCancelled is called last
     */
    List<DataFile> write(Iterator<InternalRow> input, long firstSerial, Runnable checkCancelled) throws IOException {
        int bucketAt = keys.end();
        UnsafeProjection keyOf = keys.newProjection();
        PeekingIterator<InternalRow> rows = Iterators.peekingIterator(input);
        List<DataFile> files = new ArrayList<>();
        boolean isComplete = false;
        try {
            while (rows.hasNext()) {
                InternalRow first = requireNonNull(rows.peek());
                UnsafeRow key = keyOf.apply(first).copy();
                int bucket = first.getInt(bucketAt);
                long serial = firstSerial + files.size();
                try (DataFileWriter writer = new DataFileWriter(
                        table, sideKinds, destination, partitionOf(key, partitions), bucket, serial)) {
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
                    files.add(writer.finish());
                    written.add(count % ROWS_PER_REPORT);
                }
            }
            checkCancelled.run();
            isComplete = true;
        } finally {
            if (!isComplete) {
                files.forEach(file -> file.paths().forEach(Location::deleteFileQuietly));
            }
        }
        return files;
    }

    static long partitionOf(UnsafeRow key, @Nullable Map<UnsafeRow, Long> partitions) {
        if (partitions != null) {
            return requireNonNull(partitions.get(key), "The rows of a write changed when they were computed again");
        }
        return key.numFields() == 0 || key.isNullAt(0) ? 0 : key.getLong(0);
    }
}
