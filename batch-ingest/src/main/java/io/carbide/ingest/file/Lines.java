package io.carbide.ingest.file;

import org.jspecify.annotations.Nullable;

/** The rows of a {@link Part}, one at a time. */
public interface Lines extends AutoCloseable {
    /** The next row, valid until the call after; null at the end. */
    @Nullable
    Line next();

    /** About how much of the part has been read, from 0 to 1. */
    double shareRead();

    @Override
    void close();
}
