package io.carbide.store.file;

import io.carbide.store.values.Domain;
import io.carbide.store.values.Key;
import io.carbide.store.values.ValueSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a decoded page whose value is in a set, without making an object for each. */
final class RowSelector {
    /** A lookup's few pages are searched sooner than a bitmap is made. */
    private static final int PAGES_BEFORE_BITMAP = 16;

    private static final int MAX_KEYS_IN_BITMAP = 100_000;

    private final ValueSet values;
    private final long[] numberEdges;
    private final byte[][] textEdges;
    private final byte @Nullable [] onlyText;
    /** The dictionary last seen, which serves a whole blocklet, and which of its words are in the set. */
    private UTF8String[] judged = {};

    private byte[] isWanted = {};
    private long[] outside = {};
    private int pagesSearched;
    private NumberSet.@Nullable Exact bitmap;

    RowSelector(ValueSet values) {
        this.values = values;
        List<Key> edges = values.edges();
        boolean isText = !edges.isEmpty() && edges.get(0) instanceof Key.Text;
        boolean isWhole = !edges.isEmpty() && edges.get(0) instanceof Key.Whole;
        numberEdges = new long[isWhole ? edges.size() : 0];
        Arrays.setAll(numberEdges, i -> ((Key.Whole) edges.get(i)).value());
        textEdges = new byte[isText ? edges.size() : 0][];
        Arrays.setAll(textEdges, i -> ((Key.Text) edges.get(i)).bytes());
        onlyText = isText
                        && values.isBounded()
                        && edges.size() == 2
                        && values.ranges().get(0).isPoint()
                ? textEdges[0]
                : null;
    }

    BitSet select(PageValues page, int rows) {
        BitSet selected = new BitSet(rows);
        if (values.edges().isEmpty()) {
            selected.set(0, rows, values.isInsideAfter(0));
        } else if (page.dictionary != null) {
            selected = selectWords(page, page.dictionary, rows);
        } else if (textEdges.length > 0) {
            selectText(page, rows, selected);
        } else if (numberEdges.length > 0
                && numberEdges.length <= 2
                && !(page.column().type() instanceof DoubleType)) {
            selected = selectRange(page.numbers, rows);
        } else if (numberEdges.length > 0) {
            if (++pagesSearched == PAGES_BEFORE_BITMAP && !(page.column().type() instanceof DoubleType)) {
                bitmap = bitmapOfKeys();
            }
            if (bitmap == null) {
                selectNumbers(page, rows, selected);
            } else {
                selected = selectKeys(page.numbers, rows, bitmap);
            }
        } else {
            Domain domain = page.column().domain();
            for (int row = page.nulls.nextClearBit(0); row < rows; row = page.nulls.nextClearBit(row + 1)) {
                selected.set(row, values.contains(domain.keyOf(page.wideDecimals[row])));
            }
        }
        if (values.hasNull()) {
            selected.or(page.nulls);
        } else {
            selected.andNot(page.nulls);
        }
        return selected;
    }

    /** One range or its opposite, with no branch for a row to mispredict. */
    private BitSet selectRange(long[] numbers, int rows) {
        long low = numberEdges[0];
        long last = numberEdges.length == 2 ? numberEdges[1] - 1 : Long.MAX_VALUE;
        long span = last - low;
        outside = outside.length < rows ? new long[rows] : outside;
        long[] signs = outside;
        // The sign tells whether span - distance borrows, both taken without a sign. The compiler makes vector code of
        // this.
        for (int row = 0; row < rows; row++) {
            long distance = numbers[row] - low;
            signs[row] = ((~span & distance) | ((~span | distance) & (span - distance))) & Long.MIN_VALUE;
        }
        long[] words = new long[(rows + Long.SIZE - 1) / Long.SIZE];
        for (int word = 0; word < words.length; word++) {
            int first = word * Long.SIZE;
            int count = Math.min(rows - first, Long.SIZE);
            long bits = 0;
            for (int row = first; row < first + count; row++) {
                bits = bits >>> 1 | signs[row];
            }
            words[word] = bits >>> (Long.SIZE - count);
        }
        BitSet selected = BitSet.valueOf(words);
        if (!values.isInsideAfter(0)) {
            selected.flip(0, rows);
        }
        return selected;
    }

    /** Null if the keys are too many or too far apart. */
    private NumberSet.@Nullable Exact bitmapOfKeys() {
        long span = numberEdges[numberEdges.length - 1] - numberEdges[0];
        Optional<List<Key>> keys = values.withoutNull().keys(MAX_KEYS_IN_BITMAP);
        if (!values.isBounded() || span < 0 || span > NumberSet.Exact.ALWAYS_WORTH || keys.isEmpty()) {
            return null;
        }
        NumberSet.Exact set = new NumberSet.Exact(numberEdges[0], numberEdges[0] + span);
        keys.get().forEach(key -> set.add(((Key.Whole) key).value()));
        return set;
    }

    private static BitSet selectKeys(long[] numbers, int rows, NumberSet.Exact keys) {
        long[] words = new long[(rows + Long.SIZE - 1) / Long.SIZE];
        for (int word = 0; word < words.length; word++) {
            long bits = 0;
            for (int row = word * Long.SIZE, end = Math.min(rows, row + Long.SIZE); row < end; row++) {
                bits |= (long) keys.mayHold(numbers[row]) << row;
            }
            words[word] = bits;
        }
        return BitSet.valueOf(words);
    }

    private void selectNumbers(PageValues page, int rows, BitSet selected) {
        boolean isDouble = page.column().type() instanceof DoubleType;
        long first = numberEdges[0];
        long last = numberEdges[numberEdges.length - 1];
        for (int row = 0; row < rows; row++) {
            long key = isDouble ? Domain.rankOf(Double.longBitsToDouble(page.numbers[row])) : page.numbers[row];
            int passed = numberEdges.length;
            if (key < last) {
                int found = key < first ? -1 : Arrays.binarySearch(numberEdges, key);
                passed = found >= 0 ? found + 1 : -found - 1;
            }
            if (values.isInsideAfter(passed)) {
                selected.set(row);
            }
        }
    }

    private BitSet selectWords(PageValues page, UTF8String[] dictionary, int rows) {
        if (dictionary != judged) {
            judged = dictionary;
            isWanted = new byte[dictionary.length];
            for (int word = 0; word < dictionary.length; word++) {
                isWanted[word] = (byte) (holds(dictionary[word].getBytes(), 0, dictionary[word].numBytes()) ? 1 : 0);
            }
        }
        boolean hasNulls = !page.nulls.isEmpty();
        long[] words = new long[(rows + Long.SIZE - 1) / Long.SIZE];
        for (int word = 0; word < words.length; word++) {
            long bits = 0;
            for (int row = word * Long.SIZE, end = Math.min(rows, row + Long.SIZE); row < end; row++) {
                if (!hasNulls || !page.nulls.get(row)) {
                    bits |= (long) isWanted[(int) page.numbers[row]] << row;
                }
            }
            words[word] = bits;
        }
        return BitSet.valueOf(words);
    }

    private void selectText(PageValues page, int rows, BitSet selected) {
        for (int row = 0; row < rows; row++) {
            if (!page.nulls.get(row) && holds(page.text, page.offsetAt(row), page.lengthAt(row))) {
                selected.set(row);
            }
        }
    }

    private boolean holds(byte[] text, int offset, int length) {
        if (onlyText != null) {
            // Neighbours in a sorted page differ at the end.
            return length == onlyText.length
                    && (length == 0 || text[offset + length - 1] == onlyText[length - 1])
                    && Arrays.equals(text, offset, offset + length, onlyText, 0, length);
        }
        int low = 0;
        int high = textEdges.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (Arrays.compareUnsigned(textEdges[middle], 0, textEdges[middle].length, text, offset, offset + length)
                    <= 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return values.isInsideAfter(low);
    }
}
