package io.carbide.engine.runaway;

import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Makes each of Spark's tasks a {@link Computation}, which is unwanted once Spark has killed the task. */
public final class WatchTasks implements SparkPlugin {
    @Override
    public @Nullable DriverPlugin driverPlugin() {
        return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            @Override
            public void init(PluginContext context, Map<String, String> settings) {
                Watchdog.start();
            }

            @Override
            public void onTaskStart() {
                TaskContext task = TaskContext.get();
                Computation computation = Computation.begin(task.stageId(), task::isInterrupted);
                task.addTaskCompletionListener((TaskCompletionListener) ended -> computation.close());
            }
        };
    }
}
