package io.carbide.engine.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The statements and system tables that one module contributes to the pipeline. */
public interface Statements {
    /** Reads a statement of the module's own grammar; empty if the tokens begin some other statement. */
    default Optional<Command> parse(Tokens tokens) {
        return Optional.empty();
    }

    /** Takes over a statement that Spark's grammar has parsed and that nothing has analyzed yet. */
    default Optional<Command> takeOver(LogicalPlan parsed, StatementContext context) {
        return Optional.empty();
    }

    /** The module's upkeep of each table. It is asked for every second, and what is due runs at low priority. */
    default List<Upkeep> backgroundWork() {
        return List.of();
    }

    /** Adds the module's Catalyst rules to a new session. */
    default void addRules(SparkSessionExtensions rules) {}

    /** Spark SQL settings for every session, unless the configuration sets them. */
    default Map<String, String> sessionDefaults() {
        return Map.of();
    }

    default List<SystemTable> systemTables() {
        return List.of();
    }
}
