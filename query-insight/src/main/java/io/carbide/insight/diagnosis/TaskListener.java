package io.carbide.insight.diagnosis;

import com.google.common.collect.MapMaker;
import io.carbide.engine.interop.Scala;
import io.carbide.router.event.QueryListener;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/** Passes Spark's reports on tasks to the log of their statement. A log that nobody holds any more is forgotten. */
public final class TaskListener extends SparkListener {
    private final SparkContext spark;
    private final Map<String, TaskLog> byId = new MapMaker().weakValues().makeMap();
    private final Map<Integer, TaskLog> byJob = new MapMaker().weakValues().makeMap();
    private final Map<Integer, TaskLog> byStage = new MapMaker().weakValues().makeMap();

    public TaskListener(SparkContext spark) {
        this.spark = spark;
    }

    public TaskLog newLog(String queryId) {
        TaskLog log = new TaskLog(spark);
        byId.put(queryId, log);
        return log;
    }

    @Override
    public void onJobStart(SparkListenerJobStart start) {
        TaskLog log = start.properties() == null
                ? null
                : byId.get(start.properties().getProperty(QueryListener.JOB_PROPERTY, ""));
        if (log != null) {
            log.jobStarted(start.jobId(), start.time());
            byJob.put(start.jobId(), log);
            Scala.list(start.stageIds()).forEach(stage -> byStage.put((Integer) stage, log));
        }
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart start) {
        TaskLog log = byStage.get(start.stageId());
        if (log != null) {
            log.taskStarted(start.stageId(), start.taskInfo());
        }
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
        TaskLog log = byStage.get(end.stageId());
        if (log != null) {
            log.taskEnded(end.stageId(), end.taskInfo(), end.taskMetrics());
        }
    }

    @Override
    public void onJobEnd(SparkListenerJobEnd end) {
        TaskLog log = byJob.remove(end.jobId());
        if (log != null) {
            log.jobEnded(end.jobId(), end.time());
        }
    }
}
