package io.carbide.store.file;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** File operations whose effect survives a crash. CarbonData's own neither sync nor replace atomically. */
public final class DurableFiles {
    private DurableFiles() {}

    /** Replaces a file in one step: a reader, or a restart, finds the old contents or the new. */
    public static void replace(Path file, byte[] contents) throws IOException {
        Files.move(prepare(file, contents), file, StandardCopyOption.ATOMIC_MOVE);
        sync(requireNonNull(file.getParent()));
    }

    /** Puts a file's next contents on disk beside it, ready to be moved over it. */
    public static Path prepare(Path file, byte[] contents) throws IOException {
        Path next = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".next");
        sync(Files.write(next, contents));
        return next;
    }

    /** Whether a file was prepared and never moved. */
    public static boolean isUnfinished(Path file) {
        return file.toString().endsWith(".next");
    }

    /** Forces a file's contents, or a folder's entries, to disk. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** The entries of a folder; none if it is missing. */
    public static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        } catch (NoSuchFileException missing) {
            return List.of();
        }
    }

    static ByteBuffer read(FileChannel channel, long offset, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(length);
        while (buffer.hasRemaining()) {
            if (channel.read(buffer, offset + buffer.position()) < 0) {
                throw new EOFException("A table's file is shorter than its index says");
            }
        }
        return buffer.flip();
    }
}
