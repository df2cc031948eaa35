package io.carbide.ingest.file;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Shares parts out among tasks. */
public final class Shares {
    /** A task writes files of its own to a table with no partitions, so tasks are few and large. */
    private static final long TASK_BYTES = 128L << 20;

    private static final long LEAST_TASK_BYTES = 4L << 20;

    private Shares() {}

    /** Runs of neighbouring parts, of about equal size and as many as keep every core busy to the end. */
    public static List<List<Part>> of(List<Part> parts, int cores) {
        long bytes = parts.stream().mapToLong(Part::bytes).sum();
        long rounds = 1 + bytes / (cores * TASK_BYTES);
        long shareBytes = Math.max(LEAST_TASK_BYTES, 1 + bytes / (rounds * cores));
        Map<Long, List<Part>> runs = new TreeMap<>();
        long offset = 0;
        for (Part part : parts) {
            runs.computeIfAbsent((offset + part.bytes() / 2) / shareBytes, key -> new ArrayList<>())
                    .add(part);
            offset += part.bytes();
        }
        return List.copyOf(runs.values());
    }
}
