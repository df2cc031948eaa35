package io.carbide.router.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.carbide.engine.ErrorCode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The clients' sessions. One that is unused for a day ends by itself. */
public final class Sessions {
    private static final int MAX_SESSIONS = 100_000;

    private final SparkSessions pool;
    private final Cache<String, SessionState> states = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofDays(1))
            .maximumSize(MAX_SESSIONS)
            .build();

    public Sessions(SparkSessions pool) {
        this.pool = pool;
    }

    public String open() {
        String id = UUID.randomUUID().toString();
        states.put(id, SessionState.INITIAL);
        return id;
    }

    public void close(String id) {
        states.invalidate(id);
    }

    /** A Spark session in the client's state, with one request's database and settings on top. */
    public SessionLease lease(Optional<String> id, Optional<String> database, Map<String, String> settings) {
        SessionState state = id.isEmpty() ? SessionState.INITIAL : states.getIfPresent(id.get());
        if (state == null) {
            throw ErrorCode.SESSION_NOT_FOUND.error("The session has ended or never existed; open a new one");
        }
        state = settings.isEmpty() ? state : state.withSettings(all -> all.putAll(settings));
        state = database.map(name -> name.toLowerCase(Locale.ROOT))
                .map(state::withDatabase)
                .orElse(state);
        return new SessionLease(
                pool,
                state,
                id.map(key -> change -> states.asMap().computeIfPresent(key, (same, old) -> change.apply(old))));
    }
}
