package io.carbide.store.write;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.array.LongArray;
import org.apache.spark.unsafe.memory.MemoryBlock;
import org.apache.spark.util.collection.unsafe.sort.RadixSort;

/**
 * Puts rows in order with Spark's radix sort: by the {@link SortPrefix} of the first column, and those that tie by the rest of that column
 * or by the next. Only few rows, and those that prefixes do not tell apart, are compared. Equal rows keep their order.
 */
final class PrefixSort {
    /** The most memory that a row needs beside its own: pointers and prefixes, or else an object to compare. */
    static final int BYTES_PER_ROW = 72;

    /** A radix sort of fewer costs more than comparing them. */
    private static final int FEW_ROWS = 64;
    /** Each round may part only a few rows from the others. */
    private static final int ROUNDS_PER_COLUMN = 4;

    private final RowPages rows;
    private final List<BoundReference> columns;
    private final Comparator<InternalRow> order;
    private final Runnable checkCancelled;
    private final long[] pointers;
    private final UnsafeRow row;

    private PrefixSort(
            RowPages rows, List<BoundReference> columns, Comparator<InternalRow> order, Runnable checkCancelled) {
        this.rows = rows;
        this.columns = columns;
        this.order = order;
        this.checkCancelled = checkCancelled;
        this.pointers = rows.pointers();
        this.row = rows.newRow();
    }

    /** @param order compares by the same columns */
    static void sort(
            RowPages rows, List<BoundReference> columns, Comparator<InternalRow> order, Runnable checkCancelled) {
        new PrefixSort(rows, columns, order, checkCancelled).sort(0, rows.count(), 0, 0);
    }

    /** The rows are equal in the columns before this one. */
    private void sort(int from, int to, int column, int round) {
        if (to - from < 2 || column == columns.size()) {
            return;
        }
        checkCancelled.run();
        if (to - from < FEW_ROWS || round == ROUNDS_PER_COLUMN) {
            compare(from, to);
            return;
        }
        SortPrefix prefix = SortPrefix.over(columns.get(column), i -> rows.point(row, pointers[from + i]), to - from);
        BitSet starts = sortBy(prefix, from, to - from);
        if (prefix.isExact() && column + 1 == columns.size()) {
            return;
        }
        for (int start = 0; start < to - from; ) {
            int end = starts.nextSetBit(start + 1);
            if (prefix.isExact()) {
                sort(from + start, from + end, column + 1, 0);
            } else {
                sort(from + start, from + end, column, round + 1);
            }
            start = end;
        }
    }

    /** Tells where each further run of equal prefixes starts, and where the last one ends. */
    private BitSet sortBy(SortPrefix prefix, int from, int count) {
        BitSet starts = new BitSet();
        starts.set(count);
        long first = prefix.of(rows.point(row, pointers[from]));
        int same = 1;
        // A task often has just one partition.
        while (same < count && prefix.of(rows.point(row, pointers[from + same])) == first) {
            same++;
        }
        if (same == count) {
            return starts;
        }
        // A pointer and a prefix for each row, and as much room again.
        long[] pairs = new long[4 * count];
        for (int i = 0; i < count; i++) {
            pairs[2 * i] = pointers[from + i];
            pairs[2 * i + 1] = i < same ? first : prefix.of(rows.point(row, pointers[from + i]));
        }
        int sorted = RadixSort.sortKeyPrefixArray(
                new LongArray(MemoryBlock.fromLongArray(pairs)), 0, count, 0, Long.BYTES - 1, false, false);
        for (int i = 0; i < count; i++) {
            int at = sorted + 2 * i;
            pointers[from + i] = pairs[at];
            if (i > 0 && pairs[at + 1] != pairs[at - 1]) {
                starts.set(i);
            }
        }
        return starts;
    }

    private void compare(int from, int to) {
        UnsafeRow other = rows.newRow();
        Long[] sorted = new Long[to - from];
        Arrays.setAll(sorted, i -> pointers[from + i]);
        Arrays.sort(sorted, (left, right) -> order.compare(rows.point(row, left), rows.point(other, right)));
        for (int i = from; i < to; i++) {
            pointers[i] = sorted[i - from];
        }
    }
}
