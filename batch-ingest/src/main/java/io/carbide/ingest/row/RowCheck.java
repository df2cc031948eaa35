package io.carbide.ingest.row;

import java.io.Serializable;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;

/** A condition on whole rows, once their values have been read. */
public interface RowCheck extends Serializable {
    RowCheck NONE = () -> row -> Optional.empty();

    /**
     * What is wrong with a row.
     *
     * @param failsLoad whatever number of bad rows the load allows
     */
    record Refusal(String reason, boolean failsLoad) {}

    /** A checker for one thread. */
    Function<InternalRow, Optional<Refusal>> open();

    /** Checks the rows that pass this with another too. */
    default RowCheck and(RowCheck next) {
        return () -> {
            Function<InternalRow, Optional<Refusal>> first = open();
            Function<InternalRow, Optional<Refusal>> second = next.open();
            return row -> {
                Optional<Refusal> refusal = first.apply(row);
                return refusal.isPresent() ? refusal : second.apply(row);
            };
        };
    }
}
