package io.carbide.ingest.file;

import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Compares and tidies column names as people write them. */
public final class Names {
    private static final Pattern NOT_WORD = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

    private Names() {}

    /** The same for names that differ only in case, spaces and punctuation: "Cell ID", "cellId" and "cell_id". */
    public static String key(String name) {
        return NOT_WORD.matcher(folded(name)).replaceAll("");
    }

    /** The name of the column to create for a header: "Cell ID" gives "cell_id". */
    public static String column(String header) {
        return CharMatcher.is('_').trimFrom(NOT_WORD.matcher(folded(header)).replaceAll("_"));
    }

    private static String folded(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    }
}
