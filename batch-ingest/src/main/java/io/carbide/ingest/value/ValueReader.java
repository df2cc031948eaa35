package io.carbide.ingest.value;

import org.jspecify.annotations.Nullable;

/** Turns a field into the Catalyst value of one column. Not for sharing between threads. */
@FunctionalInterface
public interface ValueReader {
    /**
     * Reads one value.
     *
     * @return null for NULL
     * @throws BadValue if the column cannot hold exactly what the field says
     */
    @Nullable
    Object read(Field field);

    static ValueReader of(TargetColumn column, Spelling spelling, Remarks remarks) {
        return new ValueReaders(spelling, remarks).of(column);
    }
}
