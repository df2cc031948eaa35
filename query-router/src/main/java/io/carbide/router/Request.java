package io.carbide.router;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One statement, and who sends it.
 *
 * @param parameters values for the {@code ?} marks: null, Boolean, Integer, Long, Double, BigDecimal, String, byte[],
 *     LocalDate, LocalDateTime or Instant
 * @param settings these last for this request only
 * @param database replaces the session's current database for this request
 * @param application names the caller's job
 */
public record Request(
        String sql,
        List<@Nullable Object> parameters,
        Map<String, String> settings,
        Optional<String> sessionId,
        Optional<String> database,
        String application) {

    public Request {
        parameters = Collections.unmodifiableList(new ArrayList<>(parameters));
        settings = Map.copyOf(settings);
    }

    public static Request of(String sql) {
        return new Request(sql, List.of(), Map.of(), Optional.empty(), Optional.empty(), "");
    }

    public Request withParameters(List<? extends @Nullable Object> values) {
        return new Request(sql, new ArrayList<>(values), settings, sessionId, database, application);
    }

    public Request withSettings(Map<String, String> values) {
        return new Request(sql, parameters, values, sessionId, database, application);
    }

    public Request withSession(String id) {
        return new Request(sql, parameters, settings, Optional.of(id), database, application);
    }

    public Request withDatabase(String name) {
        return new Request(sql, parameters, settings, sessionId, Optional.of(name), application);
    }

    public Request withApplication(String name) {
        return new Request(sql, parameters, settings, sessionId, database, name);
    }
}
