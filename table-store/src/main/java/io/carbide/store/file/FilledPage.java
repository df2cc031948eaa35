package io.carbide.store.file;

import org.apache.carbondata.core.datastore.TableSpec;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.LocalDictColumnPage;
import org.apache.carbondata.core.datastore.page.encoding.ColumnPageEncoderMeta;
import org.apache.carbondata.core.datastore.page.statistics.ColumnPageStatsCollector;
import org.apache.carbondata.core.localdictionary.generator.ColumnLocalDictionaryGenerator;
import org.apache.carbondata.core.localdictionary.generator.LocalDictionaryGenerator;
import org.apache.carbondata.core.metadata.datatype.DataType;

/**
 * A page that is made whole, in the form that CarbonData's encoders ask for. CarbonData's own pages take one value at a time, and copy
 * it several times. Of those only the dictionary's page can be extended, and nothing of its state is used.
 */
abstract class FilledPage extends LocalDictColumnPage {
    private static final LocalDictionaryGenerator UNUSED = new ColumnLocalDictionaryGenerator(1, Short.BYTES);

    private final long bytes;

    /** @param bytes of the values before they are encoded */
    FilledPage(ColumnPage blank, int rows, long bytes, ColumnPageStatsCollector bounds) {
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

    @Override
    public final long getPageLengthInBytes() {
        return bytes;
    }

    @Override
    public boolean isLocalDictGeneratedPage() {
        return false;
    }

    /** Lets go of the values, since the page itself is kept until its blocklet is written. */
    @Override
    public abstract void freeMemory();

    @Override
    public final void freeMemoryForce() {
        freeMemory();
    }
}
