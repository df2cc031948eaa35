package io.carbide.optimizer;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.carbide.engine.catalyst.Expressions;
import io.carbide.engine.catalyst.Plans;
import io.carbide.engine.interop.Scala;
import java.util.Comparator;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Spares most rows the regular expression that Spark makes of a LIKE with several wildcards.
 *
 * <pre>
 * note LIKE '%special%request_'   becomes   contains(note, 'special') AND note LIKE '%special%request_'
 * </pre>
 *
 * Text that matches a pattern contains each of its words, and both conditions are NULL for the same rows.
 */
public final class FindWordsBeforeMatching implements UnaryOperator<SparkPlan> {
    /** Bytes that are not UTF-8 read as the replacement character, which they do not contain. */
    private static final Splitter WORDS = Splitter.on(CharMatcher.anyOf("%_\uFFFD"));

    @Override
    public SparkPlan apply(SparkPlan plan) {
        return Plans.transformUp(
                plan,
                node -> node instanceof FilterExec
                        ? node.transformExpressionsUp(Scala.rewrite(FindWordsBeforeMatching::rewrite))
                        : node);
    }

    private static Expression rewrite(Expression expression) {
        if (!(expression instanceof Like like
                && like.left() instanceof Attribute
                && like.right() instanceof Literal literal
                && literal.value() instanceof UTF8String pattern
                && pattern.toString().startsWith("%")
                && pattern.toString().indexOf(like.escapeChar()) < 0)) {
            return expression;
        }
        return WORDS.splitToStream(pattern.toString())
                .filter(word -> word.length() > 1)
                .max(Comparator.comparingInt(String::length))
                .<Expression>map(word -> new And(new Contains(like.left(), Expressions.literalOf(word)), like))
                .orElse(like);
    }
}
