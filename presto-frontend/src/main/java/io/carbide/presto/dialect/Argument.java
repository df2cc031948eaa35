package io.carbide.presto.dialect;

import org.jspecify.annotations.Nullable;

/** What a client gives for a {@code ?} mark. */
public sealed interface Argument {
    /** A plain value, which reaches the pipeline as a parameter and never as text. */
    record Value(@Nullable Object value) implements Argument {}

    /** An array, a row or the like, translated as it would be inside the statement. */
    record Computed(String sparkText) implements Argument {}
}
