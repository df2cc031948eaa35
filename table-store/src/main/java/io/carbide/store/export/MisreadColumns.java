package io.carbide.store.export;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.carbide.store.file.FileBounds;
import io.carbide.store.file.FileCache;
import io.carbide.store.file.FileIndex;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.Column;
import io.carbide.store.table.DataFile;
import io.carbide.store.table.Layout;
import io.carbide.store.table.StorageProperties;
import io.carbide.store.table.TableDefinition;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Stock CarbonData loses NULLs beside a deleted row in two kinds of column: a BOOLEAN one, and one that is newer than the
 * file. So writers rewrite such a file where they would mark it. If it had marks first, the export leaves the column out
 * until they have been applied.
 */
public final class MisreadColumns {
    /** The columns that are read rightly in all marked files of a partition; empty if it has none. */
    private record Sound(Optional<Set<Integer>> columns) {}

    private MisreadColumns() {}

    /** Whether stock readers would see every column of this file rightly if it had marks. */
    public static boolean allowMarksIn(DataFile file, TableDefinition table, FileCache cache) {
        return !StorageProperties.isExported(table)
                || soundIn(file, cache).containsAll(Lists.transform(table.columns(), Column::id));
    }

    private static Set<Integer> soundIn(DataFile file, FileCache cache) {
        FileIndex index = FileIndex.of(file, cache);
        return index.columnIds().stream()
                .filter(id -> !index.isBoolean(id) || !new FileBounds(file, cache).mayHoldNull(id))
                .collect(Collectors.toSet());
    }

    /** The definition that stock readers get. */
    static TableDefinition leftOutOf(Snapshot snapshot) {
        TableDefinition table = snapshot.definition();
        if (!StorageProperties.isExported(table)) {
            return table;
        }
        Set<Integer> sound = new HashSet<>(Lists.transform(table.columns(), Column::id));
        for (FileSet.Group group : snapshot.files().groups()) {
            group.derived(Sound.class, files -> soundInAll(files, snapshot.cache()))
                    .columns()
                    .ifPresent(sound::retainAll);
        }
        if (sound.size() == table.columns().size()) {
            return table;
        }
        Layout layout = table.layout();
        List<Integer> sorted =
                layout.sortColumns().stream().takeWhile(sound::contains).toList();
        return table.withColumns(table.columns().stream()
                        .filter(column -> sound.contains(column.id()))
                        .toList())
                .withLayout(
                        sound.containsAll(layout.bucketColumns())
                                ? new Layout(sorted, layout.bucketColumns(), layout.buckets())
                                : new Layout(sorted, List.of(), 0));
    }

    private static Sound soundInAll(List<DataFile> files, FileCache cache) {
        return new Sound(files.stream()
                .filter(file -> !file.marks().isEmpty())
                .map(file -> soundIn(file, cache))
                .reduce((some, others) -> Set.copyOf(Sets.intersection(some, others))));
    }
}
