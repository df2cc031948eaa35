package io.carbide.governance.ranger;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;

/** Where the policies of a Hive service in Apache Ranger come from. */
public sealed interface RangerConfig {
    /** The service's name in Ranger. */
    String service();

    /** A file that Ranger Admin has exported, or that a plugin has cached. */
    record FromFile(String service, Path file) implements RangerConfig {}

    /** @param user empty where Ranger Admin lets plugins download policies without signing in */
    record FromAdmin(String service, URI url, String user, String password, Duration interval) implements RangerConfig {
        @Override
        public String toString() {
            return url.toString();
        }
    }
}
