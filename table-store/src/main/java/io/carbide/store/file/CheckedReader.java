package io.carbide.store.file;

import io.carbide.state.storage.Location;
import io.carbide.store.table.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads any part of a file, and gives no byte that it has not checked. */
final class CheckedReader implements Location.Reader {
    /** The kind of the side file with a data file's {@link Checksums}. */
    static final String CHECKSUMS = "checksums";

    /** A data file up to this size has no such side file: reading all of it costs about as much. */
    static final long SMALL_BYTES = 128 << 10;

    /** Some bytes of the file, and where they begin. */
    record Window(long offset, byte[] bytes) {}

    private final Location.Reader file;

    /** Null for a file of format 61 that has none yet. */
    private final @Nullable Checksums checksums;

    CheckedReader(Location.Reader file, @Nullable Checksums checksums) {
        this.file = file;
        this.checksums = checksums;
    }

    static CheckedReader open(DataFile file, FileCache cache) throws IOException {
        Checksums checksums = file.data().isChecked()
                ? cache.metadata(
                        file, CHECKSUMS, Checksums.class, () -> checksumsOf(file, cache), list -> list.toBytes().length)
                : null;
        return new CheckedReader(StoredBytes.dataOf(file).open(cache), checksums);
    }

    private static Checksums checksumsOf(DataFile file, FileCache cache) throws IOException {
        Optional<Checksums> stored =
                SideFiles.read(file, CHECKSUMS, cache, list -> new Checksums(file.bytes(), list).require(file.data()));
        if (stored.isPresent()) {
            return stored.get();
        }
        return file.bytes() > SMALL_BYTES
                ? Checksums.of(file.path(), file.bytes()).require(file.data())
                : StoredBytes.dataOf(file).read(cache, reader -> Checksums.of(
                                reader.read(0, (int) file.bytes()).array())
                        .require(file.data()));
    }

    /** Gives a data file these checksums of it, with a side file for them if it needs one. */
    static DataFile seal(DataFile file, Checksums checksums, long stamp) throws IOException {
        DataFile sealed = file.withContents(file.rows(), checksums.seal(), file.index());
        return sealed.bytes() > SMALL_BYTES ? SideFiles.write(sealed, CHECKSUMS, stamp, checksums.toBytes()) : sealed;
    }

    /** The whole blocks that hold these bytes, which spares a copy. */
    Window readAround(long offset, int length) throws IOException {
        if (checksums == null) {
            return new Window(offset, file.read(offset, length).array());
        }
        if (offset + length > checksums.bytes()) {
            throw new Checksums.Mismatch();
        }
        long start = offset - offset % Checksums.BLOCK;
        long end = Math.min(
                checksums.bytes(), (offset + length + Checksums.BLOCK - 1) / Checksums.BLOCK * Checksums.BLOCK);
        byte[] blocks = file.read(start, Math.toIntExact(end - start)).array();
        checksums.verify(start, blocks);
        return new Window(start, blocks);
    }

    @Override
    public ByteBuffer read(long offset, int length) throws IOException {
        Window window = readAround(offset, length);
        int start = (int) (offset - window.offset());
        return ByteBuffer.wrap(Arrays.copyOfRange(window.bytes(), start, start + length));
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
