package io.carbide.router.masking;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.engine.sql.StatementText;
import io.carbide.router.event.HistoryConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/**
 * A statement without its values and comments, which are personal data.
 *
 * <pre>
 * WHERE msisdn IN ('861', '862') AND day &gt; DATE '2025-03-01'   becomes   WHERE msisdn IN (?) AND day &gt; ?
 * </pre>
 *
 * It is made of the leaves of the syntax tree, straight from the lexer, so a statement that does not parse has one too.
 */
public final class MaskedStatement {
    /** How much of a text history and the blacklist keep. */
    public static final int MAX_TEXT = 4000;

    private static final int MAX_READ = 1_000_000;
    private static final String MARK = "?";
    private static final Set<String> LITERAL_PREFIXES =
            Set.of("DATE", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ", "X");
    private static final Set<String> SIGNS = Set.of("-", "+");
    private static final Set<String> BEFORE_SIGN = Set.of(
            "(", "[", ",", "=", "==", "<=>", "<>", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "SELECT",
            "WHERE", "AND", "OR", "BETWEEN", "WHEN", "THEN", "ELSE");

    private static final Set<Integer> SPELT_TWO_WAYS = Set.of(
            SqlBaseLexer.NOT,
            SqlBaseLexer.RLIKE,
            SqlBaseLexer.TEMPORARY,
            SqlBaseLexer.EQ,
            SqlBaseLexer.LTE,
            SqlBaseLexer.GTE);
    private static final Set<Integer> SPELT_VALUES =
            Set.of(SqlBaseLexer.TRUE, SqlBaseLexer.FALSE, SqlBaseLexer.QUESTION);

    /** @param word the text in capitals and without quotes */
    private record Leaf(String text, String word, boolean followsSpace) {}

    private final List<Leaf> leaves = new ArrayList<>();
    private int afterFirstString = Integer.MAX_VALUE;

    private MaskedStatement(StatementText statement) {
        boolean quotesNames = statement.dialect() == SqlDialect.PRESTO || statement.dialect() == SqlDialect.TRINO;
        String sql = StringUtils.left(statement.sql(), MAX_READ);
        // Those dialects also have no escapes, so a backslash must not hide the end of a string from Spark's lexer.
        SqlBaseLexer lexer = new SqlBaseLexer(
                new UpperCaseCharStream(CharStreams.fromString(quotesNames ? sql.replace('\\', ' ') : sql)));
        lexer.removeErrorListeners();
        boolean followsSpace = false;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            String text = token.getText();
            if (text.equals("'") || text.equals("\"")) {
                addMark(true, followsSpace);
                dropAfterFirstString();
                return;
            }
            boolean isQuotedName =
                    token.getType() == SqlBaseLexer.BACKQUOTED_IDENTIFIER || (quotesNames && text.charAt(0) == '"');
            boolean isHidden = token.getChannel() != Token.DEFAULT_CHANNEL || text.equals(";");
            if (!isHidden && !isQuotedName && isValue(token.getType(), text)) {
                addMark(isString(token.getType()), followsSpace);
            } else if (!isHidden) {
                String word = isQuotedName ? text.substring(1, text.length() - 1) : text;
                leaves.add(new Leaf(text, word.toUpperCase(Locale.ROOT), followsSpace));
            }
            followsSpace = isHidden;
        }
    }

    public static MaskedStatement of(StatementText statement) {
        return new MaskedStatement(statement);
    }

    /** For a statement with a syntax error, where a stray quote may have turned the insides of strings into names. */
    public static MaskedStatement ofMalformed(StatementText statement) {
        MaskedStatement masked = new MaskedStatement(statement);
        masked.dropAfterFirstString();
        return masked;
    }

    /** The text to show of a statement that has not ended. */
    public static String shown(StatementText statement, HistoryConfig config) {
        return config.masksLiterals() ? of(statement).text() : StringUtils.abbreviate(statement.sql(), MAX_TEXT);
    }

    private static boolean isString(int type) {
        return type == SqlBaseLexer.STRING_LITERAL || type == SqlBaseLexer.DOUBLEQUOTED_STRING;
    }

    /** Only keywords, signs and names are kept, so a kind of token that is not known here is masked. */
    private static boolean isValue(int type, String text) {
        if (type == SqlBaseLexer.IDENTIFIER) {
            return Character.isDigit(text.charAt(0));
        }
        return type == SqlBaseLexer.UNRECOGNIZED ? text.charAt(0) > '~' : !isKeywordOrSign(type);
    }

    public static boolean isKeywordOrSign(int type) {
        return SPELT_TWO_WAYS.contains(type)
                || (SqlBaseLexer.VOCABULARY.getLiteralName(type) != null && !SPELT_VALUES.contains(type));
    }

    private void addMark(boolean isString, boolean followsSpace) {
        boolean isContinued = isString
                ? LITERAL_PREFIXES.contains(wordBack(1)) || wordBack(1).equals(MARK)
                : SIGNS.contains(wordBack(1)) && BEFORE_SIGN.contains(wordBack(2));
        Leaf mark = new Leaf(
                MARK, MARK, isContinued ? leaves.remove(leaves.size() - 1).followsSpace() : followsSpace);
        if (wordBack(1).equals(",")
                && wordBack(2).equals(MARK)
                && wordBack(3).equals("(")
                && wordBack(4).equals("IN")) {
            leaves.remove(leaves.size() - 1);
        } else {
            leaves.add(mark);
        }
        afterFirstString = isString ? Math.min(afterFirstString, leaves.size()) : afterFirstString;
    }

    private String wordBack(int steps) {
        return steps > leaves.size() ? "" : leaves.get(leaves.size() - steps).word();
    }

    private void dropAfterFirstString() {
        if (afterFirstString < leaves.size()) {
            leaves.subList(afterFirstString, leaves.size()).clear();
            leaves.add(new Leaf("...", "...", true));
        }
    }

    public String text() {
        StringBuilder text = new StringBuilder();
        leaves.forEach(leaf ->
                text.append(leaf.followsSpace() && !text.isEmpty() ? " " : "").append(leaf.text()));
        return StringUtils.abbreviate(text.toString(), MAX_TEXT);
    }

    /** The same for an application's statements that differ only in values, layout, comments and capitals. */
    public String fingerprint(String application) {
        StringBuilder shape =
                new StringBuilder().append(application.length()).append(':').append(application);
        leaves.forEach(leaf -> shape.append('\0').append(leaf.word()));
        return Hashing.sha256().hashString(shape, UTF_8).toString().substring(0, 32);
    }

    /** The statement's names and keywords, in capitals. */
    public Set<String> words() {
        return leaves.stream().map(Leaf::word).collect(Collectors.toSet());
    }
}
