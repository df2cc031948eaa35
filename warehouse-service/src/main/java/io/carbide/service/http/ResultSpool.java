package io.carbide.service.http;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;

/** Disk space for the results of submitted statements, under one limit for all of them. */
public final class ResultSpool {
    /** So much of each result is always taken. A write that has committed must not fail on its receipt. */
    private static final int RECEIPT_BYTES = 8192;

    private final Path folder;
    private final long capacity;
    private final AtomicLong used = new AtomicLong();

    public ResultSpool(Path folder, long capacity) {
        this.folder = folder;
        this.capacity = capacity;
    }

    Entry newEntry() {
        return new Entry(folder.resolve("result-" + UUID.randomUUID()));
    }

    /** One result's file. */
    final class Entry {
        private final Path file;
        private final AtomicLong size = new AtomicLong();

        private Entry(Path file) {
            this.file = file;
        }

        OutputStream write() throws IOException {
            return new FilterOutputStream(Files.newOutputStream(file)) {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    boolean isPastReceipt = size.addAndGet(length) > RECEIPT_BYTES;
                    if (used.addAndGet(length) > capacity && isPastReceipt) {
                        throw new IOException(full());
                    }
                    out.write(bytes, offset, length);
                }
            };
        }

        InputStream read() throws IOException {
            return Files.newInputStream(file);
        }

        long size() {
            return size.get();
        }

        /** Also breaks off the downloads that are under way, which would go on reading a deleted file. */
        void erase() {
            try {
                Files.write(file, new byte[0], StandardOpenOption.TRUNCATE_EXISTING);
            } catch (NoSuchFileException deleted) {
                return;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            delete();
        }

        void delete() {
            used.addAndGet(-size.getAndSet(0));
            FileUtils.deleteQuietly(file.toFile());
        }
    }

    private CarbideException full() {
        return ErrorCode.RESULT_TOO_LARGE.error(
                "The results of submitted statements may take %d MB together (results.max-megabytes). Delete those"
                        + " you have fetched, or stream this one from /api/v1/sql",
                capacity >> 20);
    }
}
