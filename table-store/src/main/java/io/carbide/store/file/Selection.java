package io.carbide.store.file;

import java.util.BitSet;

/** The numbers of the rows of a page that a batch shows, ascending. It is overwritten for the next page. */
final class Selection {
    int[] rows = {};
    int count;

    void set(BitSet chosen, int rowsInPage) {
        boolean isUnchanged = count == rowsInPage && rows[count - 1] == count - 1 && chosen.cardinality() == count;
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
}
