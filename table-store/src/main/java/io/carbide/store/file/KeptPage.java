package io.carbide.store.file;

import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page in the cache for lookups. Once that is nearly full, a page is kept as it is stored until it is read again, so
 * little is packed only to be displaced. Safe to share.
 */
sealed interface KeptPage {
    int weight();

    /** @param mayPack false once packing has been found not to suit it */
    record Stored(byte[] bytes, boolean mayPack) implements KeptPage {
        @Override
        public int weight() {
            return 40 + bytes.length;
        }
    }

    /**
     * One from which a row is read without the others. It has either numbers or texts.
     *
     * @param isAscending whether no value is NULL or less than the one before
     */
    record Packed(
            int rows,
            @Nullable PackedNumbers numbers,
            @Nullable PackedTexts texts,
            @Nullable BitSet nulls,
            boolean hasDictionary,
            boolean isAscending)
            implements KeptPage {
        /** Longer strings are better kept compressed. */
        private static final int LONGEST_TEXT = 64;

        /** Beyond this, looking at each row is quicker than searching for each edge. */
        private static final int MOST_EDGES = 32;

        /** Whether a page, of which all rows are filled in, can be packed. */
        static boolean suits(PageValues page, int rows) {
            if (page.isNumbered() || !page.isText()) {
                return page.isNumbered();
            }
            for (int row = 0; row < rows; row++) {
                if (page.lengthAt(row) > LONGEST_TEXT && !page.nulls.get(row)) {
                    return false;
                }
            }
            return true;
        }

        static Packed of(PageValues page, int rows) {
            // What lies under a NULL may be far from the other numbers, or left from another file.
            int filled = page.nulls.nextClearBit(0);
            for (int row = page.nulls.nextSetBit(0); row >= 0 && row < rows; row = page.nulls.nextSetBit(row + 1)) {
                page.numbers[row] = filled < rows ? page.numbers[filled] : 0;
            }
            return new Packed(
                    rows,
                    page.isNumbered() ? PackedNumbers.of(page.numbers, rows) : null,
                    page.isNumbered() ? null : PackedTexts.of(page, rows),
                    page.nulls.isEmpty() ? null : (BitSet) page.nulls.clone(),
                    page.dictionary != null,
                    page.nulls.isEmpty() && page.ascends(rows));
        }

        /** @param wanted the rows of a prepared page to fill in, or null for all */
        void read(@Nullable Selection wanted, PageValues values) {
            if (nulls != null) {
                values.nulls.or(nulls);
            }
            int count = wanted == null ? rows : wanted.count;
            makeRoom(count, values);
            for (int i = 0; i < count; i++) {
                read(wanted == null ? i : wanted.rows[i], i, values);
            }
        }

        private void makeRoom(int count, PageValues values) {
            if (texts != null) {
                values.text = values.buffer().getDataBuffer(count * texts.longest());
            }
        }

        private void read(int row, int place, PageValues values) {
            if (numbers != null) {
                values.numbers[row] = numbers.get(row);
            } else if (texts != null) {
                int at = place * texts.longest();
                values.putArray(row, at, texts.copy(row, values.text, at));
            }
        }

        boolean canSearch(ValueSet wanted) {
            return isAscending && wanted.edges().size() <= MOST_EDGES;
        }

        /** The rows whose value is in a set, by binary search. It overwrites the prepared page. */
        BitSet search(ValueSet wanted, PageValues scratch) {
            makeRoom(1, scratch);
            List<Key> edges = wanted.edges();
            BitSet found = new BitSet();
            int from = 0;
            for (int passed = 0; passed <= edges.size(); passed++) {
                int to = passed == edges.size() ? rows : firstFrom(edges.get(passed), from, scratch);
                if (wanted.isInsideAfter(passed)) {
                    found.set(from, to);
                }
                from = to;
            }
            return found;
        }

        private int firstFrom(Key edge, int start, PageValues scratch) {
            int low = start;
            int high = rows;
            while (low < high) {
                int middle = (low + high) >>> 1;
                read(middle, 0, scratch);
                if (scratch.keyAt(middle).compareTo(edge) < 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        @Override
        public int weight() {
            return 32
                    + (numbers == null ? 0 : numbers.weight())
                    + (texts == null ? 0 : texts.weight())
                    + (nulls == null ? 0 : 40 + nulls.size() / Byte.SIZE);
        }
    }
}
