package io.carbide.router.result;

import com.google.common.collect.Streams;
import io.carbide.engine.failure.Failures;
import io.carbide.state.error.CarbideException;
import io.carbide.store.RetainedResults;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A statement's result. A large one waits on disk, so a reply must be closed. */
public final class Reply implements AutoCloseable {
    private final String id;
    private final RetainedRows result;
    private final Presentation presentation;
    private final Stats stats;
    private final List<String> warnings;
    private final Iterator<List<@Nullable Object>> rows;
    private final BiConsumer<Long, Optional<CarbideException>> onEnd;
    private final AtomicBoolean hasEnded = new AtomicBoolean();
    private long rowsTaken;

    /** @param onEnd is told once how many rows were returned or written, when the last has been read or never will be */
    public Reply(
            String id,
            RetainedRows result,
            Stats stats,
            List<String> warnings,
            ZoneId zone,
            Presentation presentation,
            BiConsumer<Long, Optional<CarbideException>> onEnd) {
        this.onEnd = onEnd;
        this.id = id;
        this.result = result;
        this.presentation = presentation;
        this.stats = stats;
        this.warnings = warnings;
        this.rows = rowsAs(row -> JavaValues.ofRow(row, result.schema(), zone));
    }

    private Iterator<List<@Nullable Object>> rowsAs(Function<InternalRow, List<@Nullable Object>> values) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                try {
                    boolean hasNext = result.hasNext();
                    if (!hasNext) {
                        end(Optional.empty());
                    }
                    return hasNext;
                } catch (Exception | OutOfMemoryError e) {
                    throw endedBy(e);
                }
            }

            @Override
            public List<@Nullable Object> next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                try {
                    rowsTaken++;
                    return presentation.row(values.apply(result.next()), result.schema());
                } catch (Exception | OutOfMemoryError e) {
                    throw endedBy(e);
                }
            }
        };
    }

    private CarbideException endedBy(Throwable e) {
        CarbideException failure = Failures.classify(e);
        end(Optional.of(failure));
        return failure;
    }

    private void end(Optional<CarbideException> failure) {
        if (!hasEnded.getAndSet(true)) {
            onEnd.accept(result.rowsWritten().orElse(rowsTaken), failure);
        }
    }

    public String id() {
        return id;
    }

    public List<ResultColumn> columns() {
        return presentation.columns(result.schema());
    }

    /** Java values, with times in the session's zone and structs as lists. They can be read once. */
    public Iterator<List<@Nullable Object>> rows() {
        return rows;
    }

    /** The same rows in place of {@link #rows}, as {@link JavaValues#exactly} gives them. */
    public Iterator<List<@Nullable Object>> exactRows() {
        return rowsAs(row -> JavaValues.exactly(row, result.schema()));
    }

    /** Passes over the rows that have not been read, and tells how many there are in all. History counts them all. */
    public long skipRest() {
        try {
            rowsTaken += Streams.stream(result).count();
        } catch (Exception | OutOfMemoryError e) {
            throw endedBy(e);
        }
        end(Optional.empty());
        return rowsTaken;
    }

    /** Whoever keeps rows after reading them says so here, and keeps what is returned; see {@link RetainedResults#add}. */
    public Optional<RetainedResults.Handle> retain(Consumer<CarbideException> erase) {
        return result.retain(erase);
    }

    /** Present for statements that change rows. */
    public OptionalLong rowsWritten() {
        return result.rowsWritten();
    }

    public List<String> warnings() {
        return warnings;
    }

    public Stats stats() {
        return stats;
    }

    @Override
    public void close() {
        end(Optional.empty());
        result.close();
    }
}
