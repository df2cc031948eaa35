package io.carbide.state.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.state.error.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A file or folder on a local disk or in HDFS, with operations whose effect survives a crash. CarbonData's own neither
 * sync nor replace atomically. A missing file is a {@link java.nio.file.NoSuchFileException} on both.
 */
public sealed interface Location extends Serializable permits LocalLocation, HdfsLocation {
    /** Reads any part of a file. */
    interface Reader extends Closeable {
        ByteBuffer read(long offset, int length) throws IOException;
    }

    /** @param identity differs for a file that has been moved over another, where the storage can tell */
    record Status(boolean isFolder, long size, Instant modified, @Nullable Object identity) {}

    /** @param text an absolute path, or {@code hdfs://} and a name node or name service and a path */
    static Location of(String text) {
        if (text.startsWith("/")) {
            return new LocalLocation(Path.of(text).normalize().toString());
        }
        if (text.matches("hdfs://[^/]+/.+")) {
            return new HdfsLocation(new org.apache.hadoop.fs.Path(text).toString());
        }
        throw ErrorCode.INVALID_REQUEST.error(
                "Expected an absolute path or hdfs://HOST:PORT/FOLDER, but found '%s'", text);
    }

    static Location of(Path path) {
        return of(path.toAbsolutePath().toString());
    }

    /** With its scheme, so that Hadoop does not look for it in its default file system. */
    org.apache.hadoop.fs.Path toHadoopPath();

    Status status() throws IOException;

    Reader open() throws IOException;

    InputStream stream() throws IOException;

    /** Creates a file in a folder that exists. Its contents are on disk when this returns. */
    void write(InputStream contents) throws IOException;

    /** The entries of a folder; none if it is missing. */
    List<Location> list() throws IOException;

    void createFolders() throws IOException;

    /** Renames in one step, over any file that is there. */
    void moveTo(Location target) throws IOException;

    /** Deletes a file, or a folder with all in it, and tells whether there was one. */
    boolean delete() throws IOException;

    /** Forces a file's contents, or a folder's entries, to disk. */
    void sync() throws IOException;

    default Location resolve(String name) {
        String text = StringUtils.appendIfMissing(toString(), "/") + name;
        return this instanceof LocalLocation ? new LocalLocation(text) : new HdfsLocation(text);
    }

    default Location parent() {
        String text = StringUtils.defaultIfEmpty(StringUtils.substringBeforeLast(toString(), "/"), "/");
        return this instanceof LocalLocation ? new LocalLocation(text) : new HdfsLocation(text);
    }

    default String name() {
        return StringUtils.substringAfterLast(toString(), "/");
    }

    default boolean isInside(Location folder) {
        return (this + "/").startsWith(folder + "/");
    }

    /** The path to here from a folder above. */
    default String relativeTo(Location folder) {
        return toString().substring(folder.toString().length() + 1);
    }

    default boolean exists() {
        try {
            status();
            return true;
        } catch (NoSuchFileException missing) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    default byte[] read() throws IOException {
        try (InputStream in = stream()) {
            return in.readAllBytes();
        }
    }

    default String readText() throws IOException {
        return new String(read(), UTF_8);
    }

    /** Replaces a file in one step: a reader, or a restart, finds the old contents or the new. */
    default void replace(byte[] contents) throws IOException {
        prepare(contents).moveTo(this);
        parent().sync();
    }

    /** Puts a file's next contents on disk beside it, ready to be moved over it. */
    default Location prepare(byte[] contents) throws IOException {
        Location next = parent().resolve(name() + "." + UUID.randomUUID() + ".next");
        try {
            next.write(new ByteArrayInputStream(contents));
        } catch (IOException e) {
            next.deleteQuietly();
            throw e;
        }
        return next;
    }

    /** Whether this file was prepared and never moved. */
    default boolean isUnfinished() {
        return toString().endsWith(".next");
    }

    /** For what the next start would delete anyway. Tells whether this was there and surely is no more. */
    default boolean deleteQuietly() {
        try {
            return delete();
        } catch (IOException e) {
            LoggerFactory.getLogger(Location.class).warn("Cannot delete {}", this, e);
            return false;
        }
    }

    /** Copies a file, or a folder with all in it, to a place on either kind of storage. */
    default void copyTo(Location target) throws IOException {
        if (status().isFolder()) {
            target.createFolders();
            for (Location entry : list()) {
                entry.copyTo(target.resolve(entry.name()));
            }
            target.sync();
        } else {
            try (InputStream in = stream()) {
                target.write(in);
            }
        }
    }
}
