package io.carbide.store.file;

import io.carbide.store.text.CaseFolding;
import io.carbide.store.values.Constraint;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.function.IntPredicate;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds the rows of a decoded page that have a word, so that the filter is evaluated, and the other columns are decoded, only for those. */
final class WordSelector {
    private final boolean ignoresCase;

    /** Folded if the case is ignored. Otherwise it has a character for each byte, which lets Java search a whole page at once. */
    private final String word;

    /** The dictionary last seen, which serves a whole blocklet, and which of its entries have the word. */
    private UTF8String[] judged = {};

    private final BitSet isWanted = new BitSet();

    WordSelector(Constraint.Mentions wanted) {
        ignoresCase = wanted.ignoresCase();
        byte[] bytes = wanted.word().getBytes(StandardCharsets.UTF_8);
        word = searchable(bytes, 0, bytes.length);
    }

    private String searchable(byte[] text, int offset, int length) {
        return ignoresCase
                ? CaseFolding.fold(new String(text, offset, length, StandardCharsets.UTF_8))
                : new String(text, offset, length, StandardCharsets.ISO_8859_1);
    }

    BitSet select(PageValues page, int rows) {
        BitSet selected = new BitSet(rows);
        selected.set(0, rows);
        selected.andNot(page.nulls);
        IntPredicate hasWord;
        if (page.dictionary != null) {
            judge(page.dictionary);
            hasWord = row -> isWanted.get((int) page.numbers[row]);
        } else if (ignoresCase) {
            hasWord = row -> searchable(page.text, page.offsetAt(row), page.lengthAt(row))
                    .contains(word);
        } else {
            hasWord = amongBytesOf(page, selected);
        }
        for (int row = selected.nextSetBit(0); row >= 0; row = selected.nextSetBit(row + 1)) {
            if (!hasWord.test(row)) {
                selected.clear(row);
            }
        }
        return selected;
    }

    private void judge(UTF8String[] dictionary) {
        if (dictionary != judged) {
            judged = dictionary;
            for (int entry = 0; entry < dictionary.length; entry++) {
                byte[] text = dictionary[entry].getBytes();
                isWanted.set(entry, searchable(text, 0, text.length).contains(word));
            }
        }
    }

    private IntPredicate amongBytesOf(PageValues page, BitSet rows) {
        int end = rows.stream()
                .map(row -> page.offsetAt(row) + page.lengthAt(row))
                .max()
                .orElse(0);
        String all = searchable(page.text, 0, end);
        return new IntPredicate() {
            /** The word does not begin from the first of these up to the second. */
            private int searchedFrom;

            private int next = -1;

            @Override
            public boolean test(int row) {
                int start = page.offsetAt(row);
                if (start < searchedFrom || start > next) {
                    searchedFrom = start;
                    int found = all.indexOf(word, start);
                    next = found < 0 ? end : found;
                }
                return next + word.length() <= start + page.lengthAt(row);
            }
        };
    }
}
