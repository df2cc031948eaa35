package io.carbide.engine.spi;

import io.carbide.engine.statement.Guard;
import io.carbide.engine.statement.Privilege;
import io.carbide.engine.statement.StatementContext;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** A statement that Carbide runs itself. Building one has no side effects. */
@FunctionalInterface
public interface Command {
    Result run(StatementContext context);

    /** Says what the sender must hold. A command that says nothing is for administrators. */
    default void authorize(StatementContext context) {
        context.guard().requireAdministrator();
    }

    /** How much of its work is done, from 0 to 1, if it knows better than a count of Spark's tasks. Any thread may ask. */
    default OptionalDouble progress() {
        return OptionalDouble.empty();
    }

    /** The table, as written in the statement, in whose queue it waits before it asks for a slot. */
    default Optional<List<String>> changedTable(StatementContext context) {
        return Optional.empty();
    }

    /** Whether it can run beside others in that queue that say so too, as appends and compactions do. */
    default boolean sharesTable(StatementContext context) {
        return false;
    }

    /** @param command whose needs are declared around this */
    static Command changing(List<String> table, Command command) {
        return new Queued(table, false, command);
    }

    /** A command and its place in a table's queue. */
    record Queued(List<String> table, boolean shares, Command command) implements Command {
        @Override
        public Optional<List<String>> changedTable(StatementContext context) {
            return Optional.of(table);
        }

        @Override
        public boolean sharesTable(StatementContext context) {
            return shares;
        }

        @Override
        public Result run(StatementContext context) {
            return command.run(context);
        }
    }

    /** @param table as written in the statement */
    static Command needing(Privilege privilege, List<String> table, Command command) {
        return new Declared(guard -> guard.require(privilege, table), command);
    }

    /** For a command that only analyzes queries, or that shows no more than {@link Guard#viewer} sees. */
    static Command forEveryUser(Command command) {
        return new Declared(guard -> {}, command);
    }

    /** A result that has been worked out already, from no more than the sender may see. It changes nothing. */
    record Answered(Result result) implements Command {
        @Override
        public void authorize(StatementContext context) {}

        @Override
        public Result run(StatementContext context) {
            return result;
        }
    }

    /** A command and its needs, which add to any that it has declared before. */
    record Declared(Consumer<Guard> needs, Command command) implements Command {
        @Override
        public void authorize(StatementContext context) {
            needs.accept(context.guard());
            if (command instanceof Declared inner) {
                inner.authorize(context);
            }
        }

        @Override
        public Optional<List<String>> changedTable(StatementContext context) {
            return command.changedTable(context);
        }

        @Override
        public boolean sharesTable(StatementContext context) {
            return command.sharesTable(context);
        }

        @Override
        public Result run(StatementContext context) {
            return command.run(context);
        }
    }
}
