package io.carbide.router.fallback;

import io.carbide.engine.spi.CloseableRows;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Rows that wait on disk until the client takes them. */
final class RowFile extends com.google.common.collect.AbstractIterator<InternalRow> implements CloseableRows {
    /** Gives null after the last row. */
    @FunctionalInterface
    interface Source {
        @Nullable
        UnsafeRow next() throws SQLException;
    }

    private final DataInputStream in;
    private long rowsLeft;

    private RowFile(DataInputStream in, long rows) {
        this.in = in;
        this.rowsLeft = rows;
    }

    static RowFile write(Path folder, Source source) throws IOException, SQLException {
        Path file = Files.createTempFile(folder, "fallback", ".rows");
        try {
            long rows = 0;
            try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
                for (UnsafeRow row = source.next(); row != null; row = source.next()) {
                    out.writeInt(row.numFields());
                    out.writeInt(row.getSizeInBytes());
                    out.write(row.getBytes());
                    rows++;
                }
            }
            return new RowFile(new DataInputStream(new BufferedInputStream(Files.newInputStream(file))), rows);
        } finally {
            // The open stream keeps the contents until it is closed.
            Files.delete(file);
        }
    }

    @Override
    protected @Nullable InternalRow computeNext() {
        if (rowsLeft-- == 0) {
            close();
            return endOfData();
        }
        try {
            UnsafeRow row = new UnsafeRow(in.readInt());
            byte[] bytes = new byte[in.readInt()];
            in.readFully(bytes);
            row.pointTo(bytes, bytes.length);
            return row;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
