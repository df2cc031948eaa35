package io.carbide.presto.function;

import io.carbide.state.error.ErrorCode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Presto's LIKE patterns, in which nothing escapes unless the statement names a character for it. */
public final class LikePattern {
    private LikePattern() {}

    public static Pattern compile(String pattern, @Nullable String escape) {
        return Pattern.compile(
                org.apache.spark.sql.catalyst.util.StringUtils.escapeLikeRegex(forSpark(pattern, escape), '\\'));
    }

    /** The same pattern with a backslash as its escape. */
    static String forSpark(String pattern, @Nullable String escape) {
        if (escape != null && escape.length() != 1) {
            throw ErrorCode.INVALID_VALUE.error("The ESCAPE of LIKE must be one character");
        }
        StringBuilder result = new StringBuilder();
        for (int at = 0; at < pattern.length(); at++) {
            boolean escaped = escape != null && pattern.startsWith(escape, at);
            if (escaped && (++at == pattern.length() || ("%_" + escape).indexOf(pattern.charAt(at)) < 0)) {
                throw ErrorCode.INVALID_VALUE.error(
                        "In a LIKE pattern, %s must be followed by %%, _ or itself", escape);
            }
            char next = pattern.charAt(at);
            result.append(next == '\\' || (escaped && (next == '%' || next == '_')) ? "\\" : "")
                    .append(next);
        }
        return result.toString();
    }
}
