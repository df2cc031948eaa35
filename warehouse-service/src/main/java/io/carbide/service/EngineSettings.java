package io.carbide.service;

import io.carbide.engine.EngineConfig;
import io.carbide.state.database.PostgresConfig;
import io.carbide.state.storage.Location;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The keys that say where Carbide keeps things and where Spark runs. */
final class EngineSettings {
    private EngineSettings() {}

    static EngineConfig read(ConfigFile file) {
        return new EngineConfig(
                file.path("server.data").orElse(Path.of("carbide-data")),
                file.section("spark.", SparkSettings::check),
                file.text("storage.warehouse", "/.+|hdfs://[^/]+/.+", "an absolute path or hdfs://HOST:PORT/FOLDER")
                        .map(Location::of),
                postgres(file),
                file.text(
                        "metastore.uris", "(thrift://[^,\\s]+:\\d+,?)+", "thrift://HOST:PORT, or several with commas"));
    }

    private static Optional<PostgresConfig> postgres(ConfigFile file) {
        String url = "jdbc:postgresql://HOST:PORT/DATABASE";
        Optional<String> user = file.text("state.user", ".+", "a name");
        Optional<String> password = file.text("state.password", ".*", "one line");
        Duration lease = Duration.ofSeconds(file.number("state.lease-seconds", 3, 3600, 20));
        Optional<String> given = user.isPresent() || password.isPresent()
                ? Optional.of(file.requiredText("state.url", "jdbc:postgresql:.+", url))
                : file.text("state.url", "jdbc:postgresql:.+", url);
        return given.map(text -> new PostgresConfig(text, user.orElse("carbide"), password.orElse(""), lease));
    }
}
