package io.carbide.store.snapshot;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.carbide.store.table.DataFile;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The files of a snapshot, by partition and then oldest first. It never changes. The next one shares the files of each
 * partition that a commit left alone, and all that has been worked out from them.
 */
public final class FileSet extends AbstractList<DataFile> {
    public static final FileSet EMPTY = new FileSet(new TreeMap<>());

    /** The files of one physical partition, of which there is at least one. */
    public static final class Group {
        private final List<DataFile> files;
        private final long rows;
        private final long bytes;
        private final Memo derived = new Memo();

        private Group(List<DataFile> files) {
            this.files = List.copyOf(files);
            this.rows = files.stream().mapToLong(DataFile::liveRows).sum();
            this.bytes = files.stream().mapToLong(DataFile::bytes).sum();
        }

        public long partition() {
            return files.get(0).partition();
        }

        public List<DataFile> files() {
            return files;
        }

        /** Something worked out from these files alone, kept for as long as they stay as they are. */
        public <T> T derived(Class<T> type, Function<List<DataFile>, T> derive) {
            return derived.get(type, () -> derive.apply(files));
        }
    }

    private final SortedMap<Long, Group> groups;
    private final int size;
    private final long rows;
    private final long bytes;
    private final Supplier<List<DataFile>> all = Suppliers.memoize(() -> Lists.newArrayList(iterator()));

    private final Memo derived = new Memo();

    private FileSet(SortedMap<Long, Group> groups) {
        this.groups = groups;
        this.size =
                groups.values().stream().mapToInt(group -> group.files.size()).sum();
        this.rows = groups.values().stream().mapToLong(group -> group.rows).sum();
        this.bytes = groups.values().stream().mapToLong(group -> group.bytes).sum();
    }

    public static FileSet of(Collection<DataFile> files) {
        return files instanceof FileSet same ? same : EMPTY.with(files, List.of());
    }

    /** Counts the rows that are not marked, without a pass over the files where it can. */
    public static long rowsOf(List<DataFile> files) {
        return files instanceof FileSet set
                ? set.rows
                : files.stream().mapToLong(DataFile::liveRows).sum();
    }

    public FileSet with(Collection<DataFile> added, Collection<DataFile> removed) {
        Set<DataFile> gone = Set.copyOf(removed);
        Map<Long, List<DataFile>> coming = added.stream().collect(Collectors.groupingBy(DataFile::partition));
        return changing(Iterables.concat(added, removed), (partition, files) -> {
            if (!gone.isEmpty()) {
                files.removeIf(gone::contains);
            }
            files.addAll(coming.getOrDefault(partition, List.of()));
        });
    }

    /** With these values in place of the equal ones. */
    public FileSet amended(Collection<DataFile> newer) {
        Map<DataFile, DataFile> byFile = newer.stream().collect(Collectors.toMap(file -> file, file -> file));
        return changing(newer, (partition, files) -> files.replaceAll(file -> byFile.getOrDefault(file, file)));
    }

    private FileSet changing(Iterable<DataFile> touched, BiConsumer<Long, List<DataFile>> change) {
        Set<Long> partitions = Streams.stream(touched).map(DataFile::partition).collect(Collectors.toSet());
        if (partitions.isEmpty()) {
            return this;
        }
        SortedMap<Long, Group> next = new TreeMap<>(groups);
        for (long partition : partitions) {
            List<DataFile> files = new ArrayList<>(in(partition));
            change.accept(partition, files);
            next.compute(partition, (same, old) -> files.isEmpty() ? null : new Group(files));
        }
        return new FileSet(next);
    }

    /** This set's own values of those of some files that it has. */
    public Map<DataFile, DataFile> find(Collection<DataFile> wanted) {
        Set<DataFile> all = Set.copyOf(wanted);
        return all.stream()
                .map(DataFile::partition)
                .distinct()
                .flatMap(partition -> in(partition).stream())
                .filter(all::contains)
                .collect(Collectors.toMap(file -> file, file -> file));
    }

    /** The files that versions after an earlier set's have added. */
    public List<DataFile> addedSince(FileSet earlier, long earlierVersion) {
        return groups.entrySet().stream()
                .filter(group -> group.getValue() != earlier.groups.get(group.getKey()))
                .flatMap(group -> group.getValue().files.stream())
                .filter(file -> file.segment() > earlierVersion)
                .toList();
    }

    public List<DataFile> in(long partition) {
        Group group = groups.get(partition);
        return group == null ? List.of() : group.files;
    }

    /** The part of this set that lies in some partitions. */
    public FileSet only(Set<Long> partitions) {
        SortedMap<Long, Group> kept = new TreeMap<>();
        partitions.forEach(partition -> kept.compute(partition, (same, none) -> groups.get(partition)));
        return kept.size() == groups.size() ? this : new FileSet(kept);
    }

    /** Something worked out from these files alone. */
    public <T> T derived(Class<T> type, Function<List<DataFile>, T> derive) {
        return derived.get(type, () -> derive.apply(this));
    }

    /** The physical ids that have files. */
    public Set<Long> partitions() {
        return Collections.unmodifiableSet(groups.keySet());
    }

    public Collection<Group> groups() {
        return Collections.unmodifiableCollection(groups.values());
    }

    public long rows() {
        return rows;
    }

    public long bytes() {
        return bytes;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public DataFile get(int index) {
        return all.get().get(index);
    }

    @Override
    public Iterator<DataFile> iterator() {
        return Iterators.concat(Iterators.transform(groups.values().iterator(), group -> group.files.iterator()));
    }
}
