package io.carbide.store.file;

import com.google.common.base.Throwables;
import io.carbide.state.storage.Location;
import io.carbide.state.storage.ObjectStoreFailure;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Seal;
import io.carbide.store.table.SideFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Reads and writes side files of every kind. Each holds its contents and then their {@link Checksums}. One that cannot be
 * read is reported and counts as absent, which may cost time but never changes an answer.
 */
public final class SideFiles {
    private record ChecksumsOf(SideFile side) {}

    /** Builds some side files of one data file from its rows, taken in order. */
    static final class Builder {
        private final List<SideKind> kinds;
        private final List<SideKind.Collector> collectors;

        Builder(List<SideKind> kinds, List<Column> columns, long maxRows) {
            this.kinds = kinds;
            this.collectors = kinds.stream()
                    .map(kind -> kind.newCollector(columns, maxRows))
                    .toList();
        }

        void add(InternalRow row) {
            for (SideKind.Collector collector : collectors) {
                collector.add(row);
            }
        }

        DataFile writeBeside(DataFile file, long stamp) throws IOException {
            DataFile complete = file;
            for (int i = 0; i < kinds.size(); i++) {
                complete = write(
                        complete, kinds.get(i).name(), stamp, collectors.get(i).toBytes());
            }
            return complete;
        }
    }

    private SideFiles() {}

    /** Gives the data file with this side file, which is on disk but not yet in the manifest. */
    static DataFile write(DataFile file, String kind, long stamp, byte[] contents) throws IOException {
        Checksums checksums = Checksums.of(contents);
        Location path = file.sidePath(kind, stamp);
        // An earlier attempt at the same task may have left it.
        path.deleteFile();
        path.write(new SequenceInputStream(
                new ByteArrayInputStream(contents), new ByteArrayInputStream(checksums.toBytes())));
        return file.with(new SideFile(kind, stamp, checksums.seal()));
    }

    public static <T> Optional<T> read(
            DataFile file, String kind, FileCache cache, FailableFunction<byte[], T, IOException> parse) {
        return unlessDamaged(file, kind, cache, side -> parse.apply(contentsOf(file, side, cache)));
    }

    /** Like {@link #read}, through the cache. */
    static <T> Optional<T> readCached(
            DataFile file,
            String kind,
            FileCache cache,
            Class<T> type,
            FailableFunction<byte[], T, IOException> parse,
            ToIntFunction<T> bytes) {
        return unlessDamaged(
                file,
                kind,
                cache,
                side -> cache.metadata(file, side, type, () -> parse.apply(contentsOf(file, side, cache)), bytes));
    }

    /** Like {@link #read}, through the part of the cache that is for reports. */
    public static <T> Optional<T> readForReports(
            DataFile file,
            String kind,
            FileCache cache,
            Class<T> type,
            FailableFunction<byte[], T, IOException> parse,
            ToIntFunction<T> bytes) {
        return unlessDamaged(
                file,
                kind,
                cache,
                side -> cache.decoded(file, side, type, () -> parse.apply(contentsOf(file, side, cache)), bytes));
    }

    /** For a large one, of which little is needed. */
    static <T> Optional<T> readParts(
            DataFile file, String kind, FileCache cache, FailableFunction<Location.Reader, T, IOException> use) {
        return unlessDamaged(file, kind, cache, side -> partsOf(file, side, cache, use));
    }

    /** Like {@link #readParts}, through the cache, which knows the answer by its question. */
    static <T> Optional<T> readPartsCached(
            DataFile file,
            String kind,
            FileCache cache,
            Object question,
            Class<T> type,
            FailableFunction<Location.Reader, T, IOException> use,
            ToIntFunction<T> bytes) {
        return unlessDamaged(
                file,
                kind,
                cache,
                side -> cache.metadata(
                        file, List.of(side, question), type, () -> partsOf(file, side, cache, use), bytes));
    }

    private static <T> T partsOf(
            DataFile file, SideFile side, FileCache cache, FailableFunction<Location.Reader, T, IOException> use)
            throws IOException {
        return StoredBytes.sideOf(file, side).read(cache, reader -> {
            Checksums checksums = side.seal().isChecked()
                    ? cache.metadata(
                            file,
                            new ChecksumsOf(side),
                            Checksums.class,
                            () -> checksumsIn(reader, side.seal()),
                            list -> list.toBytes().length)
                    : null;
            return use.apply(new CheckedReader(reader, checksums));
        });
    }

    private static <T> Optional<T> unlessDamaged(
            DataFile file, String kind, FileCache cache, FailableFunction<SideFile, T, IOException> read) {
        Optional<SideFile> side = file.side(kind);
        try {
            return side.isPresent() ? Optional.of(read.apply(side.get())) : Optional.empty();
        } catch (IOException | RuntimeException e) {
            // A side file is deleted as soon as it has been built again, whoever still has a snapshot that names it.
            Optional<SideFile> replacement = side.flatMap(failed -> cache.replacementOf(file, failed));
            if (replacement.isPresent()) {
                return unlessDamaged(file.with(replacement.get()), kind, cache, read);
            }
            // Doing without would ask the same store for more, and each file would wait for its own retries.
            if (Throwables.getCausalChain(e).stream().anyMatch(ObjectStoreFailure.class::isInstance)) {
                throw new UncheckedIOException(new IOException("Cannot read a side file of " + file, e));
            }
            cache.suspect(file);
            return Optional.empty();
        }
    }

    private static byte[] contentsOf(DataFile file, SideFile side, FileCache cache) throws IOException {
        return side.seal().isChecked()
                ? StoredBytes.sideOf(file, side).read(cache, reader -> contentsIn(reader, side.seal()))
                : file.pathOf(side).read();
    }

    /** From the storage itself. */
    static byte[] contentsOf(Location path, Seal seal) throws IOException {
        if (!seal.isChecked()) {
            return path.read();
        }
        try (Location.Reader reader = path.open()) {
            return contentsIn(reader, seal);
        }
    }

    private static byte[] contentsIn(Location.Reader file, Seal seal) throws IOException {
        return new CheckedReader(file, checksumsIn(file, seal))
                .readAround(0, Math.toIntExact(seal.bytes()))
                .bytes();
    }

    private static Checksums checksumsIn(Location.Reader file, Seal seal) throws IOException {
        byte[] list = file.read(seal.bytes(), Checksums.listBytes(seal.bytes())).array();
        return new Checksums(seal.bytes(), list).require(seal);
    }
}
