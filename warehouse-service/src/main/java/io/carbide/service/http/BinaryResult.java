package io.carbide.service.http;

import io.carbide.router.format.RowsWriter;
import io.carbide.router.result.Reply;
import io.carbide.state.error.CarbideException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/** Parquet or Arrow. Neither has a place for an error, but one that broke off cannot be read as if it were whole. */
record BinaryResult(String contentType, RowsWriter writer) implements ResultFormat {
    static final String PARQUET_TYPE = "application/vnd.apache.parquet";
    static final String ARROW_TYPE = "application/vnd.apache.arrow.stream";

    private static final int BUFFER_BYTES = 32 << 10;

    @Override
    public void write(Reply reply, OutputStream out) throws IOException {
        // Both write headers and footers a few bytes at a time.
        OutputStream buffered = new BufferedOutputStream(
                new ProxyOutputStream(out) {
                    @Override
                    public void flush() {}
                },
                BUFFER_BYTES);
        try {
            writer.write(reply.columns(), reply.exactRows(), buffered);
        } catch (CarbideException failure) {
            // What the client has must end where the writer stopped.
            buffered.flush();
            throw failure;
        }
        buffered.flush();
    }
}
