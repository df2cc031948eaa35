package io.carbide.service.http;

import io.carbide.engine.sql.Script;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.presto.dialect.PrestoScript;
import io.carbide.router.Request;
import io.carbide.router.Warehouse;
import io.carbide.router.session.SessionState;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Cuts a script into statements, so that an editor needs no rules of its own for quotes and comments. */
public final class StatementRoutes implements Consumer<RoutesConfig> {
    record Cut(String dialect, String database, List<Script.Statement> statements) {}

    private final Warehouse warehouse;

    public StatementRoutes(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    @Override
    public void accept(RoutesConfig routes) {
        routes.post("/api/v1/statements", this::cut, Audience.USERS);
    }

    private void cut(Context context) throws IOException {
        Request request = SqlRequests.read(context);
        SessionState session = warehouse.requireSessionOf(request);
        Script script =
                session.dialect() == SqlDialect.SPARK ? Script.parse(request.sql()) : PrestoScript.parse(request.sql());
        context.json(new Cut(session.dialect().name().toLowerCase(Locale.ROOT), session.database(), script.all()));
    }
}
