package io.carbide.router.format;

import io.carbide.router.result.ResultColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows in one format, in memory that does not grow with them. */
@FunctionalInterface
public interface RowsWriter {
    /**
     * Neither flushes nor closes the stream.
     *
     * @param rows as {@link io.carbide.router.result.JavaValues#exactly} gives them
     */
    void write(List<ResultColumn> columns, Iterator<List<@Nullable Object>> rows, OutputStream out) throws IOException;
}
