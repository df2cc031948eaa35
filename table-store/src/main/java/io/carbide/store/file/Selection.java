package io.carbide.store.file;

import java.util.BitSet;
import java.util.stream.IntStream;

/** The numbers of the rows of a page that a batch shows, ascending. It is overwritten for the next page. */
public final class Selection {
    /** From this average length on, copying runs of rows is quicker than taking each. */
    private static final int SHORTEST_RUNS = 16;

    int[] rows = {};
    int count;
    private int[] counting = {};

    void set(BitSet chosen, int rowsInPage) {
        int wanted = chosen.cardinality();
        boolean isUnchanged = count == rowsInPage && isDense() && wanted == count;
        if (isUnchanged) {
            return;
        }
        rows = rows.length < rowsInPage ? new int[rowsInPage] : rows;
        if (rowsInPage - wanted < rowsInPage / SHORTEST_RUNS) {
            setRuns(chosen);
            return;
        }
        long[] words = chosen.toLongArray();
        int taken = 0;
        for (int word = 0; word < words.length; word++) {
            for (long bits = words[word]; bits != 0; bits &= bits - 1) {
                rows[taken++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        count = taken;
    }

    /** For a page that lacks only a few rows, as marks leave it. */
    private void setRuns(BitSet chosen) {
        counting =
                counting.length < rows.length ? IntStream.range(0, rows.length).toArray() : counting;
        count = 0;
        for (int from = chosen.nextSetBit(0); from >= 0; ) {
            int to = chosen.nextClearBit(from);
            System.arraycopy(counting, from, rows, count, to - from);
            count += to - from;
            from = chosen.nextSetBit(to);
        }
    }

    public int count() {
        return count;
    }

    /** Whether it shows the first rows with no gap, so that a loop can do without {@link #rows}. */
    public boolean isDense() {
        return count == 0 || rows[count - 1] == count - 1;
    }

    /** The first {@link #count} are meant. */
    public int[] rows() {
        return rows;
    }

    /** Shows the rows from {@code from} up to but not including {@code to}. */
    public void setRange(int from, int to) {
        count = to - from;
        rows = rows.length < count ? new int[count] : rows;
        for (int i = 0; i < count; i++) {
            rows[i] = from + i;
        }
    }

    /** @param verdicts for each row that is shown, 1 if it stays or else 0 */
    public void retain(int[] verdicts) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += verdicts[i];
        }
        count = kept;
    }
}
