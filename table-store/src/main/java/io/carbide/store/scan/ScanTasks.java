package io.carbide.store.scan;

import io.carbide.store.file.FilePart;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Divides a scan among Spark tasks. */
public final class ScanTasks {
    /** Fewer rows are not worth starting a task for. */
    private static final long MIN_ROWS = 100_000;
    /** More would keep other statements waiting for a core. */
    private static final long MAX_ROWS = 2_000_000;

    private ScanTasks() {}

    /** Runs of about equal size, in whole waves of the cores. There is at least one. */
    public static List<List<FilePart>> bySize(List<FilePart> parts, int cores) {
        long rows = parts.stream().mapToLong(FilePart::rows).sum();
        long waves = 1 + rows / (MAX_ROWS * cores);
        int count = (int) Math.max(1, Math.min(Math.min(waves * cores, rows / MIN_ROWS), parts.size()));
        List<List<FilePart>> tasks = emptyTasks(count);
        long before = 0;
        for (FilePart part : parts) {
            tasks.get((int) ((before + part.rows() / 2) * count / rows)).add(part);
            before += part.rows();
        }
        return tasks;
    }

    static List<List<FilePart>> byBucket(List<FilePart> parts, int buckets) {
        List<List<FilePart>> tasks = emptyTasks(buckets);
        parts.forEach(part -> tasks.get(part.file().bucket() % buckets).add(part));
        return tasks;
    }

    private static List<List<FilePart>> emptyTasks(int count) {
        return Stream.<List<FilePart>>generate(ArrayList::new).limit(count).toList();
    }
}
