package io.carbide.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.IOUtils;

/** The release that is running. The build takes its version from the pom. */
public final class Release {
    private Release() {}

    public static String version() {
        try {
            return IOUtils.resourceToString("/io/carbide/state/version.txt", StandardCharsets.UTF_8)
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
