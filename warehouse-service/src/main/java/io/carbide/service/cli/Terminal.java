package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What a command sees of its surroundings. Results go to {@code out}, which fails when its reader has gone; progress and
 * messages go to {@code err}.
 *
 * @param bytes where {@code out} leads, for results that are not text; empty if that is a screen
 * @param interactive whether a person is typing and watching
 */
record Terminal(
        InputStream in,
        Writer out,
        Optional<OutputStream> bytes,
        PrintWriter err,
        boolean interactive,
        Map<String, String> environment) {
    private static final String COLUMNS = "COLUMNS";

    static Terminal system() {
        return new Terminal(
                System.in,
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)),
                showsOutput() ? Optional.empty() : Optional.of(new FileOutputStream(FileDescriptor.out)),
                new PrintWriter(System.err, true, UTF_8),
                System.console() != null,
                System.getenv());
    }

    /** The JDK tells only whether input and output are both a terminal. The launcher knows of the output alone. */
    private static boolean showsOutput() {
        return System.console() != null || Boolean.getBoolean("carbide.output-is-terminal");
    }

    /** In cells. Empty unless the results go to a screen, whose width the launcher passes on as {@code COLUMNS}. */
    Optional<Integer> width() {
        return Optional.ofNullable(environment.get(COLUMNS))
                .map(Ints::tryParse)
                .filter(cells -> cells > 0 && bytes.isEmpty());
    }

    /** For a window that has been resized. */
    Terminal withWidth(int cells) {
        Map<String, String> resized = new HashMap<>(environment);
        resized.put(COLUMNS, Integer.toString(cells));
        return new Terminal(in, out, bytes, err, interactive, resized);
    }

    /** Shows control characters as escapes, so that stored text cannot steer the terminal. Line feeds stay. */
    static String printable(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        for (char c : text.toCharArray()) {
            if (c == '\n' || !Character.isISOControl(c)) {
                shown.append(c);
            } else {
                shown.append(
                        switch (c) {
                            case '\t' -> "\\t";
                            case '\r' -> "\\r";
                            default -> String.format(Locale.ROOT, "\\x%02x", (int) c);
                        });
            }
        }
        return shown.toString();
    }

    void warn(String message) {
        err.println("Warning: " + printable(message));
    }

    void reportNotRun(int laterStatements) {
        if (laterStatements > 0) {
            warn(laterStatements + (laterStatements == 1 ? " later statement was" : " later statements were")
                    + " not run");
        }
    }

    void error(String message) {
        err.println("Error: " + printable(message));
    }
}
