package io.carbide.engine.spi;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * One kind of background work on one table.
 *
 * @param subject tells it from all others, also on an earlier table of the same name, and names it in the log
 * @param due gives the command that should run now, if any. It is not asked while an earlier one is under way.
 */
public record Upkeep(String subject, Supplier<Optional<Command>> due) {}
