package io.carbide.governance.allow;

import com.google.common.base.Throwables;
import io.carbide.engine.sql.Tokens;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** Limits that are checked before a statement is parsed, since the parser's time grows quickly past them. */
public record StatementLimits(int maxLength, int maxNesting) {
    public static final StatementLimits DEFAULT = new StatementLimits(10_000_000, 100);

    public void checkLength(String sql) {
        if (sql.length() > maxLength) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "The statement has %d characters; the limit is %d", sql.length(), maxLength);
        }
    }

    public void checkNesting(Tokens tokens) {
        int brackets = 0;
        int cases = 0;
        for (Token token : tokens.all()) {
            String text = token.getText();
            brackets += text.equals("(") || text.equals("[") ? 1 : text.equals(")") || text.equals("]") ? -1 : 0;
            // END can be a column's name.
            cases = Math.max(
                    0,
                    cases + (token.getType() == SqlBaseLexer.CASE ? 1 : token.getType() == SqlBaseLexer.END ? -1 : 0));
            if (brackets + cases > maxNesting) {
                throw ErrorCode.INVALID_REQUEST.error(
                        "The statement nests brackets and CASE more than %d deep. Put parts of it in a WITH clause or a view",
                        maxNesting);
            }
        }
    }

    /** A chain of thousands of operators has no brackets to count, and shows only when Catalyst runs out of stack. */
    public static CarbideException explain(CarbideException failure) {
        return failure.code() == ErrorCode.INTERNAL_ERROR
                        && Throwables.getRootCause(failure) instanceof StackOverflowError
                ? ErrorCode.INVALID_REQUEST.error(
                        "The statement nests too deeply to be run. Shorten its longest chain of operators, or its pattern")
                : failure;
    }
}
