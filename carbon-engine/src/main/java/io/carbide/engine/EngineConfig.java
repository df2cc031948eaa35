package io.carbide.engine;

import io.carbide.state.database.PostgresConfig;
import io.carbide.state.error.ErrorCode;
import io.carbide.state.storage.Location;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * How to start the engine. What is not given lies in the data folder.
 *
 * @param sparkSettings Spark settings that override Carbide's defaults
 * @param warehouse where the tables' files lie
 * @param postgres holds the state database, and the metastore unless that is given
 * @param metastoreUris the Thrift addresses of an existing Hive metastore
 */
public record EngineConfig(
        Path dataFolder,
        Map<String, String> sparkSettings,
        Optional<Location> warehouse,
        Optional<PostgresConfig> postgres,
        Optional<String> metastoreUris) {
    public EngineConfig {
        sparkSettings = Map.copyOf(sparkSettings);
    }

    public EngineConfig(Path dataFolder, Map<String, String> sparkSettings) {
        this(dataFolder, sparkSettings, Optional.empty(), Optional.empty(), Optional.empty());
    }

    public static EngineConfig of(Path dataFolder) {
        return new EngineConfig(dataFolder, Map.of());
    }

    public EngineConfig withDataFolder(Path folder) {
        return new EngineConfig(folder, sparkSettings, warehouse, postgres, metastoreUris);
    }

    /** For a server that follows the writer of the same state database. */
    public EngineConfig readOnly() {
        PostgresConfig shared = postgres.orElseThrow(
                () -> ErrorCode.INVALID_SETTING.error(
                        "A read-only server shares the writer's state database, which must be in PostgreSQL. Give both the same state.url and storage.warehouse"));
        return new EngineConfig(dataFolder, sparkSettings, warehouse, Optional.of(shared.readOnly()), metastoreUris);
    }
}
