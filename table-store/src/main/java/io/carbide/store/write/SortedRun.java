package io.carbide.store.write;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.spark.SparkEnv;
import org.apache.spark.executor.ShuffleWriteMetrics;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.collection.unsafe.sort.UnsafeSorterSpillReader;
import org.apache.spark.util.collection.unsafe.sort.UnsafeSorterSpillWriter;
import org.jspecify.annotations.Nullable;

/** Sorted rows in one of Spark's spill files, to be read once. */
final class SortedRun implements Closeable {
    private static final int BUFFER_BYTES = 256 * 1024;

    private final UnsafeSorterSpillWriter writer;
    private final UnsafeRow row;
    private @Nullable UnsafeSorterSpillReader reader;

    /** Makes room for the rows from an index on. */
    SortedRun(RowPages rows, int from) throws IOException {
        row = rows.newRow();
        writer = new UnsafeSorterSpillWriter(
                SparkEnv.get().blockManager(), BUFFER_BYTES, new ShuffleWriteMetrics(), rows.count() - from);
    }

    /** Writes those rows, and tells the size of the file. */
    long write(RowPages rows, int from) throws IOException {
        UnsafeRow next = rows.newRow();
        for (int i = from; i < rows.count(); i++) {
            rows.read(next, i);
            writer.write(next.getBaseObject(), next.getBaseOffset(), next.getSizeInBytes(), 0);
        }
        writer.close();
        return writer.getFile().length();
    }

    /** Moves on to the next row, if there is one. */
    boolean advance() throws IOException {
        if (reader == null) {
            reader = writer.getReader(SparkEnv.get().serializerManager());
        }
        if (!reader.hasNext()) {
            return false;
        }
        reader.loadNext();
        row.pointTo(reader.getBaseObject(), reader.getBaseOffset(), reader.getRecordLength());
        return true;
    }

    UnsafeRow row() {
        return row;
    }

    @Override
    public void close() throws IOException {
        try {
            if (reader != null) {
                reader.close();
            }
        } finally {
            Files.deleteIfExists(writer.getFile().toPath());
        }
    }
}
