package io.carbide.state.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

record LocalLocation(String text) implements Location {
    /** How often a folder is emptied before its deletion fails. */
    private static final int MOST_PASSES = 100;

    private Path path() {
        return Path.of(text);
    }

    @Override
    public org.apache.hadoop.fs.Path toHadoopPath() {
        return new org.apache.hadoop.fs.Path("file", null, text);
    }

    @Override
    public Status status() throws IOException {
        BasicFileAttributes file = Files.readAttributes(path(), BasicFileAttributes.class);
        return new Status(
                file.isDirectory(), file.size(), file.lastModifiedTime().toInstant(), file.fileKey());
    }

    @Override
    public Location.Reader open() throws IOException {
        FileChannel channel = FileChannel.open(path());
        return new Location.Reader() {
            @Override
            public ByteBuffer read(long offset, int length) throws IOException {
                ByteBuffer buffer = ByteBuffer.allocate(length);
                while (buffer.hasRemaining()) {
                    if (channel.read(buffer, offset + buffer.position()) < 0) {
                        throw new EOFException(text + " is shorter than its index says");
                    }
                }
                return buffer.flip();
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    @Override
    public InputStream stream() throws IOException {
        return Files.newInputStream(path());
    }

    @Override
    public NewFile create() throws IOException {
        OutputStream out = Files.newOutputStream(path(), StandardOpenOption.CREATE_NEW);
        return new StreamedFile(
                out,
                () -> {
                    out.close();
                    sync();
                },
                () -> {
                    IOUtils.closeQuietly(out);
                    deleteQuietly();
                });
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public List<Location> list() throws IOException {
        try (Stream<Path> entries = Files.list(path())) {
            return entries.map(entry -> resolve(entry.getFileName().toString())).toList();
        } catch (NoSuchFileException missing) {
            return List.of();
        }
    }

    @Override
    public void createFolders() throws IOException {
        Files.createDirectories(path());
    }

    @Override
    public void moveTo(Location target) throws IOException {
        Files.move(path(), Path.of(target.toString()), StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * The tasks of a statement that has failed go on adding and discarding files until they notice. Commons IO's
     * recursive deletion gives up at the first such file.
     */
    @Override
    public boolean delete() throws IOException {
        for (int pass = 1; ; pass++) {
            try {
                return Files.deleteIfExists(path());
            } catch (DirectoryNotEmptyException full) {
                if (pass == MOST_PASSES) {
                    throw full;
                }
                for (Location entry : list()) {
                    entry.delete();
                }
            }
        }
    }

    @Override
    public void sync() throws IOException {
        try (FileChannel channel = FileChannel.open(path())) {
            channel.force(true);
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
