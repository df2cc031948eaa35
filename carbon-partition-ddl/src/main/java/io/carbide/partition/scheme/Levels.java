package io.carbide.partition.scheme;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.carbide.state.error.ErrorCode;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.TableDefinition;
import io.carbide.store.values.Constraint;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table's one or two levels of partitions, and the {@linkplain Leaf leaves} that they make together. Each partition of
 * the first level has every subpartition, except that of an interval's ranges it has only those which hold its rows.
 */
public final class Levels {
    private record Cached(Optional<Levels> levels) {}

    private final Partitions first;
    private final @Nullable Partitions second;

    private Levels(Partitions first, @Nullable Partitions second) {
        this.first = first;
        this.second = second;
    }

    /** Empty for a table that is not partitioned. */
    public static Optional<Levels> of(Snapshot snapshot) {
        return snapshot.derived(Cached.class, table -> new Cached(of(table))).levels();
    }

    public static Optional<Levels> of(TableDefinition table) {
        return Scheme.of(table)
                .map(first -> new Levels(
                        new Partitions(first, table),
                        Level.SECOND
                                .schemeOf(table)
                                .map(second -> new Partitions(second, table))
                                .orElse(null)));
    }

    /** Refuses a table that is not partitioned. */
    public static Levels require(Snapshot snapshot) {
        return of(snapshot)
                .orElseThrow(() -> ErrorCode.INVALID_PARTITION.error("Table %s is not partitioned", snapshot.name()));
    }

    public List<Level> present() {
        return second == null ? List.of(Level.FIRST) : List.of(Level.values());
    }

    public Partitions at(Level level) {
        Partitions partitions = level == Level.FIRST ? first : second;
        if (partitions == null) {
            throw ErrorCode.INVALID_PARTITION.error("The table has one level of partitions, and so no subpartitions");
        }
        return partitions;
    }

    public List<Column> columns() {
        return present().stream().flatMap(level -> at(level).columns().stream()).toList();
    }

    /** Whether the column with this id decides the partition at some level. */
    public boolean dependOn(int column) {
        return first.scheme().columns().contains(column)
                || (second != null && second.scheme().columns().contains(column));
    }

    public List<Leaf> leaves(FileSet files) {
        return matching(Constraint.TRUE, files);
    }

    /** @param physicalIds those that have files */
    public int count(Set<Long> physicalIds) {
        return second == null
                ? first.size()
                : second.scheme().grows()
                        ? filled(physicalIds).values().stream()
                                .mapToInt(BitSet::cardinality)
                                .sum()
                        : first.size() * second.size();
    }

    /** The leaves that can hold a row which satisfies a constraint, in the order of the schemes. */
    public List<Leaf> matching(Constraint constraint, FileSet files) {
        Map<Constraint.Within, IntPredicate> upperTests = new IdentityHashMap<>();
        BitSet upper = first.matching(constraint);
        Partitions lower = second;
        if (lower == null) {
            return upper.stream()
                    .mapToObj(at -> new Leaf(List.of(first.get(at))))
                    .toList();
        }
        BitSet lowerKept = lower.matching(constraint);
        Map<Integer, BitSet> filled = lower.scheme().grows() ? filled(files.partitions()) : Map.of();
        // Each level has had its say. A pair can still fail, as under (day = 1 AND region = 'a') OR (day = 2 AND ...).
        Map<Constraint.Within, IntPredicate> lowerTests = new IdentityHashMap<>();
        return upper.stream()
                .boxed()
                .flatMap(above -> filled.getOrDefault(above, lowerKept).stream()
                        .filter(lowerKept::get)
                        .filter(below -> constraint.mayHold(leaf ->
                                upperTests.computeIfAbsent(leaf, first::mayHold).test(above)
                                        && lowerTests
                                                .computeIfAbsent(leaf, lower::mayHold)
                                                .test(below)))
                        .mapToObj(below -> new Leaf(List.of(first.get(above), lower.get(below)))))
                .toList();
    }

    /** For each position of the first level, those of the second that have files there, and the default one. */
    private Map<Integer, BitSet> filled(Set<Long> physicalIds) {
        Map<Integer, BitSet> filled = new HashMap<>();
        IntStream.range(0, first.size()).forEach(above -> filled.put(above, BitSet.valueOf(new long[] {1})));
        for (long id : physicalIds) {
            requireNonNull(filled.get(first.positionOf(Leaf.partOf(id, Level.FIRST))))
                    .set(at(Level.SECOND).positionOf(Leaf.partOf(id, Level.SECOND)));
        }
        return filled;
    }

    /** The id of the partition, at one level, that has the files with a physical id. */
    public long ownerOf(long physicalId, Level level) {
        return at(level).ownerOf(second == null ? physicalId : Leaf.partOf(physicalId, level));
    }

    /** The id of the leaf that has them. */
    public long ownerOf(long physicalId) {
        long upper = ownerOf(physicalId, Level.FIRST);
        return second == null ? upper : Leaf.idOf(upper, ownerOf(physicalId, Level.SECOND));
    }

    /** The files of some partitions of one level, whichever partition of the other they lie in. */
    public FileSet filesOf(Level level, List<Partition> partitions, FileSet files) {
        Set<Long> ids = partitions.stream().map(Partition::id).collect(Collectors.toSet());
        return files.only(Sets.filter(files.partitions(), id -> ids.contains(ownerOf(id, level))));
    }
}
