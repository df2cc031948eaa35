package io.carbide.system;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Output as a page of the manual shows it. It must equal the real output, except that three dots stand for any text,
 * and that durations, readings of the clock and the widths of columns may differ.
 */
record ShownOutput(String text) {
    private static final Pattern DURATION = Pattern.compile("\\b\\d[\\d,.]* (ms|s|rows?/s)\\b");

    /** The times in the pages' own data lie in 2025 or before. */
    private static final Pattern CLOCK = Pattern.compile("\\b(?!201|202[0-5])2\\d{3}-\\d\\d-\\d\\d \\d\\d:[\\d:.]+");

    boolean matches(String output) {
        String pattern = Stream.of(normalize(text).split("\\s*\\.{3}\\s*", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*", "(?s)", ""));
        return normalize(output).matches(pattern);
    }

    private static String normalize(String output) {
        String timeless =
                CLOCK.matcher(DURATION.matcher(output).replaceAll("DURATION")).replaceAll("CLOCK");
        return timeless.lines()
                .map(line -> line.strip().replaceAll(" +", " ").replaceAll("--+", "--"))
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n"));
    }
}
