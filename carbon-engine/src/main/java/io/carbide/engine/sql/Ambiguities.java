package io.carbide.engine.sql;

import io.carbide.engine.sql.Aliases.Alias;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** Adds tokens to valid SQL in which Spark's grammar would take a keyword for a name, so that one reading is left. */
final class Ambiguities {
    /** With these an expression goes on after a name: as a typed literal, a sum or a call. */
    private static final Set<Integer> CONTINUING_NAME =
            Set.of(SqlBaseLexer.STRING_LITERAL, SqlBaseLexer.MINUS, SqlBaseLexer.PLUS, SqlBaseLexer.LEFT_PAREN);

    private Ambiguities() {}

    /** {@code IN (SELECT -1)}, which would be a list, becomes {@code IN (SELECT ALL -1)}. */
    static void markSubquery(List<Token> tokens) {
        int last = tokens.size() - 1;
        if (last >= 3
                && tokens.get(last - 3).getType() == SqlBaseLexer.IN
                && tokens.get(last - 2).getType() == SqlBaseLexer.LEFT_PAREN
                && tokens.get(last - 1).getType() == SqlBaseLexer.SELECT
                && CONTINUING_NAME.contains(tokens.get(last).getType())) {
            tokens.add(last, SparkGrammar.replace(tokens.get(last - 1), SqlBaseLexer.ALL, "ALL"));
        }
    }

    /** {@code t WHERE (flag)}, which was read as a table with an alias, becomes {@code t WHERE ((flag))}. */
    static List<Token> markFilters(List<Token> tokens, List<Alias> filters) {
        Set<Integer> brackets = new HashSet<>();
        for (Alias filter : filters) {
            brackets.add(filter.name().getTokenIndex() + 1);
            brackets.add(filter.next().getTokenIndex() - 1);
        }
        List<Token> marked = new ArrayList<>();
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            marked.add(token);
            if (brackets.contains(at)) {
                marked.add(SparkGrammar.replace(token, token.getType(), token.getText()));
            }
        }
        return marked;
    }
}
