package io.carbide.state.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

record HdfsLocation(String text) implements Location {
    @Override
    public Path toHadoopPath() {
        return new Path(text);
    }

    private DistributedFileSystem storage() throws IOException {
        return (DistributedFileSystem) toHadoopPath().getFileSystem(HadoopSettings.current());
    }

    @Override
    public Status status() throws IOException {
        try {
            FileStatus file = storage().getFileStatus(toHadoopPath());
            return new Status(
                    file.isDirectory(),
                    file.getLen(),
                    Instant.ofEpochMilli(file.getModificationTime()),
                    ((HdfsFileStatus) file).getFileId());
        } catch (FileNotFoundException missing) {
            throw new NoSuchFileException(text);
        }
    }

    @Override
    public Location.Reader open() throws IOException {
        FSDataInputStream in = stream();
        return new Location.Reader() {
            @Override
            public ByteBuffer read(long offset, int length) throws IOException {
                byte[] bytes = new byte[length];
                in.readFully(offset, bytes);
                return ByteBuffer.wrap(bytes);
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    @Override
    public FSDataInputStream stream() throws IOException {
        try {
            return storage().open(toHadoopPath());
        } catch (FileNotFoundException missing) {
            throw new NoSuchFileException(text);
        }
    }

    @Override
    public NewFile create() throws IOException {
        FSDataOutputStream out = storage().create(toHadoopPath(), false);
        return new StreamedFile(
                out,
                () -> {
                    out.hsync();
                    out.close();
                },
                () -> {
                    IOUtils.closeQuietly(out);
                    deleteQuietly();
                });
    }

    @Override
    public List<Location> list() throws IOException {
        try {
            return Arrays.stream(storage().listStatus(toHadoopPath()))
                    .map(entry -> resolve(entry.getPath().getName()))
                    .toList();
        } catch (FileNotFoundException missing) {
            return List.of();
        }
    }

    @Override
    public void createFolders() throws IOException {
        storage().mkdirs(toHadoopPath());
    }

    @Override
    public void moveTo(Location target) throws IOException {
        storage().rename(toHadoopPath(), target.toHadoopPath(), Options.Rename.OVERWRITE);
    }

    @Override
    public boolean delete() throws IOException {
        return storage().delete(toHadoopPath(), true);
    }

    @Override
    public void sync() {
        // The name node logs a change before it answers, and a closed file is with all its replicas.
    }

    @Override
    public String toString() {
        return text;
    }
}
