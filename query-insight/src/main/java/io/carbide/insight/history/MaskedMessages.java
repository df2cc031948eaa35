package io.carbide.insight.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Takes the values out of error messages.
 *
 * <pre>
 * The value 'Ann Lee' cannot be cast   becomes   The value '?' cannot be cast
 * </pre>
 *
 * A message can quote a stored row as easily as a literal, in any form, so values cannot be recognized. It goes the
 * other way round: only what is known to be harmless stays.
 */
final class MaskedMessages {
    /** The common words of Carbide's, Spark's and the operating system's messages. */
    private static final Set<String> VOCABULARY = readVocabulary();

    private static final Pattern PART = Pattern.compile("(?m)(?<harmless>^\\tat [\\w.$/<>@-]++\\([\\w .$:<>]*+\\)$"
            + "|\\b(?:javax?|scala|org|com|io)\\.[\\w.$]{1,200}(?:Exception|Error)\\b"
            + "|at line \\d{1,7}, column \\d{1,7}$)"
            + "|[[^\\s\\p{Punct}]_]++");
    private static final Pattern RUN_OF_MARKS = Pattern.compile("\\?[? .:@/+-]*\\?");

    private MaskedMessages() {}

    private static Set<String> readVocabulary() {
        try {
            String words = Resources.toString(Resources.getResource(MaskedMessages.class, "message-words.txt"), UTF_8);
            return Set.of(words.toUpperCase(Locale.ROOT).split("\\s+"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @param names more words to keep, in capitals */
    static String mask(String message, Set<String> names) {
        String masked = PART.matcher(message).replaceAll(part -> {
            String word = part.group().toUpperCase(Locale.ROOT);
            boolean isHarmless = part.group(1) != null
                    || VOCABULARY.contains(word)
                    || names.contains(word)
                    || SparkWording.holds(message, part.start(), part.end());
            return isHarmless ? "$0" : "?";
        });
        return RUN_OF_MARKS.matcher(masked).replaceAll("?");
    }
}
