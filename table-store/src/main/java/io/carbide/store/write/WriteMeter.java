package io.carbide.store.write;

import io.carbide.engine.Meter;
import io.carbide.engine.sql.StatementContext;

/** A statement that holds one as a resource is told how many rows its tasks have written to files so far. */
public record WriteMeter(Meter rows) {
    static Meter of(StatementContext context) {
        return context.resource(WriteMeter.class, () -> new WriteMeter(Meter.NONE))
                .rows();
    }
}
