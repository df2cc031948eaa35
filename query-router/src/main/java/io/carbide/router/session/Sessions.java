package io.carbide.router.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.statement.Identity;
import io.carbide.engine.statement.Setting;
import io.carbide.governance.settings.SettingPolicy;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** The clients' sessions. One that is unused for a day ends by itself. */
public final class Sessions {
    private static final int MAX_SESSIONS = 100_000;

    /** @param owner empty until somebody who has signed in opens or uses the session */
    private record Session(String owner, SessionState state) {
        Session usedBy(Identity identity) {
            return owner.isEmpty() && identity.hasSignedIn() ? new Session(identity.user(), state) : this;
        }

        boolean isFor(Identity identity) {
            return owner.isEmpty() || owner.equals(identity.user());
        }
    }

    private final SparkSessions pool;
    private final SettingPolicy policy;
    private final Cache<String, Session> sessions = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofDays(1))
            .maximumSize(MAX_SESSIONS)
            .build();

    public Sessions(SparkSessions pool, SettingPolicy policy) {
        this.pool = pool;
        this.policy = policy;
    }

    public String open(Identity identity) {
        String id = UUID.randomUUID().toString();
        sessions.put(id, new Session("", SessionState.INITIAL).usedBy(identity));
        return id;
    }

    public void close(String id, Identity identity) {
        sessions.asMap()
                .computeIfPresent(
                        id, (same, session) -> identity.isAdministrator() || session.isFor(identity) ? null : session);
    }

    /**
     * A Spark session in a state that {@link #stateFor} has given.
     *
     * @param ownSettings Carbide's, which the policy for clients' settings does not judge
     */
    public SessionLease lease(
            Optional<String> id, SessionState state, Map<String, String> ownSettings, MissingDatabase missing) {
        return new SessionLease(
                pool,
                ownSettings.isEmpty() ? state : state.withSettings(all -> all.putAll(ownSettings)),
                missing,
                id.map(key -> change -> sessions.asMap()
                        .computeIfPresent(key, (same, old) -> new Session(old.owner(), change.apply(old.state())))));
    }

    /**
     * The client's state, with one request's database and settings on top.
     *
     * @param warn is told of each setting that is not used as it was sent
     */
    public SessionState stateFor(
            Optional<String> id,
            Identity identity,
            Optional<String> database,
            Map<String, String> settings,
            Consumer<String> warn) {
        SessionState state = id.map(key -> stateOf(key, identity)).orElse(SessionState.INITIAL);
        state = settings.isEmpty()
                ? state
                : state.withSettings(all -> all.putAll(policy.review(settings, pool.initialSettings(), warn)));
        return database.map(name -> name.toLowerCase(Locale.ROOT))
                .map(state::withDatabase)
                .orElse(state);
    }

    /** Zero if neither a session's settings nor the server's have one. */
    public Duration timeoutOf(Map<String, String> settings) {
        Setting limit = Setting.TIMEOUT_SECONDS;
        return Duration.ofSeconds(
                Long.parseLong(settings.getOrDefault(limit.key(), limit.valueIn(pool.initialSettings()))));
    }

    public void leaveDatabase(String id) {
        sessions.asMap()
                .computeIfPresent(
                        id,
                        (same, old) ->
                                new Session(old.owner(), old.state().withDatabase(SessionState.INITIAL.database())));
    }

    private SessionState stateOf(String id, Identity identity) {
        Session session = sessions.asMap().computeIfPresent(id, (same, old) -> old.usedBy(identity));
        if (session == null || !session.isFor(identity)) {
            throw ErrorCode.SESSION_NOT_FOUND.error("The session has ended or never existed; open a new one");
        }
        return session.state();
    }
}
