package io.carbide.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The folder that holds everything a server stores, locked so that only one server uses it. */
public final class DataFolder implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /** Creates the folder if needed and locks it. The operating system frees the lock however the process ends. */
    public static DataFolder lock(Path folder) {
        try {
            Path root = Files.createDirectories(folder).toRealPath();
            FileChannel channel =
                    FileChannel.open(root.resolve("carbide.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(channel)) {
                channel.close();
                throw ErrorCode.DATA_FOLDER_IN_USE.error(
                        "Another Carbide server is using the data folder %s. Stop it, or choose another folder with --data",
                        root);
            }
            DataFolder locked = new DataFolder(root, channel);
            try {
                locked.stampFormat();
            } catch (IOException | RuntimeException e) {
                locked.close();
                throw e;
            }
            return locked;
        } catch (IOException e) {
            throw new CarbideException(
                    ErrorCode.INVALID_SETTING, "Cannot use " + folder + " as the data folder: " + e, null, e);
        }
    }

    /** Before any migration, so that an older release never opens a folder that a newer one has begun to change. */
    private void stampFormat() throws IOException {
        Location file = Location.of(root.resolve("format"));
        Integer format = file.exists() ? Ints.tryParse(file.readText().strip()) : Integer.valueOf(0);
        if (format == null) {
            throw new IOException(file + " does not hold a number");
        }
        DataFormat.requireReadable(format, "The data folder " + root);
        if (format < DataFormat.CURRENT) {
            file.replace((DataFormat.CURRENT + "\n").getBytes(UTF_8));
        }
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    public Path root() {
        return root;
    }

    public Path warehouse() {
        return root.resolve("warehouse");
    }

    public Path logs() {
        return root.resolve("logs");
    }

    /** Scratch space, emptied at each start. */
    public Path temporary() {
        return root.resolve("tmp");
    }

    public Path metastore() {
        return root.resolve("metastore");
    }

    public Path state() {
        return root.resolve("state");
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
