package io.carbide.router;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.StatementText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One statement, and who sends it.
 *
 * @param sql in Spark's dialect
 * @param parameters values for the {@code ?} marks: null, Boolean, Integer, Long, Double, BigDecimal, String, byte[],
 *     LocalDate, LocalDateTime or Instant
 * @param settings these last for this request only
 * @param database replaces the session's current database for this request
 * @param application names the caller's job
 * @param user the name that history records; empty if the client gave none
 * @param original what the client wrote: {@code sql} itself, unless a frontend has translated it
 */
public record Request(
        String sql,
        List<@Nullable Object> parameters,
        Map<String, String> settings,
        Optional<String> sessionId,
        Optional<String> database,
        String application,
        String user,
        StatementText original) {
    public Request {
        parameters = Collections.unmodifiableList(new ArrayList<>(parameters));
        settings = Map.copyOf(settings);
    }

    public Request(
            String sql,
            List<@Nullable Object> parameters,
            Map<String, String> settings,
            Optional<String> sessionId,
            Optional<String> database,
            String application) {
        this(sql, parameters, settings, sessionId, database, application, "", new StatementText(sql, SqlDialect.SPARK));
    }

    public static Request of(String sql) {
        return new Request(sql, List.of(), Map.of(), Optional.empty(), Optional.empty(), "");
    }

    public Request withParameters(List<? extends @Nullable Object> values) {
        return new Request(sql, new ArrayList<>(values), settings, sessionId, database, application, user, original);
    }

    public Request withSettings(Map<String, String> values) {
        return new Request(sql, parameters, values, sessionId, database, application, user, original);
    }

    public Request withSession(String id) {
        return new Request(sql, parameters, settings, Optional.of(id), database, application, user, original);
    }

    public Request withDatabase(String name) {
        return new Request(sql, parameters, settings, sessionId, Optional.of(name), application, user, original);
    }

    public Request withApplication(String name) {
        return new Request(sql, parameters, settings, sessionId, database, name, user, original);
    }

    public Request withUser(String name) {
        return new Request(sql, parameters, settings, sessionId, database, application, name, original);
    }

    /** Says what {@code sql} was translated from. History shows that text, and engines of its dialect are sent it. */
    public Request withOriginal(String text, SqlDialect dialect) {
        return new Request(
                sql, parameters, settings, sessionId, database, application, user, new StatementText(text, dialect));
    }
}
