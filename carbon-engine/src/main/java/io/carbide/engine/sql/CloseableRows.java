package io.carbide.engine.sql;

import org.apache.spark.sql.catalyst.InternalRow;
import java.util.Iterator;
/** Rows that hold something, such as a file, until they are closed. */
public interface CloseableRows extends Iterator<InternalRow>, AutoCloseable {
    @Override
    void close();
}
