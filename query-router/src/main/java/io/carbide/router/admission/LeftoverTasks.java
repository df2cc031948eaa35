package io.carbide.router.admission;

import io.carbide.state.Health.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.TaskSchedulerImpl;

/** Finds the tasks that still hold a core after their statement has let go of them. */
final class LeftoverTasks {
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);

    private final SparkContext spark;
    private final Map<String, Instant> leftSince = new HashMap<>();

    LeftoverTasks(SparkContext spark) {
        this.spark = spark;
    }

    /** A property's value for each task. The scheduler itself is asked, since Spark may drop a listener's events. */
    List<String> ofRunningTasks(String property) {
        return ((TaskSchedulerImpl) spark.taskScheduler())
                .taskIdToTaskSetManager().values().stream()
                        .map(tasks -> tasks.taskSet().properties())
                        .filter(Objects::nonNull)
                        .map(properties -> properties.getProperty(property))
                        .filter(Objects::nonNull)
                        .toList();
    }

    void note(Set<String> tagsInUse) {
        List<String> left = ofRunningTasks(SparkJobs.TAG).stream()
                .filter(tag -> !tagsInUse.contains(tag))
                .toList();
        leftSince.keySet().retainAll(left);
        left.forEach(tag -> leftSince.putIfAbsent(tag, Instant.now()));
    }

    Optional<Problem> problem() {
        Instant due = Instant.now().minus(TIME_TO_END);
        long lost = ofRunningTasks(SparkJobs.TAG).stream()
                .filter(tag -> leftSince.getOrDefault(tag, Instant.MAX).isBefore(due))
                .count();
        if (lost == 0) {
            return Optional.empty();
        }
        int cores = spark.maxNumConcurrentTasks(spark.resourceProfileManager().defaultResourceProfile());
        return Optional.of(new Problem(
                "cores",
                "Tasks of statements that were stopped still hold " + lost + " of Spark's " + cores + " cores",
                lost >= cores));
    }
}
