package io.carbide.store.file;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.interop.Scala;
import io.carbide.store.table.DataFile;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * What a store remembers of its data files. They never change, so nothing here can be stale. Indexes, page headers and
 * learned mappings may take an eighth of the heap, and the pages that lookups read a sixteenth.
 *
 * <p>A task may take it along. In the server's own JVM the task then uses the same entries, and on an executor those of that
 * executor.
 */
public final class FileCache implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int ENTRY_BYTES = 150;

    private record Name(String file, Object part) {}

    private record Entry(Object value, int bytes) {}

    /** Reads something from a file. */
    @FunctionalInterface
    public interface Loader<T> {
        T load() throws IOException;
    }

    /** One JVM's entries. It travels empty, whichever serializer Spark uses. */
    private static final class Local implements Serializable {
        private static final long serialVersionUID = 1L;

        private transient @Nullable Entries entries;

        synchronized Entries entries() {
            if (entries == null) {
                entries = new Entries(newCache(8), newCache(16), new CopyOnWriteArrayList<>());
            }
            return entries;
        }
    }

    private record Entries(
            Cache<Name, Entry> metadata, Cache<Name, Entry> pages, List<Consumer<Set<DataFile>>> listeners) {}

    private final @Nullable Broadcast<Local> shared;
    /** Spark gives tasks the same object only for as long as something refers to it. */
    private transient volatile @Nullable Local local;

    private transient volatile @Nullable Entries entries;

    private FileCache(@Nullable Broadcast<Local> shared, Local local) {
        this.shared = shared;
        this.local = local;
    }

    public static FileCache sharedWithTasks(SparkContext spark) {
        Broadcast<Local> shared = spark.broadcast(new Local(), Scala.tag(Local.class));
        return new FileCache(shared, shared.value());
    }

    /** For reading without Spark. */
    static FileCache standalone() {
        return new FileCache(null, new Local());
    }

    private Entries entries() {
        Entries known = entries;
        if (known == null) {
            local = local == null ? requireNonNull(shared).value() : local;
            known = local.entries();
            entries = known;
        }
        return known;
    }

    /** Has another cache of what files hold told when files are deleted, so that no deleted value stays in memory. */
    public void onForget(Consumer<Set<DataFile>> forget) {
        entries().listeners().add(forget);
    }

    private static Cache<Name, Entry> newCache(int heapFraction) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(Runtime.getRuntime().maxMemory() / heapFraction)
                .<Name, Entry>weigher((name, entry) -> ENTRY_BYTES + entry.bytes())
                .build();
    }

    /** @param part tells this from everything else that is cached for the file */
    <T> T metadata(DataFile file, Object part, Class<T> type, Loader<T> loader, ToIntFunction<T> bytes) {
        return type.cast(get(entries().metadata(), new Name(file.location(), part), loader, bytes));
    }

    byte[] page(DataFile file, long offset, Loader<byte[]> loader) {
        return (byte[]) get(entries().pages(), new Name(file.location(), offset), loader, page -> page.length);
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
    public void forget(Collection<DataFile> files) {
        Set<String> locations = files.stream().map(DataFile::location).collect(Collectors.toSet());
        entries().metadata().asMap().keySet().removeIf(name -> locations.contains(name.file()));
        entries().pages().asMap().keySet().removeIf(name -> locations.contains(name.file()));
        entries().listeners().forEach(cache -> cache.accept(Set.copyOf(files)));
    }
}
