package io.carbide.router.session;

import io.carbide.engine.statement.StatementContext;
import io.carbide.governance.guard.StatementGuard;
import io.carbide.store.Pins;
import org.apache.spark.sql.internal.SQLConf;

/** A statement that has a session: its context, and what only the pipeline needs of it. */
public record OpenStatement(StatementContext context, StatementGuard guard, SessionLease lease, Pins pins) {
    public SQLConf conf() {
        return context.session().sessionState().conf();
    }
}
