package io.carbide.engine.sql;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import java.util.Optional;
/** Runs, in Spark's place, some of the statements of Spark's grammar. */
@FunctionalInterface
public interface StatementHandler {
    /**
     * Empty if the statement is for another handler, or for Spark.
     *
     * @param parsed has not been analyzed
     */
    Optional<Command> takeOver(LogicalPlan parsed, StatementContext context);
}
