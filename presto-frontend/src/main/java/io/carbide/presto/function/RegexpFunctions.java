package io.carbide.presto.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Preconditions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Regular expressions for the {@link Library}. Presto's have Java's syntax. */
final class RegexpFunctions {
    private static final Cache<String, Pattern> PATTERNS =
            Caffeine.newBuilder().maximumSize(1000).build();

    private RegexpFunctions() {}

    static boolean regexpLike(String text, String pattern) {
        return matcher(text, pattern).find();
    }

    static @Nullable String regexpExtract(String text, String pattern) {
        return regexpExtract(text, pattern, 0);
    }

    static @Nullable String regexpExtract(String text, String pattern, long group) {
        Matcher matcher = withGroup(text, pattern, group);
        return matcher.find() ? matcher.group((int) group) : null;
    }

    static List<String> regexpExtractAll(String text, String pattern) {
        return regexpExtractAll(text, pattern, 0);
    }

    static List<String> regexpExtractAll(String text, String pattern, long group) {
        return withGroup(text, pattern, group)
                .results()
                .map(match -> match.group((int) group))
                .toList();
    }

    static String regexpReplace(String text, String pattern) {
        return regexpReplace(text, pattern, "");
    }

    static String regexpReplace(String text, String pattern, String replacement) {
        return matcher(text, pattern).replaceAll(replacement);
    }

    /** Unlike Java's split, keeps the empty part before a match of no width. */
    static List<String> regexpSplit(String text, String pattern) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (Matcher matcher = matcher(text, pattern); matcher.find(); start = matcher.end()) {
            parts.add(text.substring(start, matcher.start()));
        }
        parts.add(text.substring(start));
        return parts;
    }

    private static Matcher withGroup(String text, String pattern, long group) {
        Matcher matcher = matcher(text, pattern);
        Preconditions.checkArgument(group >= 0 && group <= matcher.groupCount(), "the pattern has no group %s", group);
        return matcher;
    }

    private static Matcher matcher(String text, String pattern) {
        return PATTERNS.get(pattern, Pattern::compile).matcher(text);
    }
}
