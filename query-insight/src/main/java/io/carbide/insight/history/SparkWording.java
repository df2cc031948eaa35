package io.carbide.insight.history;

import com.fasterxml.jackson.databind.JsonNode;
import io.carbide.engine.failure.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells the fixed wording of Spark's errors, from its own catalogue of them. Its thousands of words could be values
 * too, so a word counts only beside a neighbour that it has there.
 */
final class SparkWording {
    private static final Pattern PAIR = Pattern.compile("(?<![<\\w])(?=([A-Za-z]+ [A-Za-z]+)(?![>\\w]))");
    private static final Set<String> PAIRS = new HashSet<>();
    private static final Set<String> ERROR_CLASSES = new HashSet<>();

    static {
        try {
            add(Failures.sparksCatalogue());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private SparkWording() {}

    private static void add(JsonNode errors) {
        errors.fieldNames().forEachRemaining(ERROR_CLASSES::add);
        for (JsonNode error : errors) {
            for (JsonNode line : error.path("message")) {
                Matcher pair = PAIR.matcher(line.asText());
                while (pair.find()) {
                    PAIRS.add(pair.group(1));
                }
            }
            add(error.path("subClass"));
        }
    }

    /** Whether the word between these positions of a message is Spark's own. */
    static boolean holds(String message, int start, int end) {
        if (start > 0
                && end < message.length()
                && "[.".indexOf(message.charAt(start - 1)) >= 0
                && ".]".indexOf(message.charAt(end)) >= 0) {
            return ERROR_CLASSES.contains(message.substring(start, end));
        }
        int before = start - 1;
        while (before > 0 && Character.isLetter(message.charAt(before - 1))) {
            before--;
        }
        int after = end + 1;
        while (after < message.length() && Character.isLetter(message.charAt(after))) {
            after++;
        }
        return (start > 0 && PAIRS.contains(message.substring(before, end)))
                || (end < message.length() && PAIRS.contains(message.substring(start, after)));
    }
}
