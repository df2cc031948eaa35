package io.carbide.router.session;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.statement.Setting;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * All that a client's session remembers. It is small, so sessions are cheap; a Spark session is lent to each statement.
 * Two statements with equal states give the same names the same meaning.
 */
public record SessionState(String database, Map<String, String> settings, TemporaryViews views) {
    static final SessionState INITIAL =
            new SessionState(SessionCatalog.DEFAULT_DATABASE(), Map.of(), new TemporaryViews(Map.of()));

    /** Compared by identity, since plans are slow to compare. */
    public static final class TemporaryViews {
        final Map<String, LogicalPlan> byName;

        TemporaryViews(Map<String, LogicalPlan> byName) {
            this.byName = Map.copyOf(byName);
        }
    }

    public SqlDialect dialect() {
        String name = settings.get(Setting.DIALECT.key());
        return name == null ? SqlDialect.SPARK : SqlDialect.valueOf(name.toUpperCase(Locale.ROOT));
    }

    public boolean hasTemporaryView(String name) {
        return views.byName.containsKey(name.toLowerCase(Locale.ROOT));
    }

    SessionState withDatabase(String name) {
        return new SessionState(name, settings, views);
    }

    SessionState withSettings(Consumer<Map<String, String>> change) {
        Map<String, String> changed = new HashMap<>(settings);
        change.accept(changed);
        return new SessionState(database, Map.copyOf(changed), views);
    }

    SessionState withViews(Map<String, LogicalPlan> byName) {
        return new SessionState(database, settings, byName.isEmpty() ? INITIAL.views : new TemporaryViews(byName));
    }
}
