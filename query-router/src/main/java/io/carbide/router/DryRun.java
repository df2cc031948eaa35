package io.carbide.router;

import io.carbide.engine.spi.Command;
import io.carbide.engine.sql.Tokens;
import io.carbide.engine.statement.StatementContext;
import io.carbide.router.session.OpenStatement;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * The pipeline's steps for one statement, to be taken one at a time by work that runs few of them or none.
 *
 * @param own present for a statement of Carbide's own grammar
 * @param commands makes the checks that come before analysis, and gives what would be run
 */
public record DryRun(
        OpenStatement statement, Tokens tokens, Optional<Command> own, Function<LogicalPlan, Command> commands) {
    public StatementContext context() {
        return statement.context();
    }
}
