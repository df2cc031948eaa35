package io.carbide.store.file;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.carbide.engine.interop.Scala;
import io.carbide.store.remote.BlockCache;
import io.carbide.store.remote.LocalDisk;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Marks;
import io.carbide.store.table.SideFile;
import io.carbide.store.table.TableName;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * What a store remembers of its data files. They never change, so nothing here can be stale. Indexes, page headers and
 * learned mappings may take an eighth of the heap, the pages that lookups read a twelfth, key filters a thirty-second, and the decoded
 * columns and summaries that reports read a sixteenth. The bytes of an object store's files are kept on the local disk too.
 *
 * <p>Each table has a view of it, which knows the name to give in errors. A task may take that along. In the server's own JVM the task then uses the same entries, and on an executor those of that
 * executor.
 */
public final class FileCache implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final int ENTRY_BYTES = 150;
    private static final int REPORTS_PART = 16;

    /** An executor is not told of deleted files, so its copies of them go by time. */
    private static final Duration EXECUTORS_BLOCKS = Duration.ofMinutes(15);

    private static final TableName NO_TABLE = new TableName("", "");

    private record Name(DataFile file, Object part) {}

    private record Entry(Object value, int bytes) {}

    /** Reads something from a file. */
    @FunctionalInterface
    public interface Loader<T> {
        T load() throws IOException;
    }

    /** One JVM's entries. It travels empty, whichever serializer Spark uses. */
    private static final class Local implements Serializable {
        private static final long serialVersionUID = 1L;

        /** False once it has travelled. */
        private final transient boolean isServers;

        private transient volatile @Nullable UnaryOperator<DataFile> latest;
        private transient @Nullable Entries entries;
        private transient @Nullable BlockCache blocks;

        Local() {
            isServers = true;
        }

        synchronized Entries entries() {
            if (entries == null) {
                entries = Entries.within(Runtime.getRuntime().maxMemory(), isServers);
            }
            return entries;
        }

        synchronized BlockCache blocks() throws IOException {
            if (blocks == null) {
                blocks = new BlockCache(
                        LocalDisk.newFolder(),
                        LocalDisk.cacheBytes(),
                        isServers ? Optional.empty() : Optional.of(EXECUTORS_BLOCKS));
            }
            return blocks;
        }

        synchronized Optional<BlockCache> blocksInUse() {
            return Optional.ofNullable(blocks);
        }
    }

    private record Entries(
            Cache<Name, Entry> metadata,
            Cache<Name, Entry> pages,
            Cache<Name, Entry> decoded,
            KeyFilters keyFilters,
            List<Consumer<Set<DataFile>>> listeners,
            boolean areServers) {
        static Entries within(long heap, boolean areServers) {
            return new Entries(
                    newCache(heap / 8),
                    newCache(heap / 12),
                    newCache(heap / REPORTS_PART),
                    new KeyFilters(heap / 32),
                    new CopyOnWriteArrayList<>(),
                    areServers);
        }
    }

    private final @Nullable Broadcast<Local> shared;
    /** Spark gives tasks the same object only for as long as something refers to it. */
    private transient volatile @Nullable Local local;

    private transient volatile @Nullable Entries entries;

    /** Carries reports from executors too. */
    private final CollectionAccumulator<DataFile> suspects;

    private final TableName table;

    /** Is told of a file before the object store is asked for a part of it. */
    private transient @Nullable Consumer<DataFile> fetchAhead;

    private FileCache(
            @Nullable Broadcast<Local> shared,
            @Nullable Local local,
            CollectionAccumulator<DataFile> suspects,
            TableName table) {
        this.shared = shared;
        this.local = local;
        this.suspects = suspects;
        this.table = table;
    }

    /** @param latest gives a data file with the side files that its table has for it now */
    public static FileCache sharedWithTasks(SparkContext spark, UnaryOperator<DataFile> latest) {
        Broadcast<Local> shared = spark.broadcast(new Local(), Scala.tag(Local.class));
        // Not before, or Spark would count all that it refers to in the size of the broadcast.
        shared.value().latest = latest;
        return new FileCache(shared, shared.value(), spark.collectionAccumulator(), NO_TABLE);
    }

    /** For reading without Spark. */
    public static FileCache standalone() {
        return new FileCache(null, new Local(), new CollectionAccumulator<>(), NO_TABLE);
    }

    /** The same, as if the heap had this size. */
    static FileCache standalone(long heapBytes) {
        Local local = new Local();
        local.entries = Entries.within(heapBytes, true);
        return new FileCache(null, local, new CollectionAccumulator<>(), NO_TABLE);
    }

    public FileCache of(TableName name) {
        return name.equals(table) ? this : new FileCache(shared, local, suspects, name);
    }

    /** A view for one thread's reads, which has more fetched whenever one of them must go to the object store. */
    FileCache fetchingAhead(Consumer<DataFile> fetch) {
        FileCache view = new FileCache(shared, local, suspects, table);
        view.entries = entries;
        view.fetchAhead = fetch;
        return view;
    }

    void beforeRequest(DataFile file) {
        if (fetchAhead != null) {
            fetchAhead.accept(file);
        }
    }

    BlockCache blocks() throws IOException {
        return local().blocks();
    }

    private Local local() {
        Local known = local;
        if (known == null) {
            known = requireNonNull(shared).value();
            local = known;
        }
        return known;
    }

    TableName table() {
        return table;
    }

    /** The side file that a data file has now in place of this one. An executor knows of none. */
    Optional<SideFile> replacementOf(DataFile file, SideFile side) {
        return Optional.ofNullable(local().latest)
                .flatMap(latest -> latest.apply(file).side(side.kind()))
                .filter(now -> !now.equals(side));
    }

    /** Reports that a side file of this data file could not be read. */
    void suspect(DataFile file) {
        suspects.add(file);
    }

    /** The files reported since the last call. A report that is lost comes again with the next read. */
    public Set<DataFile> takeSuspects() {
        synchronized (suspects) {
            Set<DataFile> reported = Set.copyOf(suspects.value());
            suspects.reset();
            return reported;
        }
    }

    private Entries entries() {
        Entries known = entries;
        if (known == null) {
            known = local().entries();
            entries = known;
        }
        return known;
    }

    /** Has another cache of what files hold told when files are deleted, so that no deleted value stays in memory. */
    public void onForget(Consumer<Set<DataFile>> forget) {
        entries().listeners().add(forget);
    }

    private static Cache<Name, Entry> newCache(long bytes) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(bytes)
                .<Name, Entry>weigher((name, entry) -> ENTRY_BYTES + entry.bytes())
                .build();
    }

    /** @param part tells this from everything else that is cached for the file */
    <T> T metadata(DataFile file, Object part, Class<T> type, Loader<T> loader, ToIntFunction<T> bytes)
            throws IOException {
        return type.cast(get(entries().metadata(), new Name(file, part), loader, bytes));
    }

    /** What is kept of some rows, by the positions of the columns. One entry has them all, since lookups read them together. */
    @Nullable
    KeptPage @Nullable [] pages(DataFile file, Object rows) {
        Entry entry = entries().pages().getIfPresent(new Name(file, rows));
        return entry == null ? null : (KeptPage[]) entry.value();
    }

    void keepPages(DataFile file, Object rows, @Nullable KeptPage[] pages) {
        int bytes = Integer.BYTES * pages.length;
        for (KeptPage page : pages) {
            bytes += page == null ? 0 : page.weight();
        }
        entries().pages().put(new Name(file.withMarks(Marks.NONE), rows), new Entry(pages, bytes));
    }

    boolean hasRoomForPages() {
        Policy.Eviction<Name, Entry> limit =
                entries().pages().policy().eviction().orElseThrow();
        return limit.weightedSize().orElseThrow() < limit.getMaximum() / 4 * 3;
    }

    KeyFilters keyFilters() {
        return entries().keyFilters();
    }

    /** Whether so many decoded bytes would all stay. An executor keeps none, since it is not told of deleted files. */
    public boolean hasRoomForDecoded(long bytes) {
        return entries().areServers() && bytes <= Runtime.getRuntime().maxMemory() / REPORTS_PART;
    }

    /** Like {@link #metadata}, for what reports read. */
    <T> T decoded(DataFile file, Object part, Class<T> type, Loader<T> loader, ToIntFunction<T> bytes)
            throws IOException {
        return entries().areServers()
                ? type.cast(get(entries().decoded(), new Name(file, part), loader, bytes))
                : loader.load();
    }

    /** Loads outside the cache's locks, so that a lookup never waits for a report's read. */
    private static <T> Object get(Cache<Name, Entry> cache, Name name, Loader<T> loader, ToIntFunction<T> bytes)
            throws IOException {
        Entry entry = cache.getIfPresent(name);
        if (entry == null) {
            T value = loader.load();
            entry = new Entry(value, bytes.applyAsInt(value));
            // An entry outlives the marks of the version that loaded it, and must not keep them in memory.
            cache.put(new Name(name.file().withMarks(Marks.NONE), name.part()), entry);
        }
        return entry.value();
    }

    /** Drops all that is known of deleted files. */
    public void forget(Collection<DataFile> files) {
        Set<DataFile> gone = Set.copyOf(files);
        if (!gone.isEmpty()) {
            Stream.of(entries().metadata(), entries().pages(), entries().decoded())
                    .forEach(cache -> cache.asMap().keySet().removeIf(name -> gone.contains(name.file())));
            entries().keyFilters().forget(gone);
            local().blocksInUse()
                    .ifPresent(blocks ->
                            blocks.forget(gone.stream().map(DataFile::name).collect(Collectors.toSet())));
            entries().listeners().forEach(cache -> cache.accept(gone));
        }
    }
}
