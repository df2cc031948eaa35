package io.carbide.service;

import io.carbide.engine.internals.SparkConfigs;
import java.util.List;
import java.util.Set;
import org.apache.spark.internal.config.ConfigEntry;

/** Checks settings against Spark's own declarations. Spark itself ignores a misspelt key in silence. */
final class SparkSettings {
    /** Families whose keys Spark hands on, or reads without declaring them. */
    private static final List<String> OPEN_FAMILIES =
            List.of("spark.hadoop.", "spark.executorEnv.", "spark.yarn.", "spark.kubernetes.", "spark.ssl.");

    private static final Set<String> UNDECLARED =
            Set.of("spark.master", "spark.app.name", "spark.local.dir", "spark.default.parallelism");

    private SparkSettings() {}

    static void check(String key, String value) {
        if (UNDECLARED.contains(key) || OPEN_FAMILIES.stream().anyMatch(key::startsWith)) {
            return;
        }
        if (key.equals("spark.driver.memory")) {
            throw new IllegalArgumentException(
                    key + " has no effect, since the server is the driver. Use CARBIDE_JAVA_OPTS=-Xmx" + value);
        }
        ConfigEntry<?> entry = SparkConfigs.find(key)
                .orElseThrow(() -> new IllegalArgumentException("unknown key " + key + ". Spark has no such setting"));
        try {
            entry.valueConverter().apply(value);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(key + " cannot be '" + value + "': " + e.getMessage(), e);
        }
    }
}
