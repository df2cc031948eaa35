package io.carbide.store.text;

import com.google.common.base.CharMatcher;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Gives text a form that no change of case alters, whether by Spark's rules in any locale, by Presto's or by those of a regular
 * expression. Each character is folded by itself, so the form of a part of a text is a part of the text's form.
 *
 * <pre>
 * Straße, STRASSE   give   strasse          ΟΔΟΣ, οδος   give   οδοσ          İ, I, ı   give   i
 * </pre>
 */
public final class CaseFolding {
    /** No script with cases lies beyond. */
    private static final int CASED = 0x20000;

    /** Changes of case add and remove these accents. */
    private static final CharMatcher COMBINING = CharMatcher.inRange('\u0300', '\u036F');

    /** Lithuanian takes these apart in lower case. */
    private static final CharMatcher ACCENTED_I = CharMatcher.anyOf("ìíĩ");

    /** By code point. Null where it stays as it is. */
    private static final @Nullable String[] FOLDED = new String[CASED];

    static {
        Arrays.setAll(FOLDED, CaseFolding::foldingOf);
    }

    /** Differs under a Java that knows other letters. */
    public static final int VERSION = Arrays.hashCode(FOLDED);

    private CaseFolding() {}

    private static @Nullable String foldingOf(int point) {
        if (point >= 0x370 && !Character.isLowerCase(point) && Character.toLowerCase(point) == point) {
            return null;
        }
        String original = Character.toString(point);
        String cased =
                original.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
        String folded = ACCENTED_I.replaceFrom(COMBINING.removeFrom(cased), 'i');
        return folded.equals(original) ? null : folded;
    }

    public static String fold(String text) {
        if (CharMatcher.ascii().matchesAllOf(text)) {
            return text.toLowerCase(Locale.ROOT);
        }
        StringBuilder result = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            String folded = point < CASED ? FOLDED[point] : null;
            if (folded == null) {
                result.appendCodePoint(point);
            } else {
                result.append(folded);
            }
            at += Character.charCount(point);
        }
        return result.toString();
    }
}
