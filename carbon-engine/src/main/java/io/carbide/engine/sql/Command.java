package io.carbide.engine.sql;

/** A statement that Carbide runs itself. Building one has no side effects. */
@FunctionalInterface
public interface Command {
    Result run(StatementContext context);
}
