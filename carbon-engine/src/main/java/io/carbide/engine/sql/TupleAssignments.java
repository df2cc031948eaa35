package io.carbide.engine.sql;

import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/**
 * Reads CarbonData's form of UPDATE as Spark's.
 *
 * <pre>
 * UPDATE t SET (a, b) = (1, b + 1)   becomes   UPDATE t SET a = 1, b = b + 1
 * </pre>
 */
final class TupleAssignments {
    private TupleAssignments() {}

    static List<Token> spellOut(List<Token> tokens) {
        int set = tokens.stream().map(Token::getType).toList().indexOf(SqlBaseLexer.SET);
        if (tokens.get(0).getType() != SqlBaseLexer.UPDATE || set < 0 || !isAt(tokens, set + 1, "(")) {
            return tokens;
        }
        List<List<Token>> columns = new ArrayList<>();
        int equals = readTuple(tokens, set + 1, columns);
        if (!isAt(tokens, equals, "=") || !isAt(tokens, equals + 1, "(")) {
            return tokens;
        }
        List<List<Token>> values = new ArrayList<>();
        int end = readTuple(tokens, equals + 1, values);
        if (columns.size() == 1) {
            values = List.of(tokens.subList(equals + 1, end));
        } else if (isAt(tokens, equals + 2, "SELECT") || values.size() != columns.size()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "SET names %d columns, so it needs a value or a subquery for each", columns.size());
        }
        List<Token> spelled = new ArrayList<>(tokens.subList(0, set + 1));
        for (int i = 0; i < columns.size(); i++) {
            if (i > 0) {
                spelled.add(tokens.get(set + 2 + columns.get(0).size()));
            }
            spelled.addAll(columns.get(i));
            spelled.add(tokens.get(equals));
            spelled.addAll(values.get(i));
        }
        spelled.addAll(tokens.subList(end, tokens.size()));
        return spelled;
    }

    /** Collects the items between a parenthesis and its partner, and gives the position after that. */
    private static int readTuple(List<Token> tokens, int open, List<List<Token>> items) {
        int depth = 0;
        int start = open + 1;
        for (int at = open; at < tokens.size(); at++) {
            depth += isAt(tokens, at, "(") ? 1 : isAt(tokens, at, ")") ? -1 : 0;
            if (depth == 0 || (depth == 1 && isAt(tokens, at, ","))) {
                items.add(tokens.subList(start, at));
                start = at + 1;
            }
            if (depth == 0) {
                return start;
            }
        }
        return tokens.size() - 1;
    }

    private static boolean isAt(List<Token> tokens, int position, String text) {
        return position < tokens.size() && tokens.get(position).getText().equalsIgnoreCase(text);
    }
}
