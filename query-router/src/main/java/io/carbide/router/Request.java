package io.carbide.router;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.StatementText;
import io.carbide.engine.statement.Identity;
import io.carbide.governance.settings.SettingPolicy;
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
 * @param identity as the warehouse's sign-in gave it. The owner's, which is the default, is refused once there are users.
 * @param original what the client wrote: {@code sql} itself, unless a frontend has translated it
 */
public record Request(
        String sql,
        List<@Nullable Object> parameters,
        Map<String, String> settings,
        Optional<String> sessionId,
        Optional<String> database,
        String application,
        Identity identity,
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
        this(
                sql,
                parameters,
                settings,
                sessionId,
                database,
                application,
                Identity.OWNER,
                new StatementText(sql, SqlDialect.SPARK));
    }

    public static Request of(String sql) {
        return new Request(sql, List.of(), Map.of(), Optional.empty(), Optional.empty(), "");
    }

    /** Puts a translation in place of the text, and leaves {@code original} as it is. */
    public Request withSql(String text) {
        return new Request(text, parameters, settings, sessionId, database, application, identity, original);
    }

    public Request withParameters(List<? extends @Nullable Object> values) {
        return new Request(
                sql, new ArrayList<>(values), settings, sessionId, database, application, identity, original);
    }

    public Request withSettings(Map<String, String> values) {
        return new Request(sql, parameters, values, sessionId, database, application, identity, original);
    }

    public Request withSession(String id) {
        return new Request(sql, parameters, settings, Optional.of(id), database, application, identity, original);
    }

    public Request withDatabase(String name) {
        return new Request(sql, parameters, settings, sessionId, Optional.of(name), application, identity, original);
    }

    public Request withApplication(String name) {
        return new Request(sql, parameters, settings, sessionId, database, name, identity, original);
    }

    public Request withIdentity(Identity sender) {
        return new Request(sql, parameters, settings, sessionId, database, application, sender, original);
    }

    /** A name for history to record, which counts only while the server has no users. */
    public Request withUser(String name) {
        return withIdentity(identity.claiming(name));
    }

    /** The text for history and for lists of running statements. */
    StatementText shown() {
        return new StatementText(SettingPolicy.withoutSecret(original.sql()), original.dialect());
    }

    boolean isTranslated() {
        return original.dialect() == SqlDialect.PRESTO || original.dialect() == SqlDialect.TRINO;
    }

    public String user() {
        return identity.user();
    }

    /** Says what {@code sql} was translated from. History shows that text, and engines of its dialect are sent it. */
    public Request withOriginal(String text, SqlDialect dialect) {
        return withOriginal(new StatementText(text, dialect));
    }

    public Request withOriginal(StatementText text) {
        return new Request(sql, parameters, settings, sessionId, database, application, identity, text);
    }
}
