package io.carbide.engine.statement;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The statement that this thread is running, for the code that Spark calls without it: Catalyst's rules, parser and
 * catalogs. All other code is given a {@link StatementContext} or a {@link StatementControl}. This is Carbide's only
 * thread-local.
 */
public final class CurrentStatement {
    /** @param context null until the statement has a session, for which it may already need the metastore */
    private record Binding(StatementControl control, @Nullable StatementContext context) {}

    private static final ThreadLocal<Binding> BINDING = new ThreadLocal<>();

    private CurrentStatement() {}

    public static StatementContext context() {
        Binding binding = BINDING.get();
        if (binding == null || binding.context() == null) {
            throw new IllegalStateException("No statement is running on this thread");
        }
        return binding.context();
    }

    /** Empty on a thread that runs no statement, where no table can be looked up. */
    public static Optional<Guard> guard() {
        return Optional.ofNullable(BINDING.get()).map(Binding::context).map(StatementContext::guard);
    }

    /** An unmanaged one on a thread that runs no statement, as at start-up. */
    public static StatementControl control() {
        Binding binding = BINDING.get();
        return binding == null ? StatementControl.unmanaged() : binding.control();
    }

    /** Does work whose calls through Spark answer to this control. */
    public static <T> T bind(StatementControl control, Supplier<T> work) {
        Binding outer = BINDING.get();
        return bind(new Binding(control, outer == null ? null : outer.context()), work);
    }

    static <T> T bind(StatementContext context, Supplier<T> work) {
        return bind(new Binding(context.control(), context), work);
    }

    private static <T> T bind(Binding binding, Supplier<T> work) {
        Binding outer = BINDING.get();
        BINDING.set(binding);
        try {
            return work.get();
        } finally {
            BINDING.set(outer);
        }
    }
}
