package io.carbide.router;

import io.carbide.engine.interop.Scala;
import io.carbide.engine.spi.Command;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.Setting;
import io.carbide.engine.statement.StatementContext;
import io.carbide.engine.statement.StatementControl;
import io.carbide.governance.allow.StatementKinds;
import io.carbide.router.session.Sessions;
import io.carbide.state.database.StateDatabase;
import io.carbide.store.Targets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What a statement passes on a read-only server. Whatever is not known to change nothing is refused. On the writer all passes. */
record ReadOnlyGate(StateDatabase state, Sessions sessions) {
    /** Those of Carbide's own statements that begin so change nothing in the warehouse. */
    private static final List<String> READING = List.of("SHOW", "DESC", "DESCRIBE", "EXPLAIN", "CANCEL", "CLEAR");

    /** Comes before a statement looks at anything. */
    void catchUp(Request request, StatementControl control) {
        state.follower()
                .ifPresent(follower ->
                        follower.catchUp(maxLagOf(request), wait -> control.await("the state database", wait::run)));
    }

    /** Takes the place of an answer or a failure, if files or versions may have been deleted under the statement. */
    void requireLease() {
        if (state.isReadOnly()) {
            state.requireLease();
        }
    }

    private Duration maxLagOf(Request request) {
        Map<String, String> settings = sessions.stateFor(
                        request.sessionId(), request.identity(), request.database(), request.settings(), warning -> {})
                .settings();
        return Duration.ofSeconds(Long.parseLong(settings.getOrDefault(Setting.MAX_LAG_SECONDS.key(), "0")));
    }

    void checkSubmitted(Command command) {
        if (!(command instanceof Command.Answered)) {
            state.requireWriter();
        }
    }

    void checkOwn(Tokens tokens) {
        if (READING.stream().noneMatch(tokens::isAt)) {
            state.requireWriter();
        }
    }

    void checkSparks(LogicalPlan parsed, StatementContext context) {
        LogicalPlan statement = StatementKinds.withoutCommonTables(parsed);
        if (state.isReadOnly() && StatementKinds.changesStorage(statement) && !isOnTemporaryView(statement, context)) {
            state.requireWriter();
        }
    }

    /** The guard refuses a statement that Spark would apply to the table which such a view hides. */
    private static boolean isOnTemporaryView(LogicalPlan statement, StatementContext context) {
        return Targets.nameIn(statement)
                .filter(name -> context.session().sessionState().catalog().isTempView(Scala.seq(name)))
                .isPresent();
    }
}
