package io.carbide.state.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.carbide.state.error.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.FailableBooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A file or folder on a local disk, in HDFS or in an object store, with operations whose effect survives a crash.
 * CarbonData's own neither sync nor replace atomically. A missing file is a {@link NoSuchFileException} on each.
 */
public sealed interface Location extends Serializable permits LocalLocation, HdfsLocation, S3Location {
    /** Reads any part of a file. */
    interface Reader extends Closeable {
        ByteBuffer read(long offset, int length) throws IOException;
    }

    /** @param identity differs for a file that has been moved over another, where the storage can tell */
    record Status(boolean isFolder, long size, Instant modified, @Nullable Object identity) {}

    /** A file that is being written. Closing it before it is finished discards it. */
    abstract class NewFile extends OutputStream {
        /** The contents are on disk when this returns. */
        public abstract void finish() throws IOException;
    }

    /** What {@link #of(String)} takes, for messages. */
    String FORMS = "an absolute path, hdfs://HOST:PORT/FOLDER or s3a://BUCKET/FOLDER";

    /** A regular expression for the same. */
    String PATTERN = "/.*|hdfs://[^/]+/.+|s3a://[^/@:]+/.*[^/].*";

    static Location of(String text) {
        if (!text.matches("(?s)" + PATTERN)) {
            // What stands before an @ may be a key and its secret.
            throw ErrorCode.INVALID_REQUEST.error(
                    "Expected %s, but found '%s'", FORMS, text.replaceFirst("(?s)://.*@", "://...@"));
        }
        return verbatim(
                text.startsWith("/")
                        ? Path.of(text).normalize().toString()
                        : new org.apache.hadoop.fs.Path(text).toString());
    }

    private static Location verbatim(String text) {
        if (text.startsWith("/")) {
            return new LocalLocation(text);
        }
        return text.startsWith("s3a:") ? new S3Location(text) : new HdfsLocation(text);
    }

    static Location of(Path path) {
        return of(path.toAbsolutePath().toString());
    }

    /** With its scheme, so that Hadoop does not look for it in its default file system. */
    org.apache.hadoop.fs.Path toHadoopPath();

    /** Whether nothing can be renamed here, and each request takes tens of milliseconds. */
    default boolean isObjectStore() {
        return false;
    }

    default boolean isLocal() {
        return false;
    }

    Status status() throws IOException;

    /** Like {@link #status} for what cannot be a folder, which spares an object store a listing. */
    default Status fileStatus() throws IOException {
        return status();
    }

    Reader open() throws IOException;

    InputStream stream() throws IOException;

    /** Begins a file, where there is none, in a folder that is {@linkplain #prepareFolder prepared}. */
    NewFile create() throws IOException;

    /** Makes a whole file as {@link #create} does. */
    default void write(InputStream contents) throws IOException {
        try (NewFile file = create()) {
            contents.transferTo(file);
            file.finish();
        }
    }

    /** The entries of a folder; none if it is missing. */
    List<Location> list() throws IOException;

    void createFolders() throws IOException;

    /** Lets files be created in this folder. An object store needs nothing for that. */
    default void prepareFolder() throws IOException {
        createFolders();
    }

    /** Renames in one step, over any file that is there. An {@linkplain #isObjectStore object store} cannot. */
    void moveTo(Location target) throws IOException;

    /** Deletes a file, or a folder with all in it, and tells whether there was one. */
    boolean delete() throws IOException;

    /** Like {@link #delete} for what cannot be a folder. Tells whether the file surely is no more. */
    default boolean deleteFile() throws IOException {
        return delete();
    }

    /** Gives up the uploads into this folder that a process has left unfinished. None may be under way. */
    default void abortUploads() throws IOException {}

    /** Forces a file's contents, or a folder's entries, to disk. */
    void sync() throws IOException;

    default Location resolve(String name) {
        return verbatim(StringUtils.appendIfMissing(toString(), "/") + name);
    }

    default Location parent() {
        return verbatim(StringUtils.defaultIfEmpty(StringUtils.substringBeforeLast(toString(), "/"), "/"));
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
        Location next = parent().resolve(name() + "." + UUID.randomUUID() + ".next");
        next.write(new ByteArrayInputStream(contents));
        next.moveTo(this);
        parent().sync();
    }

    /** Whether this file was to replace another, and never did. */
    default boolean isUnfinished() {
        return toString().endsWith(".next");
    }

    /** For what the next start would delete anyway. Tells whether this was there and surely is no more. */
    default boolean deleteQuietly() {
        return quietly(this::delete);
    }

    /** Like {@link #deleteQuietly}, as {@link #deleteFile} does it. */
    default boolean deleteFileQuietly() {
        return quietly(this::deleteFile);
    }

    private boolean quietly(FailableBooleanSupplier<IOException> deletion) {
        try {
            return deletion.getAsBoolean();
        } catch (IOException e) {
            LoggerFactory.getLogger(Location.class).warn("Cannot delete {}", this, e);
            return false;
        }
    }

    /** Copies a file, or a folder with all in it, to a place on any kind of storage. */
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
