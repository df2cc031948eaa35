package io.carbide.engine.statement;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.meter.Meter;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.util.AccumulatorContext;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** Counts the rows in the pages that a statement opens, on its own thread and in its tasks. A page opened twice counts twice. */
public final class ScannedRows {
    /** Spark hands a thread's properties on to the threads that plan its broadcasts and subqueries. */
    private static final String ACCUMULATOR = "carbide.scanned_rows";

    private final LongAdder direct = new LongAdder();
    private @Nullable LongAccumulator inTasks;

    /** For the tasks of a scan that is being made now. */
    public static Meter meterOfTasks(SparkContext spark) {
        return Optional.ofNullable(spark.getLocalProperty(ACCUMULATOR))
                .flatMap(id -> Scala.optional(AccumulatorContext.get(Long.parseLong(id))))
                .map(LongAccumulator.class::cast)
                .<Meter>map(sum -> sum::add)
                .orElse(Meter.NONE);
    }

    <T> T includingTasksOf(Supplier<T> jobs, SparkContext spark) {
        String outer = spark.getLocalProperty(ACCUMULATOR);
        spark.setLocalProperty(ACCUMULATOR, Long.toString(accumulator(spark).id()));
        try {
            return jobs.get();
        } finally {
            spark.setLocalProperty(ACCUMULATOR, outer);
        }
    }

    private synchronized LongAccumulator accumulator(SparkContext spark) {
        if (inTasks == null) {
            inTasks = spark.longAccumulator();
        }
        return inTasks;
    }

    public void add(long rows) {
        direct.add(rows);
    }

    public synchronized long count() {
        return direct.sum() + (inTasks == null ? 0 : inTasks.sum());
    }
}
