package io.carbide.state.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** What a file holds now, at the cost of one look at its attributes while it stays as it is. */
public final class WatchedFile<T> implements Supplier<T> {
    private record Version<T>(List<Object> stamp, T contents) {}

    private final Path file;
    private final Supplier<T> read;
    private volatile Version<T> latest;

    public WatchedFile(Path file, Supplier<T> read) {
        this.file = file;
        this.read = read;
        this.latest = new Version<>(stampOf(file), read.get());
    }

    @Override
    public T get() {
        Version<T> known = latest;
        return known.stamp().equals(stampOf(file)) ? known.contents() : reread();
    }

    private synchronized T reread() {
        List<Object> stamp = stampOf(file);
        if (!stamp.equals(latest.stamp())) {
            latest = new Version<>(stamp, read.get());
        }
        return latest.contents();
    }

    private static List<Object> stampOf(Path file) {
        // Asked first, since an exception for a missing file would cost each request far more.
        if (!file.toFile().exists()) {
            return List.of();
        }
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return Arrays.asList(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size());
        } catch (IOException gone) {
            return List.of();
        }
    }
}
