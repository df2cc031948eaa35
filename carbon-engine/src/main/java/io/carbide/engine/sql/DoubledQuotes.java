package io.carbide.engine.sql;

import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;
import org.apache.spark.sql.internal.SQLConf;

/** A doubled quote in a string is one quote. Spark and Hive would read two strings, join them, and so lose it. */
public final class DoubledQuotes {
    private DoubledQuotes() {}

    /**
     * Writes {@code 'O''Brien'} as {@code 'O\'Brien'}, which means the same to every reader of Spark's and Hive's SQL.
     * All else keeps its position.
     */
    public static String escaped(String sql) {
        List<Token> halves = firstHalvesIn(sql);
        if (halves.isEmpty()) {
            return sql;
        }
        int[] characters = sql.codePoints().toArray();
        for (Token half : halves) {
            if (Character.isLetter(characters[half.getStartIndex()])
                    || SQLConf.get().escapedStringLiterals()) {
                throw new CarbideException(
                        ErrorCode.SYNTAX_ERROR,
                        "A raw string cannot hold its own quote; put it in the other kind of quotes",
                        Tokens.positionOf(half),
                        null);
            }
            characters[half.getStopIndex()] = '\\';
        }
        return new String(characters, 0, characters.length);
    }

    /** Writes {@code 'a''b'} as {@code 'a' 'b'}, for a text that has to keep the meaning that Spark gives it. */
    public static String parted(String sql) {
        StringBuilder text = new StringBuilder(sql);
        List<Token> halves = firstHalvesIn(sql);
        for (int i = halves.size() - 1; i >= 0; i--) {
            text.insert(sql.offsetByCodePoints(0, halves.get(i).getStopIndex() + 1), ' ');
        }
        return text.toString();
    }

    /** The strings that the next one touches with the same quote. */
    private static List<Token> firstHalvesIn(String sql) {
        List<Token> halves = new ArrayList<>();
        if (!sql.contains("''") && !sql.contains("\"\"")) {
            return halves;
        }
        SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(sql)));
        lexer.removeErrorListeners();
        Token token = lexer.nextToken();
        while (token.getType() != Token.EOF) {
            Token next = lexer.nextToken();
            if (isString(token)
                    && isString(next)
                    && token.getText().endsWith(next.getText().substring(0, 1))) {
                halves.add(token);
            }
            token = next;
        }
        return halves;
    }

    private static boolean isString(Token token) {
        return token.getType() == SqlBaseLexer.STRING_LITERAL || token.getType() == SqlBaseLexer.DOUBLEQUOTED_STRING;
    }
}
