package io.carbide.store.table;

import io.carbide.state.storage.Location;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** Where a table's files lie: CarbonData's layout for a partitioned table, and a folder that marks writes under way. */
public record TableFolder(Location root) implements Serializable {
    /** The hidden column that holds a row's physical partition id. */
    public static final String PARTITION_COLUMN = "carbide_partition";

    private static final String PARTITION_PREFIX = PARTITION_COLUMN + "=";

    public static String partitionName(long partition) {
        return PARTITION_PREFIX + partition;
    }

    public static long partitionOf(String name) {
        return Long.parseLong(name.substring(PARTITION_PREFIX.length()));
    }

    public Location partition(long partition) {
        return root.resolve(partitionName(partition));
    }

    public List<Location> listPartitions() throws IOException {
        return root.list().stream()
                .filter(folder -> folder.name().matches(PARTITION_PREFIX + "\\d+"))
                .toList();
    }

    public Location metadata() {
        return root.resolve("Metadata");
    }

    public Location status() {
        return metadata().resolve("tablestatus");
    }

    public Location schema() {
        return metadata().resolve("schema");
    }

    public Location segments() {
        return metadata().resolve("segments");
    }

    public Location writes() {
        return root.resolve("writes");
    }

    /** A file's path from the warehouse's folder, which is also its path in a backup's. */
    public String shortPathOf(Location file) {
        return file.relativeTo(root.parent().parent());
    }

    public void create() throws IOException {
        root.prepareFolder();
        root.parent().sync();
        root.parent().parent().sync();
    }

    /** Forces the names of new files to disk. Their writers have done so for their contents. */
    public void syncEntriesOf(Stream<DataFile> files) throws IOException {
        List<Long> partitions = files.map(DataFile::partition).distinct().toList();
        for (long partition : partitions) {
            partition(partition).sync();
        }
        if (!partitions.isEmpty()) {
            root.sync();
        }
    }
}
