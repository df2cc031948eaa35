package io.carbide.router;

import io.carbide.engine.CarbideException;
import io.carbide.engine.ErrorCode;
import io.carbide.engine.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkStageInfo;
import org.apache.spark.SparkStatusTracker;

/** The Spark jobs of one statement. */
final class SparkJobs {
    private final SparkContext spark;
    private final String group;
    private volatile boolean isCancelled;

    SparkJobs(SparkContext spark, String group) {
        this.spark = spark;
        this.group = group;
    }

    static CarbideException cancelled() {
        return ErrorCode.CANCELLED.error("The statement was cancelled");
    }

    <T> T run(Supplier<T> work) {
        if (isCancelled) {
            throw cancelled();
        }
        spark.setJobGroup(group, group, true);
        try {
            return work.get();
        } finally {
            spark.clearJobGroup();
        }
    }

    void cancel() {
        isCancelled = true;
        spark.cancelJobGroup(group);
    }

    boolean isCancelled() {
        return isCancelled;
    }

    double progress() {
        SparkStatusTracker tracker = spark.statusTracker();
        List<SparkStageInfo> stages = Arrays.stream(tracker.getJobIdsForGroup(group))
                .boxed()
                .flatMap(job -> Scala.optional(tracker.getJobInfo(job)).stream())
                .flatMap(job -> Arrays.stream(job.stageIds()).boxed())
                .flatMap(stage -> Scala.optional(tracker.getStageInfo(stage)).stream())
                .toList();
        return stages.stream().mapToDouble(SparkStageInfo::numCompletedTasks).sum()
                / Math.max(1, stages.stream().mapToInt(SparkStageInfo::numTasks).sum());
    }
}
