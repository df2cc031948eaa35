package io.carbide.router.admission;

import io.carbide.engine.failure.Failures;
import io.carbide.engine.failure.MemoryFailures;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import io.carbide.router.event.QueryListener;
import io.carbide.state.Health;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.util.CallSite;
import org.apache.spark.util.Utils;

/**
 * Knows which Spark jobs belong to which statement, and lets none outlive it.
 *
 * <p>Cancelling a job group is not enough: it misses jobs that start a moment later, and Spark gives each broadcast a
 * group of its own. So jobs carry a tag, and one that starts under a tag no longer in use is cancelled there and then.
 */
final class SparkJobs extends SparkListener {
    static final String TAG = "spark.carbide.statement";

    private static final String CALLER = "Carbide";

    /** The tasks of the jobs that a statement has started so far. */
    static final class Progress {
        private volatile long known;
        private volatile long done;
        private volatile Optional<Throwable> lackOfMemory = Optional.empty();

        /** Never 1, since more jobs may follow. */
        double share() {
            return Math.min(0.99, done / Math.max(1.0, known));
        }
    }

    private static final class Job {
        private final String tag;
        private final Progress progress;
        private final Set<Object> stages;
        private long tasksLeft;

        Job(String tag, Progress progress, SparkListenerJobStart start) {
            this.tag = tag;
            this.progress = progress;
            this.stages = Set.copyOf(Scala.list(start.stageIds()));
            this.tasksLeft = Scala.list(start.stageInfos()).stream()
                    .mapToLong(StageInfo::numTasks)
                    .sum();
            progress.known += tasksLeft;
        }

        void finish(long tasks) {
            long counted = Math.min(tasks, tasksLeft);
            tasksLeft -= counted;
            progress.done += counted;
        }
    }

    private final SparkContext spark;
    private final LeftoverTasks leftovers;
    private final Map<String, Progress> tagsInUse = new HashMap<>();
    private final Map<Integer, Job> running = new HashMap<>();

    SparkJobs(SparkContext spark) {
        this.spark = spark;
        this.leftovers = new LeftoverTasks(spark);
    }

    /** Does work whose jobs run in a scheduler pool, and stop when it is cancelled or ends. */
    <T> T run(String pool, Progress progress, String queryId, StatementContext context, Supplier<T> work) {
        String tag = UUID.randomUUID().toString();
        Map<String, String> properties = Map.of(
                TAG,
                tag,
                QueryListener.JOB_PROPERTY,
                queryId,
                "spark.scheduler.pool",
                pool,
                "spark.job.interruptOnCancel",
                "true");
        Properties outer = spark.getLocalProperties();
        spark.setLocalProperties(Utils.cloneProperties(outer));
        properties.forEach(spark::setLocalProperty);
        // Or each RDD and job would search the stack for its caller.
        spark.setCallSite(new CallSite(CALLER, CALLER));
        begin(tag, progress);
        try {
            context.cancellation().onCancel(() -> end(tag));
            context.cancellation().check();
            // The threads of dynamic pruning take over the session's settings, but not this thread's properties.
            return context.withSettings(properties, work);
        } catch (Exception e) {
            // Spark throws checked exceptions that it does not declare.
            progress.lackOfMemory.ifPresent(cause -> {
                throw Failures.classify(cause);
            });
            throw e;
        } finally {
            end(tag);
            spark.setLocalProperties(outer);
        }
    }

    private synchronized void begin(String tag, Progress progress) {
        tagsInUse.put(tag, progress);
        progress.lackOfMemory = Optional.empty();
    }

    private synchronized void end(String tag) {
        tagsInUse.remove(tag);
        running.forEach((id, job) -> {
            if (job.tag.equals(tag)) {
                spark.cancelJob(id);
            }
        });
        running.values().removeIf(job -> job.tag.equals(tag));
        leftovers.note(tagsInUse.keySet());
    }

    @Override
    public synchronized void onJobStart(SparkListenerJobStart start) {
        String tag = start.properties() == null ? null : start.properties().getProperty(TAG);
        if (tag == null) {
            return;
        }
        Progress progress = tagsInUse.get(tag);
        if (progress == null) {
            spark.cancelJob(start.jobId());
        } else {
            running.put(start.jobId(), new Job(tag, progress, start));
        }
    }

    @Override
    public synchronized void onTaskEnd(SparkListenerTaskEnd end) {
        running.forEach((id, job) -> {
            if (!job.stages.contains(end.stageId())) {
                return;
            }
            if (end.taskInfo().successful()) {
                job.finish(1);
            } else if (end.reason() instanceof ExceptionFailure failure) {
                // A cluster would try the task again, and fill the heap of one executor after another.
                Scala.optional(failure.exception())
                        .filter(MemoryFailures::isOne)
                        .ifPresent(cause -> {
                            job.progress.lackOfMemory = Optional.of(cause);
                            spark.cancelJob(id);
                        });
            }
        });
    }

    /** Whether a task of this statement is on a core. */
    boolean hasTasks(String queryId) {
        return leftovers.ofRunningTasks(QueryListener.JOB_PROPERTY).contains(queryId);
    }

    synchronized Optional<Health.Problem> lostCores() {
        leftovers.note(tagsInUse.keySet());
        return leftovers.problem();
    }

    /** What is left of a job that has ended are the stages whose output Spark already had. */
    @Override
    public synchronized void onJobEnd(SparkListenerJobEnd end) {
        Optional.ofNullable(running.remove(end.jobId())).ifPresent(job -> job.finish(job.tasksLeft));
    }
}
