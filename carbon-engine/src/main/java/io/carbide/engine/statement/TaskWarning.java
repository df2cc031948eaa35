package io.carbide.engine.statement;

import java.io.Serializable;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.util.CollectionAccumulator;

/**
 * A warning that an expression may raise wherever it is evaluated. It comes back with each task's result and holds no
 * count, so it is the same however often a task has run.
 */
public final class TaskWarning implements Serializable {
    private static final long serialVersionUID = 1L;

    private final CollectionAccumulator<String> examples;

    /** Each task has a copy of its own, and so sends one example at most. */
    private transient boolean isRaised;

    TaskWarning(SparkContext spark) {
        this.examples = spark.collectionAccumulator();
    }

    public void raise(Supplier<String> example) {
        if (!isRaised) {
            isRaised = true;
            examples.add(example.get());
        }
    }

    /** Empty unless it has been raised. */
    Optional<String> example() {
        return examples.value().stream().min(Comparator.naturalOrder());
    }
}
