package io.carbide.governance.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Strings;
import io.carbide.engine.spi.Result;
import io.carbide.engine.spi.SystemTable;
import io.carbide.engine.statement.Identity;
import io.carbide.state.database.StateDatabase;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code system.audit}: refusals, failed sign-ins, impersonations, copies to folders and changes to grants. It holds no statement's text. */
public final class Audit {
    private static final Logger LOG = LoggerFactory.getLogger(Audit.class);
    private static final int MAX_EVENTS = 100_000;
    private static final int MAX_TEXT = 1000;

    private final StateDatabase state;

    /** A tool names its user in every request, and would push all other events out. */
    private final Cache<List<String>, Boolean> recentImpersonations = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofHours(1))
            .maximumSize(MAX_EVENTS)
            .build();

    public Audit(StateDatabase state) {
        this.state = state;
    }

    /**
     * Records a failure if it is a refusal by the grants or the allow-list.
     *
     * @param origin the application, or the route
     */
    public void noteFailure(Identity identity, String origin, @Nullable String queryId, CarbideException failure) {
        if (failure.code() == ErrorCode.PERMISSION_DENIED || failure.code() == ErrorCode.NOT_ALLOWED) {
            String detail = failure.getCause() instanceof Access.Lack lack
                    ? "Lacks: " + lack.getMessage()
                    : String.valueOf(failure.getMessage());
            add(identity, failure.code().name(), origin, queryId, detail);
        }
    }

    public void failedSignIn(String user, String address) {
        add(
                new Identity(user, false, ""),
                "SIGN_IN_FAILED",
                address,
                null,
                user.isEmpty() ? "An unknown user or token" : "A wrong password");
    }

    void impersonated(Identity identity, String origin) {
        if (recentImpersonations.asMap().putIfAbsent(List.of(identity.impersonator(), identity.user()), true) == null) {
            add(identity, "IMPERSONATED", origin, null, identity.impersonator() + " acts for " + identity.user());
        }
    }

    public void grantsChanged(Identity identity, String change) {
        add(identity, "GRANTS_CHANGED", "", null, change);
    }

    public void exported(Identity identity, String origin, String queryId, String folder) {
        add(identity, "EXPORTED", origin, queryId, folder);
    }

    private void add(Identity identity, String event, String origin, @Nullable String queryId, String detail) {
        try {
            state.record("audit", handle -> {
                long number = handle.select("SELECT COALESCE(MAX(event_number), 0) + 1 FROM audit_event")
                        .mapTo(Long.class)
                        .one();
                handle.createUpdate("INSERT INTO audit_event VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
                        .bind(0, number)
                        .bind(1, System.currentTimeMillis())
                        .bind(2, shorten(identity.user()))
                        .bind(3, event)
                        .bind(4, shorten(origin))
                        .bind(5, queryId)
                        .bind(6, shorten(detail))
                        .bind(7, Strings.emptyToNull(identity.impersonator()))
                        .execute();
                handle.execute("DELETE FROM audit_event WHERE event_number = ?", number - MAX_EVENTS);
            });
        } catch (RuntimeException e) {
            LOG.error("Cannot audit {} for {}", event, identity.user(), e);
        }
    }

    /** PostgreSQL stores no NUL. */
    private static String shorten(String text) {
        return StringUtils.abbreviate(text, MAX_TEXT).replace('\0', ' ');
    }

    public SystemTable table() {
        return new SystemTable("audit", () -> {
            Result.Builder table = Result.table(
                    "happened_at TIMESTAMP, `user` STRING, event STRING, origin STRING, query_id STRING, detail STRING,"
                            + " impersonated_by STRING");
            state.read(handle -> handle.select("SELECT * FROM audit_event ORDER BY event_number DESC")
                    .map((row, context) -> table.row(
                            Instant.ofEpochMilli(row.getLong("happened_at")),
                            row.getString("user_name"),
                            row.getString("event_kind"),
                            row.getString("origin"),
                            row.getString("query_id"),
                            row.getString("detail"),
                            row.getString("impersonator_name")))
                    .list());
            return table.build();
        });
    }
}
