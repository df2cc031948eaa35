package io.carbide.router.event;

import io.carbide.engine.sql.StatementText;
import io.carbide.engine.statement.Identity;
import io.carbide.state.error.CarbideException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a statement ended, with its values still in it. It is cheap to make, and lives only until history has written it.
 *
 * @param engines those that were given the statement, in order
 * @param rows returned or written
 */
public record Outcome(
        String id,
        Source source,
        Instant startedAt,
        double queuedMs,
        double elapsedMs,
        List<String> engines,
        long rows,
        int partitionsRead,
        int partitionsTotal,
        Optional<CarbideException> failure) {
    /** Who sent what. */
    public record Source(Identity sender, String application, StatementText text, List<@Nullable Object> parameters) {}
}
