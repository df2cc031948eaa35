package io.carbide.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A Carbide to time: this one, or an earlier release.
 *
 * @param name how the report calls it
 * @param folder the name of the folder that holds its tables
 * @param settings lines that its configuration file always has
 */
record Build(String name, String folder, Program program, String settings) {
    static Build current() {
        return new Build(Copy.CARBIDE, "carbide", Program.carbide(), "");
    }

    static Build release(String label, Program program) {
        return new Build("release " + label, "release-" + label, program, "");
    }

    Build configured(String lines) {
        return new Build(name, folder, program, lines);
    }

    /** @param configuration more lines for the configuration file */
    ServerJvm serve(Path parent, String heap, String configuration) {
        try {
            Path data = Files.createDirectories(parent.resolve(folder));
            // The Parquet files that tables are made of lie beside the data folders.
            Path file = Files.writeString(
                    data.resolve("carbide.properties"), "allow.folders = " + parent + "\n" + settings + configuration);
            return new ServerJvm(
                    program.with("serve", "--data", data.toString(), "--port", "0", "--config", file.toString()),
                    data,
                    heap);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
