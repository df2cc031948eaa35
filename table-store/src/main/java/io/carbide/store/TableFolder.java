package io.carbide.store;

import static java.util.Objects.requireNonNull;

import io.carbide.store.file.CarbonSchema;
import io.carbide.store.file.DurableFiles;
import io.carbide.store.file.FileCache;
import io.carbide.store.table.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;

/** Where a table's files lie: CarbonData's layout for a partitioned table, and a folder for writes under way. */
record TableFolder(Path root) {
    private static final String PARTITION_PREFIX = CarbonSchema.PARTITION_COLUMN + "=";

    static String partitionName(long partition) {
        return PARTITION_PREFIX + partition;
    }

    static long partitionOf(String name) {
        return Long.parseLong(name.substring(PARTITION_PREFIX.length()));
    }

    Path partition(long partition) {
        return root.resolve(partitionName(partition));
    }

    Path metadata() {
        return root.resolve("Metadata");
    }

    Path status() {
        return metadata().resolve("tablestatus");
    }

    Path schema() {
        return metadata().resolve("schema");
    }

    Path segments() {
        return metadata().resolve("segments");
    }

    Path staging() {
        return root.resolve("staging");
    }

    void create() throws IOException {
        Files.createDirectories(segments());
        for (Path folder : List.of(metadata(), root, requireNonNull(root.getParent()))) {
            DurableFiles.sync(folder);
        }
    }

    /** Moves staged data files, with their indexes and side files, to where they will be committed. */
    void moveIn(Map<Path, DataFile> staged) throws IOException {
        Map<String, Path> targets = new HashMap<>();
        staged.forEach((path, file) -> targets.put(DataFile.stemOf(path), partition(file.partition())));
        for (Path folder : staged.keySet().stream().map(Path::getParent).collect(Collectors.toSet())) {
            for (Path file : DurableFiles.list(folder)) {
                Path target = targets.get(DataFile.stemOf(file));
                if (target != null) {
                    Files.move(
                            file,
                            Files.createDirectories(target).resolve(file.getFileName()),
                            StandardCopyOption.ATOMIC_MOVE);
                }
            }
        }
        for (Path folder : new HashSet<>(targets.values())) {
            DurableFiles.sync(folder);
        }
        DurableFiles.sync(root);
    }

    /** Deletes data files with all that lies beside them. */
    void delete(Collection<DataFile> files) throws IOException {
        Set<String> stems = stemsOf(files);
        for (long partition : files.stream().map(DataFile::partition).collect(Collectors.toSet())) {
            deleteIf(partition(partition), file -> stems.contains(DataFile.stemOf(file)));
        }
        FileCache.forget(files);
    }

    void deleteSegmentFilesBut(TableStatus status) throws IOException {
        Set<String> current = status.segmentFiles();
        deleteIf(segments(), file -> !current.contains(file.getFileName().toString()));
    }

    /** Deletes what a crash left behind. Nothing may be reading or writing. */
    void sweep(TableStatus status, List<DataFile> files) throws IOException {
        Set<String> stems = stemsOf(files);
        for (Path folder : DurableFiles.list(root)) {
            if (folder.getFileName().toString().startsWith(PARTITION_PREFIX)) {
                deleteIf(folder, file -> !stems.contains(DataFile.stemOf(file)) || DurableFiles.isUnfinished(file));
            }
        }
        deleteIf(
                root,
                folder -> folder.getFileName().toString().startsWith(PARTITION_PREFIX)
                        && ArrayUtils.isEmpty(folder.toFile().list()));
        deleteIf(metadata(), DurableFiles::isUnfinished);
        deleteSegmentFilesBut(status);
        FileUtils.deleteDirectory(staging().toFile());
    }

    private static Set<String> stemsOf(Collection<DataFile> files) {
        return files.stream().map(file -> DataFile.stemOf(file.path())).collect(Collectors.toSet());
    }

    private static void deleteIf(Path folder, Predicate<Path> isUnwanted) throws IOException {
        for (Path file : DurableFiles.list(folder)) {
            if (isUnwanted.test(file)) {
                Files.deleteIfExists(file);
            }
        }
    }
}
