package io.carbide.ingest.columnar;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file whose columns have types. Closing it leaves its {@link Source} open.
 *
 * <p>Every format gives its values as the same few classes: Boolean, Long, BigDecimal, Float and Double; byte[] for text as
 * well as for bytes; String for the standard spelling of a date, a time or the like; {@link Span}; List; and {@link Members}.
 */
public interface ColumnarReader extends Closeable {
    List<StoredColumn> columns();

    /** The notes that the writer left in the file. */
    Map<String, String> properties();

    List<Block> blocks() throws IOException;

    /**
     * Begins a block that has rows, and ends the one before.
     *
     * @param wanted the positions of the columns to read, ascending, and the same for each block
     */
    Rows read(Block block, List<Integer> wanted) throws IOException;

    @Override
    default void close() throws IOException {}

    /** The rows of a block, which says how many there are. */
    interface Rows {
        /** Moves to the first row, or the next. */
        void advance() throws IOException;

        /** To be called once for each wanted column of each row. */
        @Nullable
        Object value(int column) throws IOException;

        /** Checks, after the last row, that the block holds no more. */
        default void finish() throws IOException {}
    }
}
