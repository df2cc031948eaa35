package io.carbide.ingest.file;

import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteStreams;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.HadoopSettings;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * A file to load, which any executor can open.
 *
 * @param name what the user calls it
 */
public record InputFile(String name, URI location, long size) implements Serializable {
    static final int BUFFER_BYTES = 64 * 1024;
    private static final int MAGIC_BYTES = 32;

    public static InputFile local(String name, Path file) {
        try {
            return new InputFile(name, file.toUri(), Files.size(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The stored bytes from one offset up to another. */
    InputStream open(long from, long to) throws IOException {
        if ("file".equals(location.getScheme())) {
            InputStream in =
                    Channels.newInputStream(FileChannel.open(Path.of(location)).position(from));
            return ByteStreams.limit(in, to - from);
        }
        FSDataInputStream in =
                hadoopPath().getFileSystem(HadoopSettings.current()).open(hadoopPath());
        in.seek(from);
        return ByteStreams.limit(in, to - from);
    }

    org.apache.hadoop.fs.Path hadoopPath() {
        return new org.apache.hadoop.fs.Path(location);
    }

    /** All of the file, unpacked if it is gzip. */
    InputStream content() throws IOException {
        return unpack(open(0, size));
    }

    /** @param whole all of the file's stored bytes */
    InputStream unpack(InputStream whole) throws IOException {
        InputStream stored = new BufferedInputStream(whole, BUFFER_BYTES);
        try {
            // Unlike the JDK's, this stream fails on damage after the first member instead of ending there.
            return isGzip() ? new GzipCompressorInputStream(stored, true) : stored;
        } catch (IOException e) {
            stored.close();
            throw e;
        }
    }

    boolean isGzip() {
        return firstBytes().startsWith("\u001f\u008b");
    }

    /** The first few stored bytes, a character for each. */
    String firstBytes() {
        return bytesAt(0, MAGIC_BYTES);
    }

    boolean endsWith(String magic) {
        return bytesAt(Math.max(0, size - magic.length()), magic.length()).equals(magic);
    }

    private String bytesAt(long offset, int count) {
        try (InputStream in = open(offset, size)) {
            return new String(in.readNBytes(count), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The size of the content, which for gzip is found only as far as one byte past a limit. */
    public long unpackedSize(long limit) {
        if (size > limit || !isGzip()) {
            return size;
        }
        try (InputStream in = content()) {
            return ByteStreams.exhaust(ByteStreams.limit(in, limit + 1));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** A hash of the content, the same however the file was compressed. */
    public String digest() {
        Hasher hasher = Hashing.sha256().newHasher();
        try (InputStream in = content()) {
            in.transferTo(Funnels.asOutputStream(hasher));
        } catch (IOException e) {
            throw unreadable(e);
        }
        return hasher.hash().toString();
    }

    CarbideException unreadable(IOException cause) {
        String reason = cause instanceof EOFException ? "it is cut short" : String.valueOf(cause.getMessage());
        return new CarbideException(ErrorCode.INVALID_FILE, "Cannot read " + name + ": " + reason, null, cause);
    }
}
