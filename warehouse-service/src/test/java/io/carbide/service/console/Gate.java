package io.carbide.service.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Holds a statement in the server's process until the test lets it pass. The two talk through files in a folder. */
public record Gate(Path folder) {
    private static final String OPEN = "open";

    static Gate in(Path parent) throws IOException {
        return new Gate(Files.createTempDirectory(parent, "gate"));
    }

    /** Called through {@code reflect}, as is the next. */
    public static String arrive(String folder, String name) throws IOException {
        Files.writeString(Path.of(folder, "arrived-" + name), "");
        return name;
    }

    public static String pass(String folder, String name) throws IOException, InterruptedException {
        arrive(folder, name);
        while (!Files.exists(Path.of(folder, OPEN))) {
            Thread.sleep(20);
        }
        return name;
    }

    /** An expression that notes its row's arrival, and gives the value as text. */
    String noting(String value) {
        return call("arrive", value);
    }

    /** The same, but it waits until the gate is open. */
    String holding(String value) {
        return call("pass", value);
    }

    private String call(String method, String value) {
        return "reflect('%s', '%s', '%s', string(%s))".formatted(Gate.class.getName(), method, folder, value);
    }

    void awaitArrivals(int count) {
        Browser.eventually(() -> {
            try (Stream<Path> files = Files.list(folder)) {
                assertThat(files).hasSize(count);
            }
        });
    }

    void open() throws IOException {
        Files.writeString(folder.resolve(OPEN), "");
    }
}
