package io.carbide.store;

import com.google.common.collect.Sets;
import io.carbide.state.storage.Location;
import io.carbide.store.file.CarbonSchema;
import io.carbide.store.table.DataFile;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Where a table's files lie: CarbonData's layout for a partitioned table, and a folder for writes under way. */
record TableFolder(Location root) {
    private static final String PARTITION_PREFIX = CarbonSchema.PARTITION_COLUMN + "=";

    static String partitionName(long partition) {
        return PARTITION_PREFIX + partition;
    }

    static long partitionOf(String name) {
        return Long.parseLong(name.substring(PARTITION_PREFIX.length()));
    }

    Location partition(long partition) {
        return root.resolve(partitionName(partition));
    }

    Location metadata() {
        return root.resolve("Metadata");
    }

    Location status() {
        return metadata().resolve("tablestatus");
    }

    Location schema() {
        return metadata().resolve("schema");
    }

    Location segments() {
        return metadata().resolve("segments");
    }

    Location staging() {
        return root.resolve("staging");
    }

    void create() throws IOException {
        segments().createFolders();
        for (Location folder :
                List.of(metadata(), root, root.parent(), root.parent().parent())) {
            folder.sync();
        }
    }

    /** Moves staged data files, with their indexes and side files, to where they will be committed. */
    void moveIn(Map<Location, DataFile> staged) throws IOException {
        Map<String, Location> targets = new HashMap<>();
        staged.forEach((path, file) -> targets.put(DataFile.stemOf(path), partition(file.partition())));
        Set<Location> partitions = Set.copyOf(targets.values());
        for (Location folder : partitions) {
            folder.createFolders();
        }
        for (Location folder : staged.keySet().stream().map(Location::parent).collect(Collectors.toSet())) {
            for (Location file : folder.list()) {
                Location target = targets.get(DataFile.stemOf(file));
                if (target != null) {
                    file.moveTo(target.resolve(file.name()));
                }
            }
        }
        for (Location folder : partitions) {
            folder.sync();
        }
        root.sync();
    }

    /** Deletes data files with all that lies beside them. */
    void delete(Collection<DataFile> files) throws IOException {
        Set<String> stems = stemsOf(files);
        for (long partition : files.stream().map(DataFile::partition).collect(Collectors.toSet())) {
            deleteIf(partition(partition), file -> stems.contains(DataFile.stemOf(file)));
        }
    }

    void deleteSegmentFiles(TableStatus unused, TableStatus current) throws IOException {
        for (String name : Sets.difference(unused.segmentFiles(), current.segmentFiles())) {
            segments().resolve(name).delete();
        }
    }

    /** After this, no commit that another server had prepared can take place. */
    void deletePreparedStatus() throws IOException {
        deleteIf(metadata(), Location::isUnfinished);
    }

    /** Deletes what a crash left behind. Nothing may be reading or writing. */
    void deleteOrphanFiles(TableStatus status, List<DataFile> files) throws IOException {
        Set<String> stems = stemsOf(files);
        Set<Location> used =
                files.stream().map(file -> partition(file.partition())).collect(Collectors.toSet());
        for (Location folder : used) {
            deleteIf(folder, file -> !stems.contains(DataFile.stemOf(file)) || file.isUnfinished());
        }
        deleteIf(root, folder -> folder.name().startsWith(PARTITION_PREFIX) && !used.contains(folder));
        Set<String> segmentFiles = status.segmentFiles();
        deleteIf(segments(), file -> !segmentFiles.contains(file.name()));
        staging().delete();
    }

    static Set<String> stemsOf(Collection<DataFile> files) {
        return files.stream().map(file -> DataFile.stemOf(file.path())).collect(Collectors.toSet());
    }

    private static void deleteIf(Location folder, java.util.function.Predicate<Location> isUnwanted)
            throws IOException {
        for (Location file : folder.list()) {
            if (isUnwanted.test(file)) {
                file.delete();
            }
        }
    }
}
