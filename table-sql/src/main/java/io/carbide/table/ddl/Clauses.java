package io.carbide.table.ddl;

import io.carbide.engine.sql.Tokens;
import java.util.List;

/** Pieces of grammar that the statements on mappings and indexes share. */
final class Clauses {
    private Clauses() {}

    /** {@code ON [TABLE] name} */
    static List<String> onTable(Tokens tokens) {
        tokens.expect("ON");
        if (tokens.isAtName(1)) {
            tokens.accept("TABLE");
        }
        return tokens.qualifiedName();
    }

    /** {@code ( name )} */
    static String oneColumn(Tokens tokens) {
        tokens.expect("(");
        String name = tokens.name();
        tokens.expect(")");
        return name;
    }
}
