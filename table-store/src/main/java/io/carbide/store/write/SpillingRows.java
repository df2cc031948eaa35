package io.carbide.store.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.apache.spark.util.collection.unsafe.sort.RecordComparator;
import org.apache.spark.util.collection.unsafe.sort.UnsafeExternalSorter;
import org.apache.spark.util.collection.unsafe.sort.UnsafeSorterIterator;
import org.jspecify.annotations.Nullable;

/** Rows in a task's share of Spark's memory, and on disk beyond that. The task's end frees them at the latest. */
final class SpillingRows {
    private static final int FIRST_CAPACITY = 4096;

    /** Spark cannot take memory back from rows that are read as they came, so more than this goes to disk first. */
    private static final long MAX_BYTES_HELD = 16 << 20;

    private static final class NoTies extends RecordComparator {
        @Override
        public int compare(Object left, long leftAt, int leftLength, Object right, long rightAt, int rightLength) {
            return 0;
        }
    }

    private final UnsafeExternalSorter sorter;
    private final int fields;

    private SpillingRows(int fields, @Nullable Supplier<RecordComparator> ties) {
        TaskContext task = TaskContext.get();
        this.fields = fields;
        this.sorter = UnsafeExternalSorter.create(
                task.taskMemoryManager(),
                SparkEnv.get().blockManager(),
                SparkEnv.get().serializerManager(),
                task,
                ties,
                PrefixComparators.LONG,
                FIRST_CAPACITY,
                task.taskMemoryManager().pageSizeBytes(),
                Integer.MAX_VALUE,
                ties != null);
    }

    static SpillingRows ofWidth(int fields) {
        return new SpillingRows(fields, null);
    }

    void add(InternalRow row) throws IOException {
        add(row, 0);
    }

    private void add(InternalRow row, int place) throws IOException {
        UnsafeRow bytes = (UnsafeRow) row;
        sorter.insertRecord(bytes.getBaseObject(), bytes.getBaseOffset(), bytes.getSizeInBytes(), place, false);
    }

    /** The rows as they came. Each is overwritten by the next. */
    Iterator<InternalRow> read() throws IOException {
        if (sorter.getPeakMemoryUsedBytes() > MAX_BYTES_HELD) {
            sorter.spill();
        }
        return rowsOf(sorter.getIterator(0), () -> {});
    }

    /** The rows for the last time, each at its place. Their memory is free once {@code hasNext} has said no. */
    Iterator<InternalRow> moveTo(int[] places) throws IOException {
        SpillingRows moved = new SpillingRows(fields, NoTies::new);
        Iterator<InternalRow> rows = read();
        for (int place : places) {
            moved.add(rows.next(), place);
        }
        sorter.cleanupResources();
        return rowsOf(moved.sorter.getSortedIterator(), moved.sorter::cleanupResources);
    }

    private Iterator<InternalRow> rowsOf(UnsafeSorterIterator records, Runnable atEnd) {
        UnsafeRow row = new UnsafeRow(fields);
        return new com.google.common.collect.AbstractIterator<>() {
            @Override
            protected @Nullable InternalRow computeNext() {
                if (!records.hasNext()) {
                    atEnd.run();
                    return endOfData();
                }
                try {
                    records.loadNext();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                row.pointTo(records.getBaseObject(), records.getBaseOffset(), records.getRecordLength());
                return row;
            }
        };
    }
}
