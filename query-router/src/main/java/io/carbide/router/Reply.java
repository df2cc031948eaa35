package io.carbide.router;

import io.carbide.engine.Failures;
import io.carbide.engine.sql.Result;
import io.carbide.engine.sql.StatementContext;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A statement's result. A large one waits on disk, so a reply must be closed. */
public final class Reply implements AutoCloseable {
    private final String id;
    private final Result result;
    private final Stats stats;
    private final List<String> warnings;
    private final Iterator<List<@Nullable Object>> rows;

    Reply(String id, Result result, Stats stats, List<String> warnings, ZoneId zone) {
        this.id = id;
        this.result = result;
        this.stats = stats;
        this.warnings = warnings;
        this.rows = new com.google.common.collect.AbstractIterator<>() {
            @Override
            protected @Nullable List<@Nullable Object> computeNext() {
                try {
                    return result.rows().hasNext()
                            ? JavaValues.ofRow(result.rows().next(), result.schema(), zone)
                            : endOfData();
                } catch (Exception e) {
                    throw Failures.classify(e);
                }
            }
        };
    }

    public String id() {
        return id;
    }

    public List<ResultColumn> columns() {
        return ResultColumn.of(result.schema());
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
        if (result.rows() instanceof StatementContext.Resource held) {
            held.close();
        }
    }
}
