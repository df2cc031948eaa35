package io.carbide.presto;

import io.carbide.presto.dialect.Translation.Effect;
import io.carbide.router.Query;
import io.carbide.router.result.Reply;
import io.carbide.router.result.ResultColumn;
import io.carbide.state.error.CarbideException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * What is to be done for one statement. Making it has no side effects.
 *
 * @param query null if the headers are all that the statement does
 * @param headers for the last reply, if the statement succeeds
 * @param relocate moves a failure's position into the text that the client sent
 */
record Work(
        @Nullable Query query,
        @Nullable CarbideException refusal,
        Effect effect,
        Map<String, String> headers,
        UnaryOperator<CarbideException> relocate,
        Optional<Duration> timeLimit,
        List<String> warnings) {
    private static final Effect READ = new Effect("SELECT", false);
    /** Clients run these as updates, and fail if rows come back instead. */
    private static final Pattern UPDATES = Pattern.compile("CREATE|ALTER|DROP|TRUNCATE|ANALYZE|INSERT|UPDATE|DELETE");

    /** Presto's names for the one column of statements that the pipeline answers with a text. */
    private static final Map<String, String> TEXT_COLUMNS =
            Map.of("EXPLAIN", "Query Plan", "SHOW CREATE TABLE", "Create Table", "SHOW CREATE VIEW", "Create View");

    static Work failed(CarbideException refusal) {
        return new Work(null, refusal, READ, Map.of(), UnaryOperator.identity(), Optional.empty(), List.of());
    }

    static Work reading(Query query) {
        return new Work(query, null, READ, Map.of(), UnaryOperator.identity(), Optional.empty(), List.of());
    }

    /** @param check fails if the change is not valid */
    static Work changingSession(
            String verb, @Nullable Query check, Map<String, String> headers, List<String> warnings) {
        return new Work(
                check, null, new Effect(verb, false), headers, UnaryOperator.identity(), Optional.empty(), warnings);
    }

    List<ResultColumn> columnsOf(Reply reply) {
        List<ResultColumn> columns = reply.columns();
        String name = TEXT_COLUMNS.get(effect.verb());
        return name == null || columns.size() != 1 || !columns.get(0).type().equals(DataTypes.StringType)
                ? columns
                : List.of(new ResultColumn(name, columns.get(0).type()));
    }

    boolean writes() {
        return effect.writes();
    }

    /** Whether the reply is that of an update, which has a count or nothing, and not that of a query. */
    boolean isUpdate(@Nullable Reply reply) {
        return reply == null
                || reply.columns().isEmpty()
                || reply.rowsWritten().isPresent()
                || UPDATES.matcher(effect.verb()).lookingAt();
    }
}
