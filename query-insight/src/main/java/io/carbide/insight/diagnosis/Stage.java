package io.carbide.insight.diagnosis;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one Spark stage, summed up. A "typical" figure is the median of the tasks other than the largest, without
 * those that had nothing to do.
 *
 * @param work the join or shuffle that the stage ran, or empty
 * @param startMs counted from the start of the statement's first task
 * @param busyTasks those that had rows or took a noticeable time
 * @param cpuMs null if a task did not succeed, since Spark does not measure such a one
 * @param rows read from shuffles
 * @param writingTasks those that wrote files of one of Spark's own formats
 */
public record Stage(
        String work,
        long startMs,
        long elapsedMs,
        int tasks,
        int busyTasks,
        long taskMs,
        @Nullable Long cpuMs,
        long longestTaskMs,
        long typicalTaskMs,
        long rows,
        long mostRows,
        long typicalRows,
        long spilledBytes,
        int writingTasks,
        long writtenBytes) {
    private static final long NOTICEABLE_MS = 500;

    /** @param launched like {@code finished}, in milliseconds of the epoch */
    record Task(
            long launched,
            long finished,
            long runMs,
            OptionalLong cpuMs,
            long rows,
            long spilledBytes,
            long writtenBytes) {
        /** One of which only the time is known. */
        static Task unreported(long launched, long finished) {
            long runMs = Math.max(0, finished - launched);
            return new Task(launched, launched + runMs, runMs, OptionalLong.empty(), 0, 0, 0);
        }
    }

    static Stage of(String work, List<Task> tasks, long origin) {
        List<Task> busy = tasks.stream()
                .filter(task -> task.rows() > 0 || task.runMs() >= NOTICEABLE_MS)
                .toList();
        long start = tasks.stream().mapToLong(Task::launched).min().orElseThrow();
        return new Stage(
                work,
                start - origin,
                most(tasks, Task::finished) - start,
                tasks.size(),
                busy.size(),
                sum(tasks, Task::runMs),
                tasks.stream().allMatch(task -> task.cpuMs().isPresent())
                        ? Long.valueOf(sum(tasks, task -> task.cpuMs().orElseThrow()))
                        : null,
                most(tasks, Task::runMs),
                typical(sum(tasks, Task::rows) > 0 ? busy : tasks, Task::runMs),
                sum(tasks, Task::rows),
                most(tasks, Task::rows),
                typical(tasks, Task::rows),
                sum(tasks, Task::spilledBytes),
                (int) tasks.stream().filter(task -> task.writtenBytes() > 0).count(),
                sum(tasks, Task::writtenBytes));
    }

    private static long sum(List<Task> tasks, ToLongFunction<Task> figure) {
        return tasks.stream().mapToLong(figure).sum();
    }

    private static long most(List<Task> tasks, ToLongFunction<Task> figure) {
        return tasks.stream().mapToLong(figure).max().orElse(0);
    }

    /** 0 if there is nothing to compare the largest with. */
    private static long typical(List<Task> tasks, ToLongFunction<Task> figure) {
        long[] sorted = tasks.stream()
                .mapToLong(figure)
                .filter(value -> value > 0)
                .sorted()
                .toArray();
        return sorted.length < 2 ? 0 : sorted[(sorted.length - 1) / 2];
    }
}
