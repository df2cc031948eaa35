package io.carbide.partition.prune;

import io.carbide.partition.scheme.Leaf;
import io.carbide.partition.scheme.Levels;
import io.carbide.store.scan.PartitionChoice;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.values.Constraint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The choice of all partitions, which is worked out once for a version, so that its cost does not grow with them. */
record EveryPartition(Levels levels, PartitionChoice choice) {
    /** Versions with different schemes may share their files. */
    private static final class Latest {
        private volatile @Nullable EveryPartition known;
    }

    /** Whether the constraint leaves every partition because it says nothing of their columns. */
    static boolean isLeftBy(Constraint constraint, Levels levels) {
        return constraint.mayHold(leaf -> !levels.dependOn(leaf.column()));
    }

    static PartitionChoice of(Levels levels, FileSet files) {
        Latest latest = files.derived(Latest.class, any -> new Latest());
        EveryPartition known = latest.known;
        if (known == null || known.levels != levels) {
            List<Long> ids = levels.leaves(files).stream().map(Leaf::id).toList();
            known = new EveryPartition(levels, new PartitionChoice(ids, levels.count(files.partitions()), List.of()));
            latest.known = known;
        }
        return known.choice;
    }
}
