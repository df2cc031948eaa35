package io.carbide.stream;

import io.carbide.engine.spi.Command;
import io.carbide.engine.statement.Identity;

/** What streams need of the modules that decide who may do what, and that run commands. */
public interface StreamHost {
    /** A command on its way through the pipeline. */
    record Work(Runnable run, Runnable cancel) {}

    /** Who a stream runs as if this user sets it going: the same user, whatever becomes of passwords and tokens. */
    Identity lasting(Identity sender);

    /** Whether statements can still be run as this one. */
    boolean accepts(Identity owner);

    /** The command runs beside all statements and upkeep, with the owner's rights. */
    Work prepare(Identity owner, String application, Command command);
}
