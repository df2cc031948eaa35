package io.carbide.engine.spi;

import io.carbide.engine.sql.Tokens;
import java.util.Optional;

/** Reads the statements of a module's own grammar. */
@FunctionalInterface
public interface StatementParser {
    /** Empty if the tokens begin some other statement. */
    Optional<Command> parse(Tokens tokens);
}
