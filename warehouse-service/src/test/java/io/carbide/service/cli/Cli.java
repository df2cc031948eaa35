package io.carbide.service.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.Optional;

/** Runs the {@code carbide} command in this JVM and keeps what it printed. */
record Cli(int status, String out, String err) {
    static Cli run(String... arguments) {
        return run("", false, Map.of(), arguments);
    }

    static Cli piping(String input, String... arguments) {
        return run(input, false, Map.of(), arguments);
    }

    static Cli typing(String input, String... arguments) {
        return run(input, true, Map.of(), arguments);
    }

    static Cli withEnvironment(Map<String, String> environment, String... arguments) {
        return run("", false, environment, arguments);
    }

    static Cli onScreen(int width, String... arguments) {
        return run("", true, Map.of("COLUMNS", Integer.toString(width)), arguments);
    }

    static Cli writingTo(OutputStream bytes, String... arguments) {
        return run("", false, Map.of(), bytes, arguments);
    }

    /** All results, text too, go to the stream and are not kept. */
    static Cli redirectedTo(OutputStream target, String... arguments) {
        StringWriter err = new StringWriter();
        int status = Carbide.run(
                new Terminal(
                        InputStream.nullInputStream(),
                        new OutputStreamWriter(target, UTF_8),
                        Optional.of(target),
                        new PrintWriter(err),
                        false,
                        Map.of()),
                arguments);
        return new Cli(status, "", err.toString());
    }

    private static Cli run(String input, boolean interactive, Map<String, String> environment, String... arguments) {
        return run(input, interactive, environment, OutputStream.nullOutputStream(), arguments);
    }

    private static Cli run(
            String input,
            boolean interactive,
            Map<String, String> environment,
            OutputStream bytes,
            String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        InputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
        int status = Carbide.run(
                new Terminal(
                        in,
                        out,
                        interactive ? Optional.empty() : Optional.of(bytes),
                        new PrintWriter(err),
                        interactive,
                        environment),
                arguments);
        return new Cli(status, out.toString(), err.toString());
    }
}
