package io.carbide.router.fallback;

import java.time.Duration;
import java.util.List;

/**
 * Where failed queries go.
 *
 * @param engines tried in this order, after Spark
 * @param blacklistFailures a shape skips an engine on which it has failed this many times in a row
 * @param blacklistExpiry for this long after the last of them
 */
public record FallbackConfig(List<JdbcEngineConfig> engines, int blacklistFailures, Duration blacklistExpiry) {
    public static final FallbackConfig DEFAULT = new FallbackConfig(List.of(), 3, Duration.ofDays(1));

    public FallbackConfig {
        engines = List.copyOf(engines);
    }
}
