package io.carbide.insight.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/**
 * Turns the figures of a statement into findings. Each rule has a floor, below which the fault costs too little to be
 * worth anyone's attention.
 *
 * @param files committed to Carbide's tables, like {@code fileBytes}
 * @param runningMs how long the statement held its slot
 * @param jobMs how much of that time it had a job
 */
record Diagnosis(List<Stage> stages, int files, long fileBytes, long runningMs, long jobMs, int cores) {
    /** How many times the typical task's rows or time the largest must have. */
    private static final int OUTLIER = 5;

    private static final long SKEWED_ROWS = 100_000;
    private static final long SLOW_TASK_MS = 5_000;
    private static final long SPILLED_BYTES = 1 << 20;
    private static final int MANY_FILES = 20;
    private static final long SMALL_FILE_BYTES = 256 << 10;
    private static final long IDLE_MS = 10_000;

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        for (int i = 0; i < stages.size(); i++) {
            Stage stage = stages.get(i);
            String name = "Stage " + (i + 1) + (stage.work().isEmpty() ? "" : " (" + stage.work() + ")");
            boolean writes = files > 0 && i == stages.size() - 1;
            skew(stage, name, writes)
                    .or(() -> slowTask(stage, name))
                    .or(() -> idleCores(stage, name, writes))
                    .ifPresent(findings::add);
            spill(stage, name, writes).ifPresent(findings::add);
            waitingTasks(stage, name).ifPresent(findings::add);
        }
        smallFiles().ifPresent(findings::add);
        idleSlot().ifPresent(findings::add);
        return findings;
    }

    private static Optional<Finding> skew(Stage stage, String name, boolean writes) {
        return when(
                stage.mostRows() >= SKEWED_ROWS && isOutlier(stage.mostRows(), stage.typicalRows()),
                Finding.Kind.SKEW,
                text(
                        "%s: one task read %,d of %,d rows, and a typical task %,d.",
                        name, stage.mostRows(), stage.rows(), stage.typicalRows()),
                writes
                        ? "One partition or bucket gets most of the rows. Split that partition, or choose bucket columns with more values."
                        : "A few keys have most of the rows, often NULL or a placeholder; they repeat in the histogram of SHOW STATS."
                                + " Filter them out or handle them apart. For a join, broadcast the smaller side, or lower"
                                + " spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes so that Spark splits the task.");
    }

    private static Optional<Finding> slowTask(Stage stage, String name) {
        return when(
                stage.longestTaskMs() >= SLOW_TASK_MS && isOutlier(stage.longestTaskMs(), stage.typicalTaskMs()),
                Finding.Kind.SLOW_TASK,
                text(
                        "%s: one task took %,d ms, and a typical task %,d ms.",
                        name, stage.longestTaskMs(), stage.typicalTaskMs()),
                "Look for a bucket much larger than the rest, a join key that repeats on both sides, or rows that are costly to"
                        + " compute. If there is none, check that machine's disk and garbage collection.");
    }

    private static boolean isOutlier(long largest, long typical) {
        return typical > 0 && largest >= OUTLIER * typical;
    }

    private Optional<Finding> idleCores(Stage stage, String name, boolean writes) {
        return when(
                stage.longestTaskMs() >= IDLE_MS && stage.busyTasks() * 2 <= cores,
                Finding.Kind.IDLE_RESOURCES,
                text("%s: used %d of %d cores for %,d ms.", name, stage.busyTasks(), cores, stage.longestTaskMs()),
                writes
                        ? "One task writes each partition and bucket. Load several partitions at once, or give the table buckets."
                        : "The work was not divided. Give windows a PARTITION BY, join and group on keys with more values, or use more buckets.");
    }

    private static Optional<Finding> spill(Stage stage, String name, boolean writes) {
        return when(
                stage.spilledBytes() >= SPILLED_BYTES,
                Finding.Kind.SPILL,
                text(
                        "%s: ran out of memory for its rows, and spilled %s to disk.",
                        name, FileUtils.byteCountToDisplaySize(stage.spilledBytes())),
                (writes
                                ? "Write less at a time, give the table more partitions or buckets"
                                : "Select fewer columns, raise spark.sql.shuffle.partitions")
                        + ", or give Spark more memory for each core.");
    }

    private static Optional<Finding> waitingTasks(Stage stage, String name) {
        long cpuMs = Objects.requireNonNullElse(stage.cpuMs(), stage.taskMs());
        return when(
                stage.taskMs() >= IDLE_MS && cpuMs * OUTLIER <= stage.taskMs(),
                Finding.Kind.IDLE_RESOURCES,
                text("%s: held cores for %,d ms, but computed for only %,d ms.", name, stage.taskMs(), cpuMs),
                "The tasks waited for the disk, the network, garbage collection or other programs. Check that machine's load and Spark's memory.");
    }

    private Optional<Finding> smallFiles() {
        // Spark does not count the files of its own formats in a task's metrics, but a task that wrote made at least
        // one.
        int count =
                Math.max(files, stages.stream().mapToInt(Stage::writingTasks).sum());
        long bytes = files == count
                ? fileBytes
                : stages.stream().mapToLong(Stage::writtenBytes).sum();
        return when(
                count >= MANY_FILES && bytes / count < SMALL_FILE_BYTES,
                Finding.Kind.SMALL_FILES,
                text(
                        "Wrote %,d files of %s on average.",
                        count, FileUtils.byteCountToDisplaySize(bytes / Math.max(1, count))),
                files == count
                        ? "A write makes a file in each partition and bucket that it touches. Write larger batches, or use wider"
                                + " partitions or fewer buckets. ALTER TABLE ... COMPACT merges the files of several writes."
                        : "Each task writes files of its own. Add a /*+ REPARTITION(n) */ hint with a small n.");
    }

    private Optional<Finding> idleSlot() {
        return when(
                runningMs - jobMs >= IDLE_MS && jobMs * OUTLIER <= runningMs,
                Finding.Kind.IDLE_RESOURCES,
                text("Held a place on Spark for %,d ms, but had a job for only %,d ms.", runningMs, jobMs),
                "It waited for another write to the same table or for a fallback engine, or took long to plan. Send a table's"
                        + " writes one after another, and load files in place of long VALUES lists.");
    }

    private static Optional<Finding> when(boolean holds, Finding.Kind kind, String message, String remedy) {
        return holds ? Optional.of(new Finding(kind, message, remedy)) : Optional.empty();
    }

    private static String text(String format, Object... figures) {
        return String.format(Locale.ROOT, format, figures);
    }
}
