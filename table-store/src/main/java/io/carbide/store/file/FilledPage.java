package io.carbide.store.file;

import java.nio.ByteBuffer;
import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.LocalDictColumnPage;
import org.apache.carbondata.core.datastore.page.encoding.ColumnPageEncoderMeta;
import org.apache.carbondata.core.datastore.page.statistics.ColumnPageStatsCollector;
import org.apache.carbondata.core.localdictionary.PageLevelDictionary;
import org.apache.carbondata.core.localdictionary.generator.ColumnLocalDictionaryGenerator;
import org.apache.carbondata.core.localdictionary.generator.LocalDictionaryGenerator;
import org.apache.carbondata.core.memory.UnsafeMemoryManager;
import org.apache.carbondata.core.metadata.datatype.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A page of strings or dates, made whole in the form that CarbonData's encoders ask for. CarbonData's own pages take each value as an
 * array, and copy it several times. Of those only the dictionary's page can be extended, and nothing of its state is used.
 */
final class FilledPage extends LocalDictColumnPage {
    private static final LocalDictionaryGenerator UNUSED = new ColumnLocalDictionaryGenerator(1, Short.BYTES);
    private static final byte[][] NO_CODES = {};
    private static final ByteBuffer NO_TEXT = ByteBuffer.allocate(0);

    private final long bytes;
    private byte[][] codes = NO_CODES;
    private ByteBuffer text = NO_TEXT;
    private @Nullable PageLevelDictionary words;

    private FilledPage(ColumnPage blank, int rows, long bytes, ColumnPageStatsCollector bounds) {
        super(blank, blank, UNUSED, false, true);
        this.pageSize = rows;
        this.bytes = bytes;
        this.statsCollector = bounds;
    }

    /** A page that only describes a column. */
    static ColumnPage blank(TableSpec.ColumnSpec spec, DataType type) {
        ColumnPage page = ColumnPage.newPage(new ColumnPageEncoderMeta(spec, type, DataFileWriter.COMPRESSOR), 1);
        page.freeMemory();
        return page;
    }

    /** @param text each string after its length */
    static ColumnPage ofTexts(ColumnPage blank, int rows, ByteBuffer text, ColumnPageStatsCollector bounds) {
        FilledPage page = new FilledPage(blank, rows, text.remaining(), bounds);
        // Snappy takes no other kind of buffer.
        page.text = ByteBuffer.allocateDirect(text.remaining()).put(text);
        return page;
    }

    /** @param codes each row's, which the encoder joins and stores by runs if that is shorter; or else all in one array */
    static ColumnPage ofWords(
            ColumnPage blank, int rows, byte[][] codes, PageLevelDictionary words, ColumnPageStatsCollector bounds) {
        FilledPage page = new FilledPage(blank, rows, (long) codes.length * codes[0].length, bounds);
        page.codes = codes;
        page.words = words;
        return page;
    }

    static ColumnPage ofDates(ColumnPage blank, int rows, byte[] codes, ColumnPageStatsCollector bounds) {
        FilledPage page = new FilledPage(blank, rows, codes.length, bounds);
        page.codes = new byte[][] {codes};
        return page;
    }

    @Override
    public byte[][] getByteArrayPage() {
        return codes;
    }

    @Override
    public ByteBuffer getByteBuffer() {
        return text;
    }

    @Override
    public long getPageLengthInBytes() {
        return bytes;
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

    /** The page itself is kept until its blocklet is written. */
    @Override
    public void freeMemory() {
        UnsafeMemoryManager.destroyDirectByteBuffer(text);
        text = NO_TEXT;
        codes = NO_CODES;
    }

    @Override
    public void freeMemoryForce() {
        freeMemory();
    }
}
