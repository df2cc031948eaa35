package io.carbide.ingest.row;

import java.io.Serializable;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;

/** A condition that every row must meet, or the load fails whatever number of bad rows it allows. */
public interface RowCheck extends Serializable {
    RowCheck NONE = () -> row -> Optional.empty();

    /** A checker for one thread, which says what is wrong with a row. */
    Function<InternalRow, Optional<String>> open();
}
