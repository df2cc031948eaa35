package io.carbide.engine;

import java.nio.file.Path;
import java.util.Map;

/**
 * How to start the engine.
 *
 * @param sparkSettings Spark settings that override Carbide's defaults
 */
public record EngineConfig(Path dataFolder, Map<String, String> sparkSettings) {
    public EngineConfig {
        sparkSettings = Map.copyOf(sparkSettings);
    }

    public static EngineConfig of(Path dataFolder) {
        return new EngineConfig(dataFolder, Map.of());
    }
}
