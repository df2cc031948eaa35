package io.carbide.router.session;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.StatementContext;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A Spark session that one statement has to itself, and the way back to the client's session for what it changes. */
public final class SessionLease implements AutoCloseable {
    private final SparkSessions pool;
    private final SparkSessions.Pooled pooled;
    private final SessionState state;
    private final Optional<Consumer<UnaryOperator<SessionState>>> session;

    SessionLease(
            SparkSessions pool,
            SessionState state,
            MissingDatabase missing,
            Optional<Consumer<UnaryOperator<SessionState>>> session) {
        this.pool = pool;
        this.pooled = pool.acquire(state, missing);
        this.state = state;
        this.session = session;
    }

    public SparkSession spark() {
        return pooled.spark;
    }

    public SessionState state() {
        return state;
    }

    public void changeSettings(Consumer<Map<String, String>> change, StatementContext context) {
        keep(old -> old.withSettings(change), context);
    }

    /** Carries over what a statement of Spark's did to the current database and the temporary views. */
    public void keepChanges(StatementContext context) {
        SessionCatalog catalog = spark().sessionState().catalog();
        String database = catalog.getCurrentDatabase();
        Map<String, LogicalPlan> views = Scala.list(catalog.getTempViewNames()).stream()
                .collect(Collectors.toMap(
                        name -> name, name -> catalog.getRawTempView(name).get()));
        if (!database.equals(state.database())) {
            pooled.state = pooled.state.withDatabase(database);
            keep(old -> old.withDatabase(database), context);
        }
        if (!views.equals(state.views().byName)) {
            pooled.state = pooled.state.withViews(views);
            keep(old -> old.withViews(views), context);
        }
    }

    private void keep(UnaryOperator<SessionState> change, StatementContext context) {
        session.ifPresentOrElse(
                client -> client.accept(change),
                () -> context.warn("USE, SET and temporary views last for a session, and this request has none"));
    }

    @Override
    public void close() {
        pool.release(pooled);
    }
}
