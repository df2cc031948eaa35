package io.carbide.router.result;

import io.carbide.engine.spi.CloseableRows;
import io.carbide.engine.spi.Result;
import io.carbide.state.error.CarbideException;
import io.carbide.store.Pins;
import io.carbide.store.RetainedResults;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A result from the end of its statement until its client has read it. A PURGE of one of its tables erases the rest. */
public final class RetainedRows implements CloseableRows {
    private final StructType schema;
    private final OptionalLong rowsWritten;
    private final Optional<RetainedResults.Handle> handle;
    private Iterator<InternalRow> rows;
    private @Nullable CarbideException erasure;

    /** @param pins still open, so that a PURGE waits until it can know of the result */
    public RetainedRows(Result result, Pins pins) {
        this.schema = result.schema();
        this.rowsWritten = result.rowsWritten();
        this.rows = result.rows();
        // The outcome of a change holds no value, and its client must learn it.
        this.handle =
                rowsWritten.isPresent() || schema.isEmpty() ? Optional.empty() : Optional.of(pins.retain(this::erase));
    }

    StructType schema() {
        return schema;
    }

    OptionalLong rowsWritten() {
        return rowsWritten;
    }

    Optional<RetainedResults.Handle> retain(Consumer<CarbideException> erase) {
        return handle.map(held -> held.retain(erase));
    }

    @Override
    public synchronized boolean hasNext() {
        if (unlessErased().hasNext()) {
            return true;
        }
        handle.ifPresent(RetainedResults.Handle::forget);
        return false;
    }

    @Override
    public synchronized InternalRow next() {
        return unlessErased().next();
    }

    private Iterator<InternalRow> unlessErased() {
        if (erasure != null) {
            throw erasure;
        }
        return rows;
    }

    private synchronized void erase(CarbideException reason) {
        erasure = reason;
        release();
        rows = Collections.emptyIterator();
    }

    @Override
    public synchronized void close() {
        handle.ifPresent(RetainedResults.Handle::forget);
        release();
    }

    private void release() {
        if (rows instanceof CloseableRows held) {
            held.close();
        }
    }
}
