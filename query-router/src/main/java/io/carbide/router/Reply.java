package io.carbide.router;

import io.carbide.engine.CarbideException;
import io.carbide.engine.Failures;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.StatementContext;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A statement's result. A large one waits on disk, so a reply must be closed. */
public final class Reply implements AutoCloseable {
    private final String id;
    private final Result result;
    private final Presentation presentation;
    private final Stats stats;
    private final List<String> warnings;
    private final Iterator<List<@Nullable Object>> rows;
    private final BiConsumer<Long, Optional<CarbideException>> onEnd;
    private final AtomicBoolean hasEnded = new AtomicBoolean();
    private long rowsTaken;

    /** @param onEnd is told once how many rows were returned or written, when the last has been read or never will be */
    Reply(
            String id,
            Result result,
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
        this.rows = new com.google.common.collect.AbstractIterator<>() {
            @Override
            protected @Nullable List<@Nullable Object> computeNext() {
                try {
                    if (!result.rows().hasNext()) {
                        end(Optional.empty());
                        return endOfData();
                    }
                    rowsTaken++;
                    return presentation.row(
                            JavaValues.ofRow(result.rows().next(), result.schema(), zone), result.schema());
                } catch (Exception e) {
                    CarbideException failure = Failures.classify(e);
                    end(Optional.of(failure));
                    throw failure;
                }
            }
        };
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
        if (result.rows() instanceof StatementContext.Resource held) {
            held.close();
        }
    }
}
