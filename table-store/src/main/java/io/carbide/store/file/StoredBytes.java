package io.carbide.store.file;

import io.carbide.state.storage.Location;
import io.carbide.store.remote.Range;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.SideFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.commons.lang3.function.FailableFunction;

/** The bytes of a data file, of its index or of a side file. Those of an object store come through the cache on disk. */
record StoredBytes(DataFile owner, Location path, long size) {
    static StoredBytes dataOf(DataFile file) {
        return new StoredBytes(file, file.path(), file.bytes());
    }

    static StoredBytes indexOf(DataFile file) {
        return new StoredBytes(file, file.indexPath(), file.index().bytes());
    }

    static StoredBytes sideOf(DataFile file, SideFile side) {
        long contents = side.seal().bytes();
        return new StoredBytes(file, file.pathOf(side), contents + Checksums.listBytes(contents));
    }

    /** A file without checksums may yet be replaced by a sound copy, and its size is not certain. */
    static boolean areCached(DataFile file) {
        return file.folder().root().isObjectStore() && file.isSealed();
    }

    Range range() {
        return Range.whole(owner.name(), path, size);
    }

    Location.Reader open(FileCache cache) throws IOException {
        if (!areCached(owner)) {
            return path.open();
        }
        Range whole = range();
        return new Location.Reader() {
            @Override
            public ByteBuffer read(long offset, int length) throws IOException {
                return ByteBuffer.wrap(
                        cache.blocks().read(whole.part(offset, length), () -> cache.beforeRequest(owner)));
            }

            @Override
            public void close() {}
        };
    }

    /** @param check reads what it needs, and fails unless that matches its checksums */
    <T> T read(FileCache cache, FailableFunction<Location.Reader, T, IOException> check) throws IOException {
        try (Location.Reader reader = open(cache)) {
            return unlessCopyIsDamaged(cache, () -> check.apply(reader));
        }
    }

    /** Reads once more from the store if what the cache gave was wrong. Only that shows damage to the file itself. */
    <T> T unlessCopyIsDamaged(FileCache cache, FileCache.Loader<T> check) throws IOException {
        try {
            return check.load();
        } catch (Checksums.Mismatch e) {
            if (!areCached(owner)) {
                throw e;
            }
            cache.blocks().forget(range());
            return check.load();
        }
    }
}
