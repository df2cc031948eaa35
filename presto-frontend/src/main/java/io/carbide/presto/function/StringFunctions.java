package io.carbide.presto.function;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Text for the {@link Library}. Lengths and positions count code points, from 1. */
final class StringFunctions {
    private static final int MAX_PADDED = 1 << 20;

    private StringFunctions() {}

    static long length(String text) {
        return text.codePointCount(0, text.length());
    }

    static String lower(String text) {
        return of(text.codePoints().map(Character::toLowerCase));
    }

    static String upper(String text) {
        return of(text.codePoints().map(Character::toUpperCase));
    }

    static String trim(String text) {
        return text.strip();
    }

    static String ltrim(String text) {
        return text.stripLeading();
    }

    static String rtrim(String text) {
        return text.stripTrailing();
    }

    static String trim(String text, String characters) {
        return rtrim(ltrim(text, characters), characters);
    }

    static String ltrim(String text, String characters) {
        return of(text.codePoints().dropWhile(character -> characters.indexOf(character) >= 0));
    }

    static String rtrim(String text, String characters) {
        return StringUtils.reverse(ltrim(StringUtils.reverse(text), characters));
    }

    static String substr(String text, long start) {
        return substr(text, start, Long.MAX_VALUE);
    }

    static String substr(String text, long start, long length) {
        long size = length(text);
        long from = start > 0 ? start - 1 : size + start;
        if (from < 0 || from >= size || length <= 0) {
            return "";
        }
        int begin = text.offsetByCodePoints(0, (int) from);
        return text.substring(begin, text.offsetByCodePoints(begin, (int) Math.min(length, size - from)));
    }

    static String replace(String text, String sought) {
        return replace(text, sought, "");
    }

    static String replace(String text, String sought, String replacement) {
        return sought.isEmpty()
                ? text.codePoints()
                        .mapToObj(each -> Character.toString(each) + replacement)
                        .collect(Collectors.joining("", replacement, ""))
                : text.replace(sought, replacement);
    }

    static long strpos(String text, String sought) {
        int index = text.indexOf(sought);
        return index < 0 ? 0 : text.codePointCount(0, index) + 1;
    }

    static String lpad(String text, long size, String padding) {
        return padding(text, size, padding) + substr(text, 1, size);
    }

    static String rpad(String text, long size, String padding) {
        return substr(text, 1, size) + padding(text, size, padding);
    }

    private static String padding(String text, long size, String padding) {
        checkArgument(size >= 0 && size <= MAX_PADDED, "the size must be from 0 to %s", MAX_PADDED);
        checkArgument(!padding.isEmpty(), "the padding is empty");
        long missing = Math.max(0, size - length(text));
        return substr(padding.repeat((int) (missing / length(padding)) + 1), 1, missing);
    }

    static String chr(long codePoint) {
        return Character.toString(Math.toIntExact(codePoint));
    }

    static int codepoint(String character) {
        checkArgument(length(character) == 1, "'%s' is not one character", character);
        return character.codePointAt(0);
    }

    static List<String> split(Dialect dialect, String text, String delimiter) {
        return split(dialect, text, delimiter, Integer.MAX_VALUE);
    }

    static List<String> split(Dialect dialect, String text, String delimiter, long limit) {
        checkArgument(limit > 0, "the limit must be positive");
        checkArgument(!delimiter.isEmpty() || !dialect.isTrino(), "the delimiter is empty");
        return delimiter.isEmpty()
                ? List.of(text.split("(?<=.)", Math.toIntExact(limit)))
                : Splitter.on(delimiter).limit(Math.toIntExact(limit)).splitToList(text);
    }

    static @Nullable String splitPart(String text, String delimiter, long position) {
        checkArgument(position > 0, "positions start at 1");
        if (delimiter.isEmpty()) {
            return position > length(text) ? null : substr(text, position, 1);
        }
        return Iterables.get(Splitter.on(delimiter).split(text), Ints.saturatedCast(position - 1), null);
    }

    private static String of(IntStream codePoints) {
        int[] all = codePoints.toArray();
        return new String(all, 0, all.length);
    }
}
