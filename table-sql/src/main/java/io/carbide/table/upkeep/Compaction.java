package io.carbide.table.upkeep;

import com.google.common.collect.Lists;
import io.carbide.partition.scheme.Levels;
import io.carbide.store.export.MisreadColumns;
import io.carbide.store.file.DataFileWriter;
import io.carbide.store.snapshot.FileSet;
import io.carbide.store.snapshot.Snapshot;
import io.carbide.store.summary.Summary;
import io.carbide.store.table.DataFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the files to merge, and those to rid of their marked rows. Only files of one partition and one bucket can be merged. */
public final class Compaction {
    /** Rewriting a file this small costs next to nothing. */
    private static final long TINY_ROWS = 50_000;
    /** The same where it would be rewritten every second, for as long as small inserts keep coming. */
    private static final long TINY_ROWS_WHILE_BUSY = 1000;

    /** Bounds how long one round in the background keeps an UPDATE or an ALTER waiting. */
    private static final long ROWS_PER_ROUND = DataFileWriter.FILE_ROWS;
    /** While loads keep coming, this many files are needed to make a merge worth its cost. */
    private static final int FILES_WHILE_BUSY = 10;

    /** A file of wide rows is full long before it has the most rows. */
    private static final long FULL_BYTES = DataFileWriter.FILE_BYTES / 2;

    /** Below what a statement allows, so that it is seldom a small change that has to write a large file again. */
    private static final int ROWS_PER_MARK = 10;

    private static final Duration QUIET = Duration.ofSeconds(30);

    /** What a round would merge in one partition: a list of files for each bucket that is due. It may apply marks too. */
    private record Due(List<List<DataFile>> whileBusy, List<List<DataFile>> whenQuiet, List<DataFile> marked) {
        static Due of(List<DataFile> files) {
            return new Due(
                    mergeable(files, FILES_WHILE_BUSY, 1, TINY_ROWS_WHILE_BUSY),
                    mergeable(files, 2, 20, TINY_ROWS),
                    files.stream().filter(file -> !file.marks().isEmpty()).toList());
        }
    }

    private Compaction() {}

    /** Every file that has marks, or is not full and has a neighbour that is not. */
    static List<DataFile> all(Snapshot table) {
        return Stream.concat(
                        groups(table, DataFileWriter.FILE_ROWS).stream()
                                .filter(files -> files.size() > 1)
                                .flatMap(List::stream),
                        table.files().stream().filter(file -> !file.marks().isEmpty()))
                .distinct()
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

    static List<DataFile> whileBusy(Snapshot table, Predicate<DataFile> isDamaged) {
        return round(table, Due::whileBusy, file -> hasManyMarks(file) || hidesColumn(file, table), isDamaged);
    }

    static List<DataFile> whenQuiet(Snapshot table, Predicate<DataFile> isDamaged) {
        // No summary serves a file that has a mark.
        boolean wantsNoMarks = !Summary.of(table.definition()).isEmpty();
        return round(
                table,
                Due::whenQuiet,
                file -> wantsNoMarks || hasManyMarks(file) || hidesColumn(file, table),
                isDamaged);
    }

    /** From stock readers, until its marks are applied. */
    private static boolean hidesColumn(DataFile file, Snapshot table) {
        return !MisreadColumns.allowMarksIn(file, table.definition(), table.cache());
    }

    private static boolean hasManyMarks(DataFile file) {
        return file.rows() > TINY_ROWS && file.marks().count() * ROWS_PER_MARK > file.rows();
    }

    /** It is asked every second, so it looks only at the partitions that have changed. */
    private static List<DataFile> round(
            Snapshot table,
            Function<Due, List<List<DataFile>>> kind,
            Predicate<DataFile> losesMarks,
            Predicate<DataFile> isDamaged) {
        List<DataFile> chosen = new ArrayList<>();
        for (List<FileSet.Group> partition : partitionsOf(table)) {
            Due due = partition.size() == 1 ? partition.get(0).derived(Due.class, Due::of) : Due.of(filesOf(partition));
            for (List<DataFile> files : kind.apply(due)) {
                if (rowsOf(chosen) >= ROWS_PER_ROUND) {
                    return chosen;
                }
                List<DataFile> sound = files.stream().filter(isDamaged.negate()).toList();
                chosen.addAll(sound.size() > 1 ? sound : List.of());
            }
            for (DataFile file : due.marked()) {
                if (!isDamaged.test(file)
                        && losesMarks.test(file)
                        && rowsOf(chosen) < ROWS_PER_ROUND
                        && !chosen.contains(file)) {
                    chosen.add(file);
                }
            }
        }
        return chosen;
    }

    /** A file joins only if it has at most so many times the rows of the smaller ones, which bounds rewriting. */
    private static List<List<DataFile>> mergeable(List<DataFile> partition, int fewestFiles, int times, long tinyRows) {
        List<List<DataFile>> merges = new ArrayList<>();
        for (List<DataFile> largestFirst : buckets(partition, DataFileWriter.FILE_ROWS / 2)) {
            List<DataFile> files = largestFirst;
            long rows = rowsOf(files);
            while (files.size() > 1
                    && files.get(0).rows()
                            > Math.max(tinyRows, (rows - files.get(0).rows()) * times)) {
                rows -= files.get(0).rows();
                files = files.subList(1, files.size());
            }
            if (files.size() >= fewestFiles) {
                merges.add(oneRoundOf(Lists.reverse(files)));
            }
        }
        return merges;
    }

    private static List<DataFile> oneRoundOf(List<DataFile> smallestFirst) {
        int count = 2;
        long rows = rowsOf(smallestFirst.subList(0, count));
        while (count < smallestFirst.size() && rows + smallestFirst.get(count).rows() < ROWS_PER_ROUND) {
            rows += smallestFirst.get(count++).rows();
        }
        return List.copyOf(smallestFirst.subList(0, count));
    }

    private static List<List<DataFile>> groups(Snapshot table, long rowsBelow) {
        return partitionsOf(table).stream()
                .flatMap(partition -> buckets(filesOf(partition), rowsBelow).stream())
                .toList();
    }

    /** A partition that has absorbed others has their files too. */
    private static Collection<List<FileSet.Group>> partitionsOf(Snapshot table) {
        Optional<Levels> levels = Levels.of(table);
        return table.files().groups().stream()
                .collect(Collectors.groupingBy(group -> levels.map(present -> present.ownerOf(group.partition()))
                        .orElse(group.partition())))
                .values();
    }

    private static List<DataFile> filesOf(List<FileSet.Group> partition) {
        return partition.stream().flatMap(group -> group.files().stream()).toList();
    }

    /** The files of each bucket that are not full, largest first. */
    private static Collection<List<DataFile>> buckets(List<DataFile> partition, long rowsBelow) {
        return partition.stream()
                .filter(file -> file.rows() < rowsBelow && file.bytes() < FULL_BYTES)
                .sorted(Comparator.comparingLong(DataFile::rows).reversed())
                .collect(Collectors.groupingBy(DataFile::bucket))
                .values();
    }

    private static long rowsOf(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::rows).sum();
    }
}
