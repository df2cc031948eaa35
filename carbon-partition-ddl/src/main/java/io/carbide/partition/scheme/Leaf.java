package io.carbide.partition.scheme;

import io.carbide.state.error.ErrorCode;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.table.DataFile;
import java.util.List;

/**
 * A partition of a table's last level, which is what holds files. Under two levels its ids follow from those of its two
 * partitions, so nothing about it is stored: subpartition 2 of partition 7 is 7000002.
 *
 * @param path its partition at each level
 */
public record Leaf(List<Partition> path) {
    private static final long IDS_PER_PARTITION = 1_000_000;

    static long idOf(long first, long second) {
        return first * IDS_PER_PARTITION + second;
    }

    /** The part of a two-level id that belongs to one level. */
    static long partOf(long id, Level level) {
        return level == Level.FIRST ? id / IDS_PER_PARTITION : id % IDS_PER_PARTITION;
    }

    /** The ranges of an interval exist only where they have rows, so writes count those. */
    static void checkRoom(Scheme first, Scheme second) {
        if (!second.grows()) {
            Scheme.checkSize(
                    (long) first.partitions().size() * second.partitions().size());
        }
        if (second.lastId() >= IDS_PER_PARTITION) {
            throw ErrorCode.INVALID_PARTITION.error(
                    "The table has used all %d ids of subpartitions. ALTER TABLE ... REPARTITION BY numbers them anew",
                    IDS_PER_PARTITION);
        }
    }

    public Partition at(Level level) {
        return path.get(level.ordinal());
    }

    /** What users see, and the physical id under which new rows are written. */
    public long id() {
        return path.size() == 1
                ? path.get(0).id()
                : idOf(path.get(0).id(), path.get(1).id());
    }

    public List<Long> physicalIds() {
        List<Long> upper = path.get(0).physicalIds();
        return path.size() == 1
                ? upper
                : upper.stream()
                        .flatMap(first -> path.get(1).physicalIds().stream().map(second -> idOf(first, second)))
                        .toList();
    }

    public List<DataFile> filesIn(FileSet files) {
        return physicalIds().stream().flatMap(id -> files.in(id).stream()).toList();
    }
}
