package io.carbide.engine.spi;

import io.carbide.engine.statement.StatementContext;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Runs, in Spark's place, some of the statements of Spark's grammar. */
@FunctionalInterface
public interface StatementHandler {
    /**
     * Empty if the statement is for another handler, or for Spark.
     *
     * @param parsed has not been analyzed
     */
    Optional<Command> takeOver(LogicalPlan parsed, StatementContext context);

    /** The resolved plan by which such a statement finds the rows that it changes, if EXPLAIN can show one. */
    default Optional<LogicalPlan> explain(LogicalPlan parsed, StatementContext context) {
        return Optional.empty();
    }
}
