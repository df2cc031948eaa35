package io.carbide.engine.sql;

import static io.carbide.engine.sql.Aliases.wordOf;

import com.google.common.base.Throwables;
import io.carbide.engine.sql.Aliases.Alias;
import io.carbide.engine.sql.Aliases.Kind;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Refuses a clause that has lost all but its keyword. Spark's grammar takes the keyword for an alias, so that
 * {@code DELETE FROM t WHERE} would delete every row.
 *
 * <p>Programs do have such aliases. So the word stays a name after AS, in quotes, if the statement refers to it, and
 * if what follows it could not follow the clause, as in {@code SELECT max(n) limit FROM t}.
 */
public final class CutOffStatements {
    private static final Set<String> CONNECTIVES = words("AND OR");
    private static final Set<String> FILTERS = words("WHERE HAVING");
    private static final Set<String> CLAUSES = words("AS WHERE GROUP HAVING ORDER LIMIT UNION INTERSECT EXCEPT MINUS");
    private static final Set<String> AFTER_VALUE =
            words("FROM NOT IS IN BETWEEN LIKE ILIKE RLIKE REGEXP DIV OVER FILTER");

    /** After a row of constants these are far likelier to be names, as in {@code SELECT 1 sort}. */
    private static final Set<String> AFTER_TABLE =
            words("OFFSET FETCH SORT CLUSTER DISTRIBUTE WINDOW LATERAL PIVOT UNPIVOT TABLESAMPLE FOR PARTITION WITH");

    private static final Set<String> AFTER_COLUMN_ALIAS = words(", FROM");
    private static final Set<String> AFTER_TABLE_ALIAS =
            words(", WHERE ON USING SET JOIN INNER CROSS LEFT RIGHT FULL SEMI ANTI NATURAL LATERAL");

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
            if (CONNECTIVES.contains(word) || (alias.kind() == Kind.COLUMN ? endsColumn(alias) : endsTable(alias))) {
                throw cutOff(alias.name());
            }
        }
    }

    /** For an expression that Spark's parser has read by itself, which lets it have an alias. */
    public static void refuse(String text, Expression parsed) {
        if (parsed instanceof org.apache.spark.sql.catalyst.expressions.Alias) {
            List<Token> tokens = new Tokens(text).all();
            Token last = tokens.get(tokens.size() - 2);
            String word = wordOf(last);
            if (!wordOf(tokens.get(tokens.size() - 3)).equals("AS")
                    && (CONNECTIVES.contains(word) || mayFollowValue(word))) {
                throw error("The expression is incomplete after " + word, last);
            }
        }
    }

    /** The message for every dialect, each of which has its own quotes. */
    public static String describe(String keyword, String quoted) {
        return "The statement is incomplete after " + keyword + hintFor(quoted);
    }

    private static boolean endsColumn(Alias alias) {
        return mayFollowValue(wordOf(alias.name())) && !AFTER_COLUMN_ALIAS.contains(wordOf(alias.next()));
    }

    private static boolean endsTable(Alias alias) {
        String word = wordOf(alias.name());
        if (word.equals("AS") && alias.columns() > 0) {
            // This is how VALUES (1, 2) AS (a, b) is read.
            return false;
        }
        boolean beginsClause = alias.kind() == Kind.VALUES
                ? mayFollowValue(word)
                : CLAUSES.contains(word) || AFTER_TABLE.contains(word);
        return FILTERS.contains(word) || (beginsClause && !AFTER_TABLE_ALIAS.contains(wordOf(alias.next())));
    }

    /** Whether this is {@code WHERE (flag)}, taken for an alias and its one column. */
    static boolean isWholeFilter(Alias alias) {
        return FILTERS.contains(wordOf(alias.name()))
                && alias.columns() == 1
                && !AFTER_TABLE_ALIAS.contains(wordOf(alias.next()));
    }

    private static boolean mayFollowValue(String word) {
        return CLAUSES.contains(word) || AFTER_VALUE.contains(word);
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
