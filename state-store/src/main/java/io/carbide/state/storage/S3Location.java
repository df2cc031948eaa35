package io.carbide.state.storage;

import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_SEQUENTIAL;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.function.FailableSupplier;
import org.apache.hadoop.fs.BulkDelete;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.S3AFileStatus;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.hadoop.util.functional.RemoteIterators;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * A key in S3 or a compatible store. S3A imitates a file system with listings before and after most calls. The calls
 * here on files are those that it makes without any.
 */
record S3Location(String text) implements Location {
    private static final int BUFFER_BYTES = 256 << 10;

    @Override
    public Path toHadoopPath() {
        return new Path(text);
    }

    private S3AFileSystem storage() throws IOException {
        return (S3AFileSystem) toHadoopPath().getFileSystem(HadoopSettings.current());
    }

    @Override
    public boolean isObjectStore() {
        return true;
    }

    private <T> T request(FailableSupplier<T, IOException> request) throws IOException {
        try {
            return StoppableRequest.make(request::get);
        } catch (IOException e) {
            throw translated(e);
        }
    }

    /** S3A reports a broken connection as the end of a file, which must never pass for damage. */
    private IOException translated(IOException failure) {
        if (failure instanceof FileNotFoundException) {
            return new NoSuchFileException(text);
        }
        return failure instanceof NoSuchFileException || failure instanceof ObjectStoreFailure
                ? failure
                : new ObjectStoreFailure(failure);
    }

    @Override
    public Status status() throws IOException {
        S3AFileStatus file = (S3AFileStatus) request(() -> storage().getFileStatus(toHadoopPath()));
        return new Status(
                file.isDirectory(), file.getLen(), Instant.ofEpochMilli(file.getModificationTime()), file.getEtag());
    }

    @Override
    public Status fileStatus() throws IOException {
        HeadObjectResponse file = request(() -> storage().getS3AInternals().getObjectMetadata(toHadoopPath()));
        return new Status(false, file.contentLength(), file.lastModified(), file.eTag());
    }

    @Override
    public Location.Reader open() {
        return new Location.Reader() {
            @Override
            public ByteBuffer read(long offset, int length) throws IOException {
                return ByteBuffer.wrap(readRange(offset, length));
            }

            @Override
            public void close() {}
        };
    }

    /** One request. Told that the object ends where the range does, S3A asks neither for its size nor for more. */
    private byte[] readRange(long offset, int length) throws IOException {
        try {
            return StoppableRequest.make(() -> {
                try (FSDataInputStream in = FutureIO.awaitFuture(opening()
                        .mustLong(FS_OPTION_OPENFILE_LENGTH, offset + length)
                        .build())) {
                    byte[] bytes = new byte[length];
                    in.readFully(offset, bytes);
                    return bytes;
                }
            });
        } catch (EOFException e) {
            throw fileStatus().size() < offset + length ? e : translated(e);
        } catch (IOException e) {
            throw translated(e);
        }
    }

    private FutureDataInputStreamBuilder opening() throws IOException {
        return storage()
                .openFile(toHadoopPath())
                .opt(FS_OPTION_OPENFILE_READ_POLICY, FS_OPTION_OPENFILE_READ_POLICY_SEQUENTIAL);
    }

    @Override
    public InputStream stream() throws IOException {
        FSDataInputStream in = request(() -> FutureIO.awaitFuture(opening().build()));
        InputStream stoppable = new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = request(() -> IOUtils.read(in, bytes, offset, length));
                if (count < length && in.available() > 0) {
                    throw translated(new EOFException("The connection ended within " + text));
                }
                return count == 0 && length > 0 ? -1 : count;
            }

            /** It would wait for a read that has been given up. */
            @Override
            public void close() throws IOException {
                request(() -> {
                    in.close();
                    return in;
                });
            }
        };
        return new BufferedInputStream(stoppable, BUFFER_BYTES);
    }

    /** An upload that is tried again may find its own first attempt there, so it overwrites. */
    @Override
    public NewFile create() throws IOException {
        FSDataOutputStreamBuilder<?, ?> upload = request(() -> storage().createFile(toHadoopPath()));
        upload.overwrite(true).must(Constants.FS_S3A_CREATE_PERFORMANCE, true);
        FSDataOutputStream out = request(upload::build);
        return new StreamedFile(
                out,
                () -> request(() -> {
                    out.close();
                    return out;
                }),
                out::abort);
    }

    /** A reader gets an object whole, as it was or as it is now. */
    @Override
    public void replace(byte[] contents) throws IOException {
        write(new ByteArrayInputStream(contents));
    }

    @Override
    public List<Location> list() throws IOException {
        try {
            return Arrays.stream(request(() -> storage().listStatus(toHadoopPath())))
                    .map(entry -> resolve(entry.getPath().getName()))
                    .toList();
        } catch (NoSuchFileException missing) {
            return List.of();
        }
    }

    @Override
    public void createFolders() throws IOException {
        request(() -> storage().mkdirs(toHadoopPath()));
    }

    @Override
    public void prepareFolder() {}

    @Override
    public void moveTo(Location target) {
        throw new UnsupportedOperationException("An object store cannot rename " + text);
    }

    @Override
    public boolean delete() throws IOException {
        return request(() -> storage().delete(toHadoopPath(), true));
    }

    @Override
    public boolean deleteFile() throws IOException {
        return request(() -> {
            try (BulkDelete deletion = storage().createBulkDelete(toHadoopPath().getParent())) {
                for (Map.Entry<Path, String> refusal : deletion.bulkDelete(List.of(toHadoopPath()))) {
                    throw new IOException("Cannot delete " + text + ": " + refusal.getValue());
                }
                return true;
            }
        });
    }

    @Override
    public void abortUploads() throws IOException {
        S3AFileSystem storage = request(this::storage);
        String prefix = storage.pathToKey(toHadoopPath()) + "/";
        // MinIO takes a prefix for a whole key, so all of the bucket's are listed.
        request(() -> RemoteIterators.foreach(storage.listUploads(null), upload -> {
            if (upload.key().startsWith(prefix)) {
                storage.abortMultipartUpload(upload);
            }
        }));
    }

    @Override
    public void sync() {
        // An object is durable once its upload has been answered.
    }

    @Override
    public String toString() {
        return text;
    }
}
