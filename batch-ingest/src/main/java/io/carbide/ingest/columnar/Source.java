package io.carbide.ingest.columnar;

import io.carbide.state.storage.HadoopSettings;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** An open file, read by ranges. A range that the file does not have is refused before anything is allocated for it. */
public final class Source implements Closeable {
    /** Each refill may be a request to an object store. */
    private static final int BUFFER_BYTES = 4 << 20;

    private final FileSystem fileSystem;
    private final Path path;
    private final long size;
    private final FSDataInputStream in;

    public Source(Path path, long size) throws IOException {
        this.fileSystem = fileSystemOf(path);
        this.path = path;
        this.size = size;
        this.in = fileSystem.open(path);
    }

    /** Hadoop's usual one for local files looks for checksum files, and so cannot open a name that has a colon. */
    private static FileSystem fileSystemOf(Path path) throws IOException {
        if (!"file".equals(path.toUri().getScheme())) {
            return path.getFileSystem(HadoopSettings.current());
        }
        FileSystem local = new RawLocalFileSystem();
        local.initialize(path.toUri(), new Configuration(false));
        return local;
    }

    FileSystem fileSystem() {
        return fileSystem;
    }

    Path path() {
        return path;
    }

    long size() {
        return size;
    }

    void require(long offset, long length) {
        if (offset < 0 || length < 0 || length > size - offset) {
            throw new Unreadable("it is cut short or damaged: it names %,d bytes at offset %,d, but has %,d in all"
                    .formatted(length, offset, size));
        }
    }

    /** In little-endian order. */
    ByteBuffer read(long offset, int length) throws IOException {
        require(offset, length);
        byte[] bytes = new byte[length];
        in.seek(offset);
        in.readFully(bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    boolean hasAt(long offset, String mark) throws IOException {
        return offset >= 0
                && offset + mark.length() <= size
                && mark.equals(new String(read(offset, mark.length()).array(), StandardCharsets.ISO_8859_1));
    }

    /** Several streams may be read in turns. They need no closing. */
    InputStream stream(long offset, long length) {
        require(offset, length);
        return new BufferedInputStream(new Range(offset, offset + length), (int) Math.min(length + 1, BUFFER_BYTES));
    }

    private final class Range extends InputStream {
        private final long end;
        private long position;

        Range(long start, long end) {
            this.position = start;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] target, int offset, int most) throws IOException {
            if (position == end) {
                return -1;
            }
            int count = (int) Math.min(most, end - position);
            in.seek(position);
            in.readFully(target, offset, count);
            position += count;
            return count;
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
