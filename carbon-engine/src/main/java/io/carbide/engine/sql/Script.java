package io.carbide.engine.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/**
 * Text cut into statements at its semicolons. The lexer is the server's own, so both agree on where a quote or a comment
 * ends; it needs no running Spark.
 *
 * @param ended the statements that a semicolon ends
 * @param rest what follows the last of them, unless that is only white space and closed comments
 */
public record Script(List<Statement> ended, Optional<Statement> rest) {
    /**
     * One statement, and where it starts in the script.
     *
     * @param start an index into the script's string
     */
    public record Statement(String sql, int line, int start) {}

    private static final Set<String> QUOTES = Set.of("'", "\"", "`");

    public static Script parse(String text) {
        return parse(text, Set.of());
    }

    /**
     * Also knows two kinds of line that beeline reads between statements, and that need no semicolon: {@code #} begins a
     * comment, and {@code !} a command of beeline's own, which is given as a statement.
     */
    public static Script parseAsBeeline(String text) {
        return parse(text, Set.of("#", "!"));
    }

    private static Script parse(String text, Set<String> lineMarks) {
        // The lexer knows only capitals, and r'\' is a whole string.
        CharStream input = new UpperCaseCharStream(CharStreams.fromString(text));
        Cutter cutter = new Cutter(text);
        SqlBaseLexer lexer = new SqlBaseLexer(input);
        lexer.removeErrorListeners();
        List<Statement> ended = new ArrayList<>();
        Token first = null;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            if (token.getChannel() != Token.DEFAULT_CHANNEL && !lexer.has_unclosed_bracketed_comment) {
                continue;
            }
            if (first == null && lineMarks.contains(token.getText())) {
                while (input.LA(1) != '\n' && input.LA(1) != Token.EOF) {
                    lexer.getInterpreter().consume(input);
                }
                if (token.getText().equals("!")) {
                    ended.add(cutter.cut(token, input.index()));
                }
                continue;
            }
            if (token.getText().equals(";")) {
                if (first != null) {
                    ended.add(cutter.cut(first, token.getStartIndex()));
                }
                first = null;
                continue;
            }
            first = first == null ? token : first;
            if (QUOTES.contains(token.getText())) {
                // A quote on its own was never closed, so every later semicolon lies inside it.
                break;
            }
        }
        return new Script(ended, first == null ? Optional.empty() : Optional.of(cutter.cut(first, input.size())));
    }

    public List<Statement> all() {
        return Stream.concat(ended.stream(), rest.stream()).toList();
    }

    /** Takes statements from the text, in their order. The lexer counts code points, and a string does not. */
    private static final class Cutter {
        private final String text;
        private int codePoints;
        private int index;

        Cutter(String text) {
            this.text = text;
        }

        Statement cut(Token first, int end) {
            int start = moveTo(first.getStartIndex());
            return new Statement(text.substring(start, moveTo(end)), first.getLine(), start);
        }

        private int moveTo(int codePoint) {
            index = text.offsetByCodePoints(index, codePoint - codePoints);
            codePoints = codePoint;
            return index;
        }
    }
}
