package io.carbide.ingest.carbon;

import io.carbide.ingest.file.Header;
import io.carbide.ingest.file.Lines;
import io.carbide.ingest.file.Part;
import java.io.IOException;

/**
 * One blocklet of a stock table's data file.
 *
 * @param firstRow the position of its first row among all that the table's files hold, from 1
 */
record BlockletPart(Header header, StockSchema schema, StockFile file, int blocklet, long firstRow) implements Part {

    int rows() {
        return file.rows().get(blocklet);
    }

    /** A row can take less than a byte in the file, but never costs nothing. */
    @Override
    public long bytes() {
        return Math.max(
                file.data().size() / file.rows().size(),
                (long) rows() * header.names().size());
    }

    @Override
    public Lines open() {
        try {
            return new BlockletLines(this);
        } catch (IOException | RuntimeException e) {
            throw Refusals.unreadable(file.data(), e);
        }
    }
}
