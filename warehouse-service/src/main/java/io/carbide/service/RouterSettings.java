package io.carbide.service;

import com.google.common.base.Splitter;
import io.carbide.engine.sql.SqlDialect;
import io.carbide.router.RouterConfig;
import io.carbide.router.admission.AdmissionConfig;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.fallback.FallbackConfig;
import io.carbide.router.fallback.JdbcEngineConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Reads the keys that docs/routing.md describes. */
final class RouterSettings {
    private static final int MAX_STATEMENTS = 10_000;
    private static final int MAX_DAYS = 36_500;

    private RouterSettings() {}

    static RouterConfig read(ConfigFile file) {
        long cacheMegabytes = RouterConfig.DEFAULT.resultCacheBytes() >> 20;
        return new RouterConfig(
                admission(file, AdmissionConfig.DEFAULT),
                fallback(file, FallbackConfig.DEFAULT),
                history(file, HistoryConfig.DEFAULT),
                file.number("result-cache.max-megabytes", 0, Integer.MAX_VALUE, cacheMegabytes) << 20);
    }

    private static AdmissionConfig admission(ConfigFile file, AdmissionConfig usual) {
        return new AdmissionConfig(
                (int) file.number("admission.max-running", 1, MAX_STATEMENTS, usual.maxRunning()),
                (int) file.number("admission.max-queued", 0, MAX_STATEMENTS, usual.maxQueued()),
                Duration.ofSeconds(file.number(
                        "admission.timeout-seconds",
                        0,
                        Integer.MAX_VALUE,
                        usual.timeout().toSeconds())));
    }

    private static HistoryConfig history(ConfigFile file, HistoryConfig usual) {
        return new HistoryConfig(
                Duration.ofDays(file.number(
                        "history.retention-days", 1, MAX_DAYS, usual.retention().toDays())),
                (int) file.number("history.max-statements", 0, Integer.MAX_VALUE, usual.maxStatements()),
                file.text("history.mask-literals", "true|false", "true or false")
                        .map(Boolean::parseBoolean)
                        .orElse(usual.masksLiterals()));
    }

    private static FallbackConfig fallback(ConfigFile file, FallbackConfig usual) {
        String names = file.text("fallback.engines", "[a-z0-9_, -]*", "names in small letters, with commas between")
                .orElse("");
        return new FallbackConfig(
                Splitter.on(',').trimResults().omitEmptyStrings().splitToList(names).stream()
                        .distinct()
                        .map(name -> engine(file, name))
                        .toList(),
                (int) file.number("blacklist.failures", 1, Integer.MAX_VALUE, usual.blacklistFailures()),
                Duration.ofMinutes(file.number(
                        "blacklist.expiry-minutes",
                        1,
                        Integer.MAX_VALUE,
                        usual.blacklistExpiry().toMinutes())));
    }

    private static JdbcEngineConfig engine(ConfigFile file, String name) {
        String prefix = "fallback." + name + ".";
        String propertyPrefix = prefix + "property.";
        Map<String, String> properties = new HashMap<>();
        file.section(propertyPrefix, (key, value) -> properties.put(key.substring(propertyPrefix.length()), value));
        return new JdbcEngineConfig(
                name,
                file.requiredText(prefix + "url", "jdbc:.+", "a URL that begins with jdbc:"),
                SqlDialect.valueOf(
                        file.requiredText(prefix + "dialect", "spark|hive|presto|trino", "spark, hive, presto or trino")
                                .toUpperCase(Locale.ROOT)),
                properties,
                file.path(prefix + "driver"));
    }
}
