package io.carbide.store.write;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Rows on the heap, each found by a pointer: the number of its page, and its offset there. */
final class RowPages {
    private static final int FIRST_PAGE_BYTES = 64 * 1024;
    /** With an array's header, this just fills some regions of the heap. */
    private static final int PAGE_BYTES = (4 << 20) - 64;

    private static final int FIRST_ROWS = 1024;
    private static final int CACHE_LINE = 64;
    private static final int FETCHED_LINES = 4;
    private static final int FETCHED_ROWS = 32;

    private final int fields;
    private byte[][] pages = {};
    private RowBuffer last = new RowBuffer(0);
    private long[] pointers = new long[FIRST_ROWS];
    private int count;
    private long bytes;

    /** Keeps the compiler from leaving out the reads that fetch rows. */
    private int fetched;

    RowPages(int fields) {
        this.fields = fields;
    }

    /** How much {@link #bytes} would grow with a row. */
    int growthBy(UnsafeRow row) {
        return last.hasRoomFor(row)
                ? 0
                : Math.max(RowBuffer.bytesOf(row), (int) Math.min(PAGE_BYTES, bytes + FIRST_PAGE_BYTES));
    }

    void add(UnsafeRow row) {
        if (!last.hasRoomFor(row)) {
            last = new RowBuffer(growthBy(row));
            bytes += last.bytes().length;
            pages = Arrays.copyOf(pages, pages.length + 1);
            pages[pages.length - 1] = last.bytes();
        }
        if (count == pointers.length) {
            pointers = Arrays.copyOf(pointers, 2 * count);
        }
        pointers[count++] = (long) (pages.length - 1) << Integer.SIZE | last.add(row);
    }

    int count() {
        return count;
    }

    /** Of the pages alone. */
    long bytes() {
        return bytes;
    }

    /** The first {@link #count} say in which order the rows are read, and may be rearranged. They rise as rows are added. */
    long[] pointers() {
        return pointers;
    }

    UnsafeRow newRow() {
        return new UnsafeRow(fields);
    }

    UnsafeRow point(UnsafeRow row, long pointer) {
        RowBuffer.point(row, pages[(int) (pointer >>> Integer.SIZE)], (int) pointer);
        return row;
    }

    /** For reading all rows in their order. */
    UnsafeRow read(UnsafeRow row, int index) {
        if (index % FETCHED_ROWS == 0) {
            fetch(index, Math.min(count, index + FETCHED_ROWS));
        }
        return point(row, pointers[index]);
    }

    /** Sorted rows lie all over the memory. The processor waits for these reads together, and not for each row in turn. */
    private void fetch(int from, int to) {
        int span = (int) Math.min(bytes / count, (FETCHED_LINES - 1) * CACHE_LINE);
        int sum = 0;
        for (int i = from; i < to; i++) {
            byte[] page = pages[(int) (pointers[i] >>> Integer.SIZE)];
            int start = (int) pointers[i];
            int end = Math.min(start + span, page.length - 1);
            for (int at = start; at < end; at += CACHE_LINE) {
                sum += page[at];
            }
            sum += page[end];
        }
        fetched += sum;
    }
}
