package io.carbide.engine.sql;

import io.carbide.engine.interop.Scala;
import io.carbide.state.error.ErrorCode;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Refuses an expression, as it is parsed, that its text makes far larger or deeper than brackets show. */
final class ExpressionLimits {
    private static final int MAX_DEPTH = 2000;
    private static final int MAX_COPIED_NODES = 200_000;
    /** No token makes more nodes than this, unless by copying. */
    private static final int NODES_PER_TOKEN = 4;

    private record Size(long nodes, int depth) {}

    /** The parser shares what it copies, so this stays as small as the text. */
    private final Map<Expression, Size> sizes = new IdentityHashMap<>();

    void check(Expression expression, int tokens) {
        Size size = sizeOf(expression);
        if (size.depth() > MAX_DEPTH) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "The statement nests too deeply to be run: an expression has more than %d operators in a row",
                    MAX_DEPTH);
        }
        if (size.nodes() > MAX_COPIED_NODES + (long) NODES_PER_TOKEN * tokens) {
            throw ErrorCode.INVALID_REQUEST.error(
                    "An expression is too large once BETWEEN, nullif and CASE have repeated"
                            + " their first operands. Compute such an operand as a column of a subquery");
        }
    }

    private Size sizeOf(Expression expression) {
        if (expression.children().isEmpty()) {
            return new Size(1, 0);
        }
        Size known = sizes.get(expression);
        if (known != null) {
            return known;
        }
        long nodes = 1
                + copiesOfFirst(expression)
                        * sizeOf(expression.children().head()).nodes();
        int depth = 0;
        for (Expression child : Scala.list(expression.children())) {
            Size part = sizeOf(child);
            nodes += part.nodes();
            depth = Math.max(depth, part.depth());
        }
        Size size = new Size(nodes, depth + 1);
        sizes.put(expression, size);
        return size;
    }

    /** Those that analysis will make, in Presto's dialect too. */
    private static int copiesOfFirst(Expression expression) {
        if (!(expression instanceof UnresolvedFunction call)) {
            return 0;
        }
        String name = call.nameParts().last().toLowerCase(Locale.ROOT);
        if (name.endsWith("_case_of")) {
            return Math.max(0, (call.arguments().size() - 1) / 2 - 1);
        }
        return StringUtils.endsWithAny(name, "nullif", "_between") ? 1 : 0;
    }
}
