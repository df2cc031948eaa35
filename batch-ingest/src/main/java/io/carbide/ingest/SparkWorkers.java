package io.carbide.ingest;

import io.carbide.ingest.file.Workers;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs each piece of work as a Spark task. */
record SparkWorkers(JavaSparkContext spark) implements Workers {
    private static final int MAX_TASKS_PER_CORE = 16;

    @Override
    public <T, R> List<R> map(List<T> items, Work<T, R> work) {
        if (items.size() <= 1) {
            return THIS_THREAD.map(items, work);
        }
        int tasks = Math.min(items.size(), spark.defaultParallelism() * MAX_TASKS_PER_CORE);
        return spark.parallelize(items, tasks).map(work::apply).collect();
    }
}
