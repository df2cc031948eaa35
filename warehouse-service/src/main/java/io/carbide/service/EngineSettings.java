package io.carbide.service;

import io.carbide.engine.EngineConfig;
import io.carbide.engine.statement.Setting;
import io.carbide.state.database.PostgresConfig;
import io.carbide.state.storage.Location;
import io.carbide.store.remote.LocalDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The keys that say where Carbide keeps things and where Spark runs. */
final class EngineSettings {
    private EngineSettings() {}

    static EngineConfig read(ConfigFile file) {
        Map<String, String> spark = new HashMap<>(file.section("spark.", SparkSettings::check));
        long cache = file.number("storage.cache-megabytes", 64, 1 << 24, LocalDisk.DEFAULT_CACHE_MEGABYTES);
        if (cache != LocalDisk.DEFAULT_CACHE_MEGABYTES) {
            spark.put(LocalDisk.CACHE_MEGABYTES, String.valueOf(cache));
        }
        file.text("hive.listings", "hive|spark", "hive or spark")
                .ifPresent(shapes -> spark.put(Setting.HIVE_LISTINGS.key(), shapes));
        return new EngineConfig(
                file.path("server.data").orElse(Path.of("carbide-data")),
                spark,
                file.text("storage.warehouse", Location.PATTERN, Location.FORMS).map(Location::of),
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
        return given.map(text -> new PostgresConfig(text, user.orElse("carbide"), password.orElse(""), lease, false));
    }
}
