package io.carbide.engine.sql;

import static io.carbide.engine.sql.Aliases.wordOf;

import com.google.common.base.Throwables;
import io.carbide.engine.sql.Aliases.Alias;
import io.carbide.engine.sql.Aliases.Kind;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Refuses a clause that has lost all but its keyword. Spark's grammar takes the keyword for an alias, so that
 * {@code DELETE FROM t WHERE} would delete every row.
 *
 * <p>Programs do have keywords as aliases, so only what is nearly surely a mistake is refused. A word stays a name
 * after AS, in quotes, and if the statement refers to it. Likely names, such as {@code sort}, are in none of the lists.
 */
public final class CutOffStatements {
    private static final Set<String> CONNECTIVES = words("AND OR");
    private static final Set<String> FILTERS = words("WHERE HAVING");

    /** These are refused only where nothing follows them. */
    private static final Set<String> CLAUSES = words("AS GROUP ORDER LIMIT UNION INTERSECT EXCEPT");

    private static final Set<String> AFTER_VALUE = words("FROM NOT IS BETWEEN");

    /** Likely names for a column, but an expression on its own has no use for a name. */
    private static final Set<String> OPERATORS = words("IN LIKE ILIKE RLIKE REGEXP DIV");

    private static final Set<String> AFTER_COLUMN_ALIAS = words(", FROM");
    private static final Set<String> AFTER_TABLE_ALIAS =
            words(", WHERE ON USING SET JOIN INNER CROSS LEFT RIGHT FULL SEMI ANTI NATURAL LATERAL");

    private static final UTF8String WHERE = UTF8String.fromString("WHERE");
    private static final Set<String> WHERE_WITH_SWAPPED_LETTERS = words("HWERE WEHRE WHREE WHEER");

    /** The lexer has a token for the X of {@code X'1F'}, which is no keyword. */
    private static final Set<Integer> NAMES =
            Set.of(SqlBaseLexer.IDENTIFIER, SqlBaseLexer.BACKQUOTED_IDENTIFIER, SqlBaseLexer.BINARY_HEX);

    /** The cause by which a refusal is known. */
    private static final class CutOff extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private CutOffStatements() {}

    /** Then no other engine may be given the statement, since Hive too has keywords that can be aliases. */
    public static boolean isRefusal(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().anyMatch(CutOff.class::isInstance);
    }

    static void refuse(List<Alias> unused) {
        for (Alias alias : unused) {
            String word = wordOf(alias.name());
            if (word.equals("OUTER") && wordOf(alias.next()).equals("JOIN")) {
                throw error("OUTER JOIN needs LEFT, RIGHT or FULL before it" + hintFor("`outer`"), alias.name());
            }
            if (isCutOff(alias)) {
                throw cutOff(alias.name());
            }
            if (alias.kind() == Kind.EMPTIED_TABLE && (isKeyword(word) || resemblesWhere(word))) {
                String written = alias.name().getText();
                throw error(
                        "This DELETE has no WHERE, and would delete every row, but ends with " + written
                                + hintFor("`" + written + "`"),
                        alias.name());
            }
        }
    }

    /** For an expression on its own, which Spark's parser lets have an alias. */
    public static void refuse(String text, Expression parsed) {
        if (parsed instanceof org.apache.spark.sql.catalyst.expressions.Alias) {
            List<Token> tokens = new Tokens(text).all();
            Token last = tokens.get(tokens.size() - 2);
            String word = wordOf(last);
            if (!wordOf(tokens.get(tokens.size() - 3)).equals("AS")
                    && Stream.of(CONNECTIVES, FILTERS, CLAUSES, AFTER_VALUE, OPERATORS)
                            .anyMatch(keywords -> keywords.contains(word))) {
                throw error("The expression is incomplete after " + word, last);
            }
        }
    }

    /** The message for every dialect, each of which has its own quotes. */
    public static String describe(String keyword, String quoted) {
        return "The statement is incomplete after " + keyword + hintFor(quoted);
    }

    private static boolean isCutOff(Alias alias) {
        String word = wordOf(alias.name());
        if (FILTERS.contains(word)) {
            return alias.kind() != Kind.COLUMN || !AFTER_COLUMN_ALIAS.contains(wordOf(alias.next()));
        }
        boolean followsValue = alias.kind() == Kind.COLUMN || alias.kind() == Kind.VALUES;
        return CONNECTIVES.contains(word)
                || (isLast(alias) && (CLAUSES.contains(word) || (followsValue && AFTER_VALUE.contains(word))));
    }

    /** The last column of a subquery is not, since {@code SELECT * FROM (SELECT 1 limit)} shows its name. */
    private static boolean isLast(Alias alias) {
        int next = alias.next().getType();
        return alias.columns() == 0
                && (next == Token.EOF || (next == SqlBaseLexer.RIGHT_PAREN && alias.kind() != Kind.COLUMN));
    }

    /** RETURNING ends a DELETE in other databases. */
    private static boolean isKeyword(String word) {
        return word.equals("RETURNING")
                || !NAMES.contains(new Tokens(word).all().get(0).getType());
    }

    private static boolean resemblesWhere(String word) {
        return UTF8String.fromString(word).levenshteinDistance(WHERE) <= 1 || WHERE_WITH_SWAPPED_LETTERS.contains(word);
    }

    /** Whether this is {@code WHERE (flag)}, taken for an alias and its one column. */
    static boolean isWholeFilter(Alias alias) {
        return FILTERS.contains(wordOf(alias.name()))
                && alias.columns() == 1
                && !AFTER_TABLE_ALIAS.contains(wordOf(alias.next()));
    }

    private static CarbideException cutOff(Token keyword) {
        return error(describe(wordOf(keyword), "`" + keyword.getText() + "`"), keyword);
    }

    private static String hintFor(String quoted) {
        return " (if the word is meant as an alias, write " + quoted + ")";
    }

    private static CarbideException error(String message, Token place) {
        return new CarbideException(ErrorCode.SYNTAX_ERROR, message, Tokens.positionOf(place), new CutOff());
    }

    private static Set<String> words(String words) {
        return Set.of(words.split(" "));
    }
}
