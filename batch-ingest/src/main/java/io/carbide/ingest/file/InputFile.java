package io.carbide.ingest.file;

import com.google.common.hash.Funnels;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteStreams;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.HadoopSettings;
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
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * A file to load, which any executor can open.
 *
 * @param name what the user calls it
 * @param folderKeys what the folders that it lies in say about its rows
 */
public record InputFile(String name, URI location, long size, List<FolderKey> folderKeys) implements Serializable {
    static final int BUFFER_BYTES = 64 * 1024;
    private static final int MAGIC_BYTES = 32;

    public InputFile {
        folderKeys = List.copyOf(folderKeys);
    }

    public InputFile(String name, URI location, long size) {
        this(name, location, size, List.of());
    }

    public InputFile under(List<FolderKey> keys) {
        return new InputFile(name, location, size, keys);
    }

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

    /** All of the file, unpacked. */
    public InputStream content() throws IOException {
        return compression().unpack(open(0, size));
    }

    Compression compression() {
        return Compression.of(firstBytes());
    }

    /** The first few stored bytes, a character for each. */
    String firstBytes() {
        return bytesAt(0, MAGIC_BYTES);
    }

    String firstUnpackedBytes() {
        try (InputStream in = content()) {
            return new String(in.readNBytes(MAGIC_BYTES), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    String lastBytes(int count) {
        return bytesAt(Math.max(0, size - count), count);
    }

    private String bytesAt(long offset, int count) {
        try (InputStream in = open(offset, size)) {
            return new String(in.readNBytes(count), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The size of the content, which for a packed file is found only as far as one byte past a limit. */
    public long unpackedSize(long limit) {
        if (size > limit || compression() == Compression.NONE) {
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
