package io.carbide.router.format;

import io.carbide.router.result.ResultColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Arrow's IPC stream, of which a batch at a time is in memory. After a failure it ends within a message, so readers fail. */
public final class ArrowRows {
    private static final long BATCH_BYTES = 4 << 20;

    private ArrowRows() {}

    /** See {@link RowsWriter#write}. */
    public static void write(List<ResultColumn> columns, Iterator<List<@Nullable Object>> rows, OutputStream out)
            throws IOException {
        List<ArrowField> fields = ArrowField.of(columns);
        OneByteBehind held = new OneByteBehind(out);
        try (BufferAllocator memory = new RootAllocator();
                VectorSchemaRoot batch = VectorSchemaRoot.create(new Schema(ArrowField.fieldsOf(fields)), memory)) {
            // Closing marks the stream's end, so it must not follow a failure.
            ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, held);
            while (rows.hasNext()) {
                batch.allocateNew();
                int count = 0;
                for (long bytes = 0; bytes < BATCH_BYTES && rows.hasNext(); count++) {
                    bytes += ArrowField.putAll(fields, rows.next(), batch.getFieldVectors(), count);
                }
                batch.setRowCount(count);
                writer.writeBatch();
            }
            writer.end();
        }
        held.catchUp();
    }

    /** Readers take a stream that stops between two messages for a whole one, so each message's last byte waits for the next. */
    private static final class OneByteBehind extends OutputStream {
        private final OutputStream out;
        private int last = -1;

        OneByteBehind(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) throws IOException {
            catchUp();
            last = value & 0xff;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (length > 0) {
                catchUp();
                out.write(bytes, offset, length - 1);
                last = bytes[offset + length - 1] & 0xff;
            }
        }

        void catchUp() throws IOException {
            if (last >= 0) {
                out.write(last);
                last = -1;
            }
        }
    }
}
