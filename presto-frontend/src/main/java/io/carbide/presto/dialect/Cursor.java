package io.carbide.presto.dialect;

import com.google.common.primitives.Ints;
import io.carbide.presto.dialect.Lexeme.Kind;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.CarbideException.Position;
import io.carbide.state.error.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** A place in the tokens of one statement, which the grammars move forward. */
final class Cursor {
    private static final int MAX_DEPTH = 200;
    /** Below the outermost level. Parentheses and the like take more of the stack than a further operator in a chain. */
    private static final int MAX_NESTING = 100;

    private static final Set<String> RESERVED =
            Set.of(("ALTER AND AS BETWEEN BY CASE CAST CONSTRAINT CREATE CROSS CUBE "
                            + "CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER DEALLOCATE DELETE DESCRIBE DISTINCT DROP "
                            + "ELSE END ESCAPE EXCEPT EXECUTE EXISTS EXTRACT FALSE FOR FROM FULL GROUP GROUPING HAVING IN INNER "
                            + "INSERT INTERSECT INTO IS JOIN LEFT LIKE LOCALTIME LOCALTIMESTAMP NATURAL NOT NULL ON OR ORDER OUTER "
                            + "PREPARE RECURSIVE RIGHT ROLLUP SELECT TABLE THEN TRUE UNION UNNEST USING VALUES WHEN WHERE WITH")
                    .split(" "));

    private final String sql;
    private final List<Lexeme> tokens;
    private int next;
    private int depth;
    private int queryDepth;

    Cursor(String sql) {
        this.sql = sql;
        this.tokens = Lexer.read(sql);
    }

    Lexeme peek() {
        return peek(0);
    }

    Lexeme peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    Lexeme take() {
        Lexeme token = peek();
        if (token.kind() == Kind.INVALID || token.kind() == Kind.END) {
            throw unexpected("more");
        }
        next++;
        return token;
    }

    int index() {
        return next;
    }

    List<Lexeme> since(int index) {
        return tokens.subList(index, next);
    }

    boolean isAt(Kind kind) {
        return peek().kind() == kind;
    }

    boolean isAt(String... words) {
        return isAhead(0, words);
    }

    boolean isAhead(int ahead, String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(ahead + i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    boolean contains(String... words) {
        return IntStream.range(0, tokens.size() - next).anyMatch(ahead -> isAhead(ahead, words));
    }

    /** How often the whole statement has these words in a row, as keywords or as names in quotes. */
    long count(String... words) {
        return IntStream.range(0, tokens.size() - words.length)
                .filter(start ->
                        IntStream.range(0, words.length).allMatch(i -> spells(tokens.get(start + i), words[i])))
                .count();
    }

    private static boolean spells(Lexeme token, String word) {
        return token.is(word)
                || (token.kind() == Kind.QUOTED_NAME && token.text().equalsIgnoreCase(word));
    }

    boolean accept(String... words) {
        boolean found = isAt(words);
        if (found) {
            next += words.length;
        }
        return found;
    }

    /** Passes one of the keywords or symbols and returns it, or returns nothing. */
    String acceptAny(String... choices) {
        return Arrays.stream(choices).filter(this::accept).findFirst().orElse("");
    }

    String expectAny(String... choices) {
        String found = acceptAny(choices);
        if (found.isEmpty()) {
            throw unexpected(String.join(" or ", choices));
        }
        return found;
    }

    void expect(String... words) {
        Arrays.stream(words).forEach(this::expectAny);
    }

    Lexeme expect(Kind kind, String description) {
        if (!isAt(kind)) {
            throw unexpected(description);
        }
        return take();
    }

    void expectEnd() {
        if (!isAt(Kind.END)) {
            throw unexpected("the end of the statement");
        }
    }

    static boolean isName(Lexeme token) {
        return token.kind() == Kind.QUOTED_NAME || (token.kind() == Kind.WORD && !RESERVED.contains(token.keyword()));
    }

    String name() {
        if (!isName(peek())) {
            throw unexpected("a name");
        }
        return take().text();
    }

    List<String> qualifiedName() {
        List<String> parts = new ArrayList<>(List.of(name()));
        while (isAt(".") && isName(peek(1))) {
            take();
            parts.add(name());
        }
        return parts;
    }

    String string() {
        return expect(Kind.STRING, "a quoted string").text();
    }

    int integer() {
        if (!isAt(Kind.NUMBER) || !peek().text().matches("\\d{1,10}") || Ints.tryParse(peek().text()) == null) {
            throw unexpected("a whole number");
        }
        return Integer.parseInt(take().text());
    }

    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    /** A list that may be empty, and the symbol that closes it. */
    <T> List<T> listUntil(String closing, Supplier<T> item) {
        List<T> items = isAt(closing) ? List.of() : list(item);
        expect(closing);
        return items;
    }

    <T> T parenthesized(Supplier<T> content) {
        expect("(");
        T result = content.get();
        expect(")");
        return result;
    }

    /** Reads a part that can hold others like it, without letting the stack run out here or in Spark. */
    <T> T nested(Supplier<T> part) {
        checkDepth(depth++, MAX_NESTING);
        T result = part.get();
        depth--;
        return result;
    }

    /** Queries are counted apart, since a subquery and the expression that holds it are one level. */
    <T> T nestedQuery(Supplier<T> query) {
        checkDepth(queryDepth++, MAX_NESTING);
        T result = query.get();
        queryDepth--;
        return result;
    }

    void checkDepth(int levels) {
        checkDepth(levels, MAX_DEPTH);
    }

    private void checkDepth(int levels, int limit) {
        if (levels > limit) {
            throw error(ErrorCode.NOT_SUPPORTED, "The statement is nested too deeply", peek());
        }
    }

    /** The text from here on, as it was typed. */
    String remainingText() {
        if (isAt(Kind.END)) {
            throw unexpected("a statement");
        }
        String text = sql.substring(peek().start());
        next = tokens.size() - 1;
        return text;
    }

    /** Refuses valid syntax that has no faithful translation, if it comes next. */
    void refuse(String... words) {
        if (isAt(words)) {
            throw unsupported(String.join(" ", words));
        }
    }

    CarbideException unsupported(String feature) {
        return error(ErrorCode.NOT_SUPPORTED, feature + " is not supported", peek());
    }

    CarbideException unexpected(String expected) {
        Lexeme token = peek();
        String found = token.kind() == Kind.END
                ? "the end of the statement"
                : "'" + StringUtils.abbreviate(token.text(), 40) + "'";
        String message = token.kind() == Kind.INVALID ? token.text() : "Expected " + expected + " but found " + found;
        return error(ErrorCode.SYNTAX_ERROR, message, token);
    }

    CarbideException error(ErrorCode code, String message, Lexeme token) {
        return new CarbideException(code, message, Position.of(sql, token.start()), null);
    }
}
