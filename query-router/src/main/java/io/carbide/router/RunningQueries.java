package io.carbide.router;

import com.google.common.base.Strings;
import io.carbide.engine.spi.Command;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.StatementParser;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.sql.Tokens;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.masking.MaskedStatement;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The statements that have arrived and have not ended.
 *
 * <pre>
 * SELECT * FROM system.running_queries
 * CANCEL QUERY 'id'
 * </pre>
 */
final class RunningQueries implements StatementParser, Query.Tracker {
    private final HistoryConfig config;
    private final Map<Query, Instant> running = new ConcurrentHashMap<>();

    RunningQueries(HistoryConfig config) {
        this.config = config;
    }

    @Override
    public void started(Query query, Instant at) {
        running.put(query, at);
    }

    @Override
    public void ended(Query query) {
        if (query.state() == Query.State.CANCELLING) {
            forgetCancelled();
        } else {
            running.remove(query);
        }
    }

    /** Those that were left in the list until their tasks had ended. */
    private void forgetCancelled() {
        running.keySet().removeIf(query -> query.state() == Query.State.FAILED);
    }

    /** How many statements have been let in and have not ended. */
    long runningCount() {
        return running.keySet().stream()
                .map(Query::state)
                .filter(state -> state == Query.State.RUNNING || state == Query.State.CANCELLING)
                .count();
    }

    List<SystemTable> systemTables() {
        return List.of(new SystemTable("running_queries", this::list).showingOwnRows("user"));
    }

    private Result list() {
        forgetCancelled();
        Result.Builder table = Result.table("id STRING, started_at TIMESTAMP, `user` STRING, application STRING,"
                + " statement STRING, state STRING, progress DOUBLE, elapsed_ms BIGINT, impersonated_by STRING");
        running.entrySet().stream().sorted(Map.Entry.comparingByValue()).forEach(entry -> {
            Query query = entry.getKey();
            Request request = query.request();
            table.row(
                    query.id(),
                    entry.getValue().truncatedTo(ChronoUnit.MILLIS),
                    request.user(),
                    request.application(),
                    MaskedStatement.shown(request.shown(), config),
                    query.state().name(),
                    query.progress(),
                    Duration.between(entry.getValue(), Instant.now()).toMillis(),
                    Strings.emptyToNull(request.identity().impersonator()));
        });
        return table.build();
    }

    @Override
    public Optional<Command> parse(Tokens tokens) {
        if (!tokens.accept("CANCEL", "QUERY")) {
            return Optional.empty();
        }
        String id = tokens.string();
        tokens.expectEnd();
        return Optional.of(Command.forEveryUser(context -> {
            forgetCancelled();
            running.keySet().stream()
                    .filter(query -> query.id().equals(id)
                            && context.guard().viewer().identity().oversees(query.sender()))
                    .findAny()
                    .orElseThrow(() -> ErrorCode.QUERY_NOT_FOUND.error("No statement with the id %s is running", id))
                    .cancel();
            return Result.none();
        }));
    }
}
