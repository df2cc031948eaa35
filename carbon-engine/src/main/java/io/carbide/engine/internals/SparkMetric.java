package io.carbide.engine.internals;

import io.carbide.engine.interop.Scala;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** The metrics of Spark's operators that Carbide reads, by Spark's names for them. */
public enum SparkMetric {
    OUTPUT_ROWS("numOutputRows"),
    SHUFFLE_ROWS_WRITTEN("shuffleRecordsWritten"),
    SHUFFLE_ROWS_READ("recordsRead");

    private final String key;

    SparkMetric(String key) {
        this.key = key;
    }

    /** For an operator of Carbide's own, which reports under the same name. */
    public String key() {
        return key;
    }

    /** Empty if the operator has no such metric. */
    public Optional<SQLMetric> of(SparkPlan operator) {
        return Scala.optional(operator.metrics().get(key));
    }
}
