package io.carbide.store.file;

import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.statistics.ColumnPageStatsCollector;
import org.apache.carbondata.core.localdictionary.PageLevelDictionary;
import org.jspecify.annotations.Nullable;

/** A page of codes, which stand for dates or for the words of a dictionary. */
final class CodePage extends FilledPage {
    private static final byte[][] NO_CODES = {};

    private byte[][] codes;
    private @Nullable PageLevelDictionary words;

    /** @param codes each row's, which the encoder joins or stores by runs; or else all of them in one array */
    CodePage(
            ColumnPage blank,
            int rows,
            byte[][] codes,
            @Nullable PageLevelDictionary words,
            ColumnPageStatsCollector bounds) {
        super(blank, rows, (long) codes.length * codes[0].length, bounds);
        this.codes = codes;
        this.words = words;
    }

    @Override
    public byte[][] getByteArrayPage() {
        return codes;
    }

    @Override
    public boolean isLocalDictGeneratedPage() {
        return words != null;
    }

    @Override
    public @Nullable PageLevelDictionary getColumnPageDictionary() {
        return words;
    }

    @Override
    public void disableLocalDictEncoding() {
        words = null;
    }

    @Override
    public void freeMemory() {
        codes = NO_CODES;
    }
}
