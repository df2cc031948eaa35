package io.carbide.store.snapshot;

import io.carbide.store.file.FileCache;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A table at one version. Its files can be read for as long as it is pinned; see {@link Pins}. */
public final class Snapshot {
    private final TableDefinition definition;
    private final long version;
    private final List<DataFile> files;
    private final Map<Long, List<DataFile>> filesByPartition;
    private final FileCache cache;
    private final Instant createdAt = Instant.now();
    private final Map<Class<?>, Object> derived = new ConcurrentHashMap<>();

    public Snapshot(TableDefinition definition, long version, List<DataFile> files, FileCache cache) {
        this.cache = cache;
        this.definition = definition;
        this.version = version;
        this.files = List.copyOf(files);
        this.filesByPartition =
                files.stream().collect(Collectors.groupingBy(DataFile::partition, Collectors.toUnmodifiableList()));
    }

    public TableDefinition definition() {
        return definition;
    }

    public TableName name() {
        return definition.name();
    }

    /** Grows with each commit, whether it changed rows or only the definition. */
    public long version() {
        return version;
    }

    /** When the commit was made, or else when the server started. */
    public Instant createdAt() {
        return createdAt;
    }

    public List<DataFile> files() {
        return files;
    }

    public List<DataFile> filesOf(long partition) {
        return filesByPartition.getOrDefault(partition, List.of());
    }

    /** What the store remembers of these files and others. */
    public FileCache cache() {
        return cache;
    }

    /** The physical ids that have files. */
    public Set<Long> partitions() {
        return filesByPartition.keySet();
    }

    /** Something worked out from this snapshot alone, kept for as long as it is. */
    public <T> T derived(Class<T> type, Function<Snapshot, T> derive) {
        Object value = derived.get(type);
        if (value == null) {
            value = derive.apply(this);
            derived.put(type, value);
        }
        return type.cast(value);
    }

    /** The table's name and id, which no other table has or will have. */
    public String identity() {
        return name() + " (" + definition().id() + ")";
    }

    @Override
    public String toString() {
        return name() + "@" + version;
    }
}
