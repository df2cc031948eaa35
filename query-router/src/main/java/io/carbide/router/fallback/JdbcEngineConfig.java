package io.carbide.router.fallback;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.state.error.ErrorCode;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An engine that shares Carbide's metastore.
 *
 * @param name the route of the replies that it gives
 * @param properties for the driver, such as {@code user} and {@code password}
 * @param driver a jar, or a folder of jars, with the driver and all that it needs; empty if it is on the class path
 */
public record JdbcEngineConfig(
        String name, String url, SqlDialect dialect, Map<String, String> properties, Optional<Path> driver) {
    public JdbcEngineConfig {
        if (!name.matches("[a-z][a-z0-9_-]{0,63}")
                || Set.of("lookup", "cache", "spark", Fallback.CAUTIOUS).contains(name)) {
            throw ErrorCode.INVALID_SETTING.error(
                    "'%s' cannot name a fallback engine. Use small letters, digits, - and _, and no name of Carbide's own routes",
                    name);
        }
        properties = Map.copyOf(properties);
    }

    /** The address and the properties may hold a password. */
    @Override
    public String toString() {
        return name;
    }
}
