package io.carbide.store.file;

import java.nio.ByteBuffer;
import org.apache.carbondata.core.datastore.page.ColumnPage;
import org.apache.carbondata.core.datastore.page.statistics.ColumnPageStatsCollector;
import org.apache.carbondata.core.memory.UnsafeMemoryManager;

/** A page of strings with no dictionary. */
final class TextPage extends FilledPage {
    private static final ByteBuffer NO_TEXT = ByteBuffer.allocate(0);

    private ByteBuffer text;

    /** @param text begins with so many bytes of strings, each after its length */
    TextPage(ColumnPage blank, int rows, byte[] text, int bytes, ColumnPageStatsCollector bounds) {
        super(blank, rows, bytes, bounds);
        // Snappy takes no other kind of buffer.
        this.text = ByteBuffer.allocateDirect(bytes).put(text, 0, bytes);
    }

    @Override
    public ByteBuffer getByteBuffer() {
        return text;
    }

    @Override
    public void freeMemory() {
        UnsafeMemoryManager.destroyDirectByteBuffer(text);
        text = NO_TEXT;
    }
}
