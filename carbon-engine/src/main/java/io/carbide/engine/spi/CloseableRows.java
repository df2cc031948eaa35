package io.carbide.engine.spi;

import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;

/** Rows that hold something, such as a file, until they are closed. */
public interface CloseableRows extends Iterator<InternalRow>, AutoCloseable {
    @Override
    void close();
}
