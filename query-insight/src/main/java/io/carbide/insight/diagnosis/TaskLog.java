package io.carbide.insight.diagnosis;

import io.carbide.engine.interop.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** What Spark has reported of one statement's tasks. Its reports arrive a moment after the tasks have ended. */
public final class TaskLog {
    /** Bounds the memory that one statement takes. Later tasks are left out. */
    private static final int MAX_TASKS = 200_000;

    /**
     * @param launches when each task that is still running began, by its id
     * @param metrics the ids of the operators' metrics that the tasks have updated
     */
    private record Reports(List<Stage.Task> ended, Map<Long, Long> launches, Set<Long> metrics) {
        List<Stage.Task> tasks(long endedAt) {
            return Stream.concat(
                            ended.stream(),
                            launches.values().stream().map(launched -> Stage.Task.unreported(launched, endedAt)))
                    .toList();
        }
    }

    private final SparkContext spark;
    private final SortedMap<Integer, Reports> stages = new TreeMap<>();
    private final SortedMap<Integer, Long> jobStarts = new TreeMap<>();
    private final Map<Integer, Long> jobEnds = new HashMap<>();
    private int taskCount;
    private int cores;

    TaskLog(SparkContext spark) {
        this.spark = spark;
    }

    synchronized void jobStarted(int job, long time) {
        jobStarts.put(job, time);
        cores = Math.max(cores, spark.defaultParallelism());
    }

    synchronized void jobEnded(int job, long time) {
        jobEnds.put(job, time);
    }

    synchronized void taskStarted(int stage, TaskInfo info) {
        if (++taskCount <= MAX_TASKS) {
            stages.computeIfAbsent(stage, key -> new Reports(new ArrayList<>(), new HashMap<>(), new HashSet<>()))
                    .launches()
                    .put(info.taskId(), info.launchTime());
        }
    }

    /** @param metrics null for a task that was lost, or stopped before it could report */
    synchronized void taskEnded(int stage, TaskInfo info, @Nullable TaskMetrics metrics) {
        Reports reports = stages.get(stage);
        if (reports == null || reports.launches().remove(info.taskId()) == null) {
            return;
        }
        reports.ended()
                .add(
                        metrics == null
                                ? Stage.Task.unreported(info.launchTime(), info.finishTime())
                                : new Stage.Task(
                                        info.launchTime(),
                                        info.finishTime(),
                                        metrics.executorRunTime(),
                                        info.successful()
                                                ? OptionalLong.of(
                                                        TimeUnit.NANOSECONDS.toMillis(metrics.executorCpuTime()))
                                                : OptionalLong.empty(),
                                        metrics.shuffleReadMetrics().recordsRead(),
                                        metrics.diskBytesSpilled(),
                                        metrics.outputMetrics().bytesWritten()));
        Scala.list(info.accumulables()).forEach(metric -> reports.metrics().add(metric.id()));
    }

    /**
     * @param work names for operators by the id of one of their metrics, the most telling first
     * @param endedAt when the statement ended. A task that has not reported since is taken to have run until then
     */
    synchronized List<Stage> stages(Map<Long, String> work, long endedAt) {
        long origin = stages.values().stream()
                .flatMap(reports -> reports.tasks(endedAt).stream())
                .mapToLong(Stage.Task::launched)
                .min()
                .orElse(0);
        return stages.values().stream()
                .map(reports -> Stage.of(
                        work.keySet().stream()
                                .filter(reports.metrics()::contains)
                                .findFirst()
                                .map(work::get)
                                .orElse(""),
                        reports.tasks(endedAt),
                        origin))
                .toList();
    }

    /** For how long some job was running or waiting for cores; empty while one has not ended. */
    synchronized OptionalLong jobMs() {
        long total = 0;
        long counted = 0;
        for (Map.Entry<Integer, Long> job : jobStarts.entrySet()) {
            Long end = jobEnds.get(job.getKey());
            if (end == null) {
                return OptionalLong.empty();
            }
            total += Math.max(0, end - Math.max(counted, job.getValue()));
            counted = Math.max(counted, end);
        }
        return OptionalLong.of(total);
    }

    synchronized int cores() {
        return cores;
    }

    /** Gives the reports of all tasks that have ended a second to arrive, and tells whether they have. */
    boolean awaitReports() {
        try {
            spark.listenerBus().waitUntilEmpty(1000);
            return true;
        } catch (TimeoutException busy) {
            return false;
        }
    }
}
