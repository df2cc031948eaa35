package io.carbide.store.file;

import java.util.BitSet;

/** The numbers of the rows of a page that a batch shows, ascending. It is overwritten for the next page. */
public final class Selection {
    int[] rows = {};
    int count;

    void set(BitSet chosen, int rowsInPage) {
        boolean isUnchanged = count == rowsInPage && isDense() && chosen.cardinality() == count;
        if (isUnchanged) {
            return;
        }
        rows = rows.length < rowsInPage ? new int[rowsInPage] : rows;
        long[] words = chosen.toLongArray();
        int taken = 0;
        for (int word = 0; word < words.length; word++) {
            for (long bits = words[word]; bits != 0; bits &= bits - 1) {
                rows[taken++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
        count = taken;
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
