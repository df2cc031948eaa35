package io.carbide.presto.dialect;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** What a client gives for a {@code ?} mark. */
public sealed interface Argument {
    /**
     * A plain value, which reaches the pipeline as a parameter and never as text.
     *
     * @param hasMicros whether it is a timestamp of more than three digits
     */
    record Value(@Nullable Object value, boolean hasMicros) implements Argument {
        public Value(@Nullable Object value) {
            this(
                    value,
                    (value instanceof LocalDateTime || value instanceof Instant)
                            && ((Temporal) value).get(ChronoField.NANO_OF_SECOND) % 1_000_000 != 0);
        }
    }

    /** An array, a row or the like, translated as it would be inside the statement. */
    record Computed(String sparkText) implements Argument {}
}
