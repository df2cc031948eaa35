package io.carbide.store.file;

import com.google.common.collect.Iterables;
import io.carbide.store.table.DataFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * For a loop that reads one small thing of each file. When it first has to ask the object store, the same thing of the files
 * that follow is fetched in the same round of requests. On other storage this does nothing.
 */
public final class FetchTogether implements Consumer<DataFile> {
    private static final int FILES = 256;

    private final Iterator<DataFile> later;
    private final Function<DataFile, Stream<StoredBytes>> wanted;
    private final FileCache cache;
    private Set<DataFile> fetched = Set.of();

    private FetchTogether(Iterable<DataFile> files, Function<DataFile, Stream<StoredBytes>> wanted, FileCache cache) {
        this.later = files.iterator();
        this.wanted = wanted;
        this.cache = cache;
    }

    static FileCache indexes(Iterable<DataFile> files, FileCache cache) {
        return of(files, file -> Stream.of(StoredBytes.indexOf(file)), cache);
    }

    /** The cache through which to read these kinds of side file, in the order of the files. */
    public static FileCache sideFiles(Iterable<DataFile> files, Predicate<String> kinds, FileCache cache) {
        return of(
                files,
                file -> file.sides().stream()
                        .filter(side -> kinds.test(side.kind()))
                        .map(side -> StoredBytes.sideOf(file, side)),
                cache);
    }

    private static FileCache of(
            Iterable<DataFile> files, Function<DataFile, Stream<StoredBytes>> wanted, FileCache cache) {
        DataFile second = Iterables.get(files, 1, null);
        return second != null && second.folder().root().isObjectStore()
                ? cache.fetchingAhead(new FetchTogether(files, wanted, cache))
                : cache;
    }

    @Override
    public void accept(DataFile needed) {
        if (fetched.contains(needed)) {
            return;
        }
        fetched = new LinkedHashSet<>();
        while (later.hasNext() && fetched.size() < FILES) {
            DataFile next = later.next();
            if (!fetched.isEmpty() || next.equals(needed)) {
                fetched.add(next);
            }
        }
        try {
            cache.blocks()
                    .fetch(fetched.stream()
                            .filter(StoredBytes::areCached)
                            .flatMap(wanted)
                            .map(StoredBytes::range)
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
