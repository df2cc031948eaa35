package io.carbide.store.file;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Drops rows whose value in one column is not among the keys of a join's other side. Some such rows may stay. */
public final class PartnerFilter implements Serializable {
    private static final long serialVersionUID = 1L;

    private final int column;
    private final NumberSet keys;
    private final boolean isSteady;

    /**
     * @param keys whole numbers and days as they are, and texts by {@link #numberOf}
     * @param isSteady whether every page is tested, so that all rows of a value fare alike
     */
    public PartnerFilter(int column, long[] keys, boolean isSteady) {
        this.isSteady = isSteady;
        this.column = column;
        this.keys = NumberSet.of(keys);
    }

    public static long numberOf(UTF8String text) {
        return XXH64.hashUTF8String(text, 0);
    }

    /** Its use by one reader. */
    final class Use {
        /** Where hardly a row is dropped, ever fewer pages are tested, down to one in so many. */
        private static final int PAGES_PER_TRIAL = 32;

        private static final int FAIR_TRIAL = 256;
        private static final double KEPT_IN_VAIN = 0.98;

        private int[] verdicts = {};
        private UTF8String[] judged = {};
        private int[] wordVerdicts = {};
        private int trialsInVain;
        private int pagesToPass;

        int column() {
            return column;
        }

        boolean testsNextPage() {
            return isSteady || pagesToPass == 0 || --pagesToPass == 0;
        }

        void retain(PageValues page, Selection selected) {
            int count = selected.count;
            verdicts = verdicts.length < count ? new int[selected.rows.length] : verdicts;
            if (page.dictionary != null) {
                judgeWords(page, page.dictionary, selected);
            } else if (page.isNumbered()) {
                // What stands in a NULL's place is some number, and either verdict is right for it.
                for (int i = 0; i < count; i++) {
                    verdicts[i] = keys.mayHold(page.numbers[selected.rows[i]]);
                }
            } else {
                judgeTexts(page, selected);
            }
            selected.retain(verdicts);
            boolean wasInVain = count >= FAIR_TRIAL && selected.count >= KEPT_IN_VAIN * count;
            trialsInVain = wasInVain ? trialsInVain + 1 : 0;
            pagesToPass = Math.min(trialsInVain, PAGES_PER_TRIAL);
        }

        private void judgeWords(PageValues page, UTF8String[] dictionary, Selection selected) {
            if (dictionary != judged) {
                judged = dictionary;
                wordVerdicts = Arrays.stream(dictionary)
                        .mapToInt(word -> keys.mayHold(numberOf(word)))
                        .toArray();
            }
            for (int i = 0; i < selected.count; i++) {
                int row = selected.rows[i];
                verdicts[i] = page.nulls.get(row) ? 0 : wordVerdicts[(int) page.numbers[row]];
            }
        }

        private void judgeTexts(PageValues page, Selection selected) {
            for (int i = 0; i < selected.count; i++) {
                int row = selected.rows[i];
                verdicts[i] = page.nulls.get(row)
                        ? 0
                        : keys.mayHold(XXH64.hashUnsafeBytes(
                                page.text, Platform.BYTE_ARRAY_OFFSET + page.offsetAt(row), page.lengthAt(row), 0));
            }
        }
    }
}
