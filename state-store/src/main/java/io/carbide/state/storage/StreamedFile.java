package io.carbide.state.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** A new file over a stream of its storage. */
final class StreamedFile extends Location.NewFile {
    private final OutputStream out;
    private final Closeable completion;
    private final Closeable discarding;
    private boolean hasEnded;

    /** @param completion and the other both close the stream */
    StreamedFile(OutputStream out, Closeable completion, Closeable discarding) {
        this.out = out;
        this.completion = completion;
        this.discarding = discarding;
    }

    @Override
    public void write(int value) throws IOException {
        out.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
    }

    @Override
    public void finish() throws IOException {
        completion.close();
        hasEnded = true;
    }

    @Override
    public void close() throws IOException {
        if (!hasEnded) {
            hasEnded = true;
            discarding.close();
        }
    }
}
