package io.carbide.engine.released;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.StringSplit;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Splits text at the empty pattern as at any other.
 *
 * <pre>
 * split('ab', '')   is ['a', 'b', ''],   and split('abc', '', 2)   is ['a', 'bc'],   where Spark 3.5 has ['a', 'b']
 * </pre>
 *
 * Other patterns are unchanged. Unlike Spark 3.1, it never cuts a character in half.
 */
record SplitAsReleased() implements Adjustment {
    private static final UTF8String BETWEEN_CHARACTERS = UTF8String.fromString("(?![\\uDC00-\\uDFFF])");

    static Expression rewrite(Expression call) {
        return call instanceof StringSplit ? new SplitAsReleased().ofText(call, 1) : call;
    }

    @Override
    public Object apply(Object pattern) {
        return ((UTF8String) pattern).numBytes() == 0 ? BETWEEN_CHARACTERS : pattern;
    }
}
