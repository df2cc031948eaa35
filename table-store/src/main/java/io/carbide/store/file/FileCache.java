package io.carbide.store.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.store.table.DataFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * What this JVM remembers of data files. They never change, so nothing here can be stale. Indexes, page headers and
 * learned mappings may take an eighth of the heap, and the pages that lookups read a sixteenth.
 */
public final class FileCache {
    private static final int ENTRY_BYTES = 150;

    private record Name(String file, Object part) {}

    private record Entry(Object value, int bytes) {}

    /** Reads something from a file. */
    @FunctionalInterface
    public interface Loader<T> {
        T load() throws IOException;
    }

    private static final Cache<Name, Entry> METADATA = newCache(8);
    private static final Cache<Name, Entry> PAGES = newCache(16);

    private static final List<Consumer<Set<DataFile>>> OTHER_CACHES = new CopyOnWriteArrayList<>();

    private FileCache() {}

    /** Has another cache of what files hold told when files are deleted, so that no deleted value stays in memory. */
    public static void onForget(Consumer<Set<DataFile>> forget) {
        OTHER_CACHES.add(forget);
    }

    private static Cache<Name, Entry> newCache(int heapFraction) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(Runtime.getRuntime().maxMemory() / heapFraction)
                .<Name, Entry>weigher((name, entry) -> ENTRY_BYTES + entry.bytes())
                .build();
    }

    /** @param part tells this from everything else that is cached for the file */
    public static <T> T metadata(DataFile file, Object part, Class<T> type, Loader<T> loader, ToIntFunction<T> bytes) {
        return type.cast(get(METADATA, new Name(file.location(), part), loader, bytes));
    }

    static byte[] page(DataFile file, long offset, Loader<byte[]> loader) {
        return (byte[]) get(PAGES, new Name(file.location(), offset), loader, page -> page.length);
    }

    /** Loads outside the cache's locks, so that a lookup never waits for a report's read. */
    private static <T> Object get(Cache<Name, Entry> cache, Name name, Loader<T> loader, ToIntFunction<T> bytes) {
        Entry entry = cache.getIfPresent(name);
        if (entry == null) {
            try {
                T value = loader.load();
                entry = new Entry(value, bytes.applyAsInt(value));
                cache.put(name, entry);
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot read " + name.file(), e);
            }
        }
        return entry.value();
    }

    /** Drops all that is known of deleted files. */
    public static void forget(Collection<DataFile> files) {
        Set<String> locations = files.stream().map(DataFile::location).collect(Collectors.toSet());
        METADATA.asMap().keySet().removeIf(name -> locations.contains(name.file()));
        PAGES.asMap().keySet().removeIf(name -> locations.contains(name.file()));
        OTHER_CACHES.forEach(cache -> cache.accept(Set.copyOf(files)));
    }
}
