package io.carbide.store.write;

import io.carbide.engine.interop.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a task's rows in its share of Spark's memory, and in runs on disk beyond that. Spark's own sort compares rows one pair at a time
 * unless the key is a single number, and then waits for each row's memory in turn. Equal rows keep their order.
 */
final class SortedRows extends MemoryConsumer {
    private static final long ACQUIRED_BYTES = 1 << 20;
    /** So much is held even if Spark grants less, since the merge needs buffers for each run. */
    private static final long LEAST_RUN_BYTES = 8 << 20;
    /** Well within what an array can point to. */
    private static final int MOST_ROWS_HELD = 1 << 26;

    private final TaskContext task;
    private final int fields;
    private final List<BoundReference> columns;
    private final Comparator<InternalRow> order;
    private final List<SortedRun> runs = new ArrayList<>();
    private RowPages held;
    private boolean isSorted;
    /** How many of the rows that are held have been handed on. */
    private int handed;

    private SortedRows(int fields, List<BoundReference> columns, TaskContext task) {
        super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
        this.task = task;
        this.fields = fields;
        this.columns = columns;
        this.order = RowOrdering.create(
                FileOrder.ascending(columns.stream().map(FileOrder::sortKey).toList()), Scala.emptySeq());
        this.held = new RowPages(fields);
    }

    /** Each row is overwritten by the next. Their memory is free once {@code hasNext} has said no, or the task has ended. */
    static Iterator<InternalRow> of(Iterator<InternalRow> input, int fields, List<BoundReference> columns)
            throws IOException {
        TaskContext task = TaskContext.get();
        SortedRows rows = new SortedRows(fields, columns, task);
        task.addTaskCompletionListener((TaskCompletionListener) finished -> rows.release());
        while (input.hasNext()) {
            rows.add((UnsafeRow) input.next());
        }
        return rows.sorted();
    }

    private void add(UnsafeRow row) throws IOException {
        if (held.count() == MOST_ROWS_HELD) {
            writeRun();
        }
        long lacking = lackingFor(row);
        if (lacking > 0) {
            task.killTaskIfInterrupted();
            // Before it gives less, Spark has every consumer spill, but this one only if it has been granted something.
            acquireMemory(Math.max(lacking, ACQUIRED_BYTES));
            if (lackingFor(row) > 0 && isWorthARun()) {
                writeRun();
            }
        }
        held.add(row);
    }

    private long lackingFor(UnsafeRow row) {
        return held.bytes() + held.growthBy(row) + (held.count() + 1L) * PrefixSort.BYTES_PER_ROW - getUsed();
    }

    private boolean isWorthARun() {
        return held.bytes() + (long) held.count() * PrefixSort.BYTES_PER_ROW >= LEAST_RUN_BYTES;
    }

    private void sort() {
        if (!isSorted) {
            PrefixSort.sort(held, columns, order, task::killTaskIfInterrupted);
            isSorted = true;
        }
    }

    /** Spark may ask at any time, also while the rows are read. The row that was handed on last stays as it is. */
    @Override
    public long spill(long wanted, MemoryConsumer trigger) throws IOException {
        return trigger == this && !isWorthARun() ? 0 : writeRun();
    }

    /** Tells how much memory that has freed. */
    private long writeRun() throws IOException {
        if (handed == held.count()) {
            return 0;
        }
        sort();
        SortedRun run = new SortedRun(held, handed);
        runs.add(run);
        task.taskMetrics().incDiskBytesSpilled(run.write(held, handed));
        task.taskMetrics().incMemoryBytesSpilled(held.bytes());
        return dropHeld();
    }

    private long dropHeld() {
        long used = getUsed();
        held = new RowPages(fields);
        isSorted = false;
        handed = 0;
        freeMemory(used);
        return used;
    }

    private Iterator<InternalRow> sorted() throws IOException {
        task.taskMetrics().incPeakExecutionMemory(getUsed());
        if (runs.isEmpty()) {
            sort();
            // What only the sort needed.
            freeMemory(Math.max(0, getUsed() - held.bytes() - 2L * Long.BYTES * held.count()));
        } else {
            writeRun();
        }
        return new Reader();
    }

    private void release() {
        dropHeld();
        runs.forEach(IOUtils::closeQuietly);
    }

    /** Reads the rows that are held, or else merges the runs. */
    private final class Reader extends com.google.common.collect.AbstractIterator<InternalRow> {
        private final UnsafeRow row = held.newRow();
        /** The numbers of the runs that have a row. */
        private final Queue<Integer> waiting = new PriorityQueue<>(
                Comparator.<Integer, InternalRow>comparing(run -> runs.get(run).row(), order)
                        .thenComparing(Comparator.naturalOrder()));

        private int opened;
        private @Nullable Integer current;

        @Override
        protected @Nullable InternalRow computeNext() {
            task.killTaskIfInterrupted();
            if (handed < held.count()) {
                return held.read(row, handed++);
            }
            if (current != null) {
                advance(current);
            }
            while (opened < runs.size()) {
                advance(opened++);
            }
            current = waiting.poll();
            if (current == null) {
                release();
                return endOfData();
            }
            return runs.get(current).row();
        }

        private void advance(Integer run) {
            try {
                if (runs.get(run).advance()) {
                    waiting.add(run);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
