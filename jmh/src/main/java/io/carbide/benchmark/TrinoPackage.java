package io.carbide.benchmark;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/**
 * Trino's server from conda-forge.
 *
 * @param folder where it is installed
 * @param installer the command that stands for {@code micromamba}
 */
record TrinoPackage(Path folder, String installer) {
    private static final String VERSION = "434";

    static TrinoPackage in(Path data) {
        return new TrinoPackage(data.toAbsolutePath().resolve("programs/trino-" + VERSION), "micromamba");
    }

    /** Holds {@code lib} and {@code plugin}. */
    Path home() {
        return folder.resolve("opt/trino-server");
    }

    /** Does nothing if Trino is there. */
    void install() throws IOException {
        if (Files.isDirectory(home())) {
            return;
        }
        Progress.say("Installing Trino " + VERSION + " in " + folder);
        try {
            Process process = new ProcessBuilder(
                            installer,
                            "create",
                            "--quiet",
                            "--yes",
                            "--prefix=" + folder,
                            "--override-channels",
                            "--channel=conda-forge",
                            "trino-server=" + VERSION)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.INHERIT)
                    .start();
            if (process.onExit().join().exitValue() != 0) {
                FileUtils.deleteQuietly(folder.toFile());
                throw new IOException(installer + " ended with status " + process.exitValue());
            }
        } catch (IOException e) {
            throw new IOException(
                    "Cannot install Trino %s: %s. Put micromamba on the PATH, or unpack Trino's server as %s"
                            .formatted(VERSION, e.getMessage(), home()),
                    e);
        }
    }
}
