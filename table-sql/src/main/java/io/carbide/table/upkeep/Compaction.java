package io.carbide.table.upkeep;

import com.google.common.collect.Lists;
import io.carbide.partition.scheme.Partitions;
import io.carbide.store.file.DataFileWriter;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.table.DataFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Chooses the files to merge. Only files of one partition and one bucket can be. */
public final class Compaction {
    /** Rewriting a file this small costs next to nothing. */
    private static final long TINY_ROWS = 50_000;
    /** Bounds how long one round in the background keeps other writers waiting. */
    private static final long ROWS_PER_ROUND = DataFileWriter.FILE_ROWS;
    /** While loads keep coming, this many files are needed to make a merge worth its cost. */
    private static final int FILES_WHILE_BUSY = 10;

    /** A file of wide rows is full long before it has the most rows. */
    private static final long FULL_BYTES = DataFileWriter.FILE_BYTES / 2;

    private static final Duration QUIET = Duration.ofSeconds(30);

    private record Group(long partition, int bucket) {}

    private Compaction() {}

    /** Every file that is not full and has a neighbour that is not. */
    static List<DataFile> all(Snapshot table) {
        return groups(table, DataFileWriter.FILE_ROWS).stream()
                .filter(files -> files.size() > 1)
                .flatMap(List::stream)
                .toList();
    }

    /** How many files fewer the table would have after a full compaction. */
    public static int filesSpared(Snapshot table) {
        return groups(table, DataFileWriter.FILE_ROWS).stream()
                .mapToInt(files -> Math.max(
                        0,
                        files.size()
                                - 1
                                - (int) Math.max(
                                        rowsOf(files) / DataFileWriter.FILE_ROWS,
                                        files.stream()
                                                        .mapToLong(DataFile::bytes)
                                                        .sum()
                                                / DataFileWriter.FILE_BYTES)))
                .sum();
    }

    static boolean isQuiet(Snapshot table, Instant now) {
        return table.createdAt().plus(QUIET).isBefore(now);
    }

    static List<DataFile> whileBusy(Snapshot table) {
        return round(table, FILES_WHILE_BUSY, 1);
    }

    static List<DataFile> whenQuiet(Snapshot table) {
        return round(table, 2, 20);
    }

    /** A file joins only if it has at most so many times the rows of the smaller ones, which bounds rewriting. */
    private static List<DataFile> round(Snapshot table, int fewestFiles, int times) {
        List<DataFile> chosen = new ArrayList<>();
        for (List<DataFile> largestFirst : groups(table, DataFileWriter.FILE_ROWS / 2)) {
            List<DataFile> files = largestFirst;
            while (files.size() > 1
                    && files.get(0).rows() > Math.max(TINY_ROWS, rowsOf(files.subList(1, files.size())) * times)) {
                files = files.subList(1, files.size());
            }
            if (files.size() >= fewestFiles && rowsOf(chosen) < ROWS_PER_ROUND) {
                List<DataFile> smallestFirst = Lists.reverse(files);
                int count = 2;
                while (count < files.size() && rowsOf(smallestFirst.subList(0, count + 1)) < ROWS_PER_ROUND) {
                    count++;
                }
                chosen.addAll(smallestFirst.subList(0, count));
            }
        }
        return chosen;
    }

    private static Collection<List<DataFile>> groups(Snapshot table, long rowsBelow) {
        Map<Long, Long> owners = new HashMap<>();
        Partitions.of(table)
                .ifPresent(partitions -> partitions.scheme().partitions().forEach(partition -> partition
                        .absorbed()
                        .forEach(id -> owners.put(id, partition.id()))));
        return table.files().stream()
                .filter(file -> file.rows() < rowsBelow && file.bytes() < FULL_BYTES)
                .sorted(Comparator.comparingLong(DataFile::rows).reversed())
                .collect(Collectors.groupingBy(
                        file -> new Group(owners.getOrDefault(file.partition(), file.partition()), file.bucket())))
                .values();
    }

    private static long rowsOf(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }
}
