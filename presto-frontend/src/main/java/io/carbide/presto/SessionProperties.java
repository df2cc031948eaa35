package io.carbide.presto;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.carbide.engine.statement.Setting;
import io.carbide.state.error.ErrorCode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SQLConf;

/** A client's session properties: the dialect, time limits, and the pipeline's settings under their usual names. */
final class SessionProperties {
    private static final String DIALECT = Setting.DIALECT.key();
    private static final String RUN_TIME = "query_max_run_time";
    private static final Set<String> TIME_LIMITS = Set.of(RUN_TIME, "query_max_execution_time");
    private static final Pattern LENGTH = Pattern.compile("\\s*(\\d{1,9}(?:\\.\\d+)?)\\s*(ms|s|m|h|d)\\s*");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private final Map<String, String> values;

    SessionProperties(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    boolean usesSparkDialect() {
        String dialect = values.getOrDefault(DIALECT, "presto").toLowerCase(Locale.ROOT);
        if (!Set.of("presto", "trino", "spark").contains(dialect)) {
            throw ErrorCode.INVALID_SETTING.error("%s must be presto or spark, not '%s'", DIALECT, dialect);
        }
        return dialect.equals("spark");
    }

    Optional<Duration> timeLimit() {
        return TIME_LIMITS.stream()
                .filter(values::containsKey)
                .map(this::length)
                .min(Comparator.naturalOrder());
    }

    private Duration length(String name) {
        Matcher parts = LENGTH.matcher(values.getOrDefault(name, ""));
        if (!parts.matches()) {
            throw ErrorCode.INVALID_SETTING.error(
                    "%s must be a time such as 30s or 5m, not '%s'", name, values.get(name));
        }
        return Duration.ofMillis(
                (long) (Double.parseDouble(parts.group(1)) * requireNonNull(MILLIS.get(parts.group(2)))));
    }

    /** What the pipeline is given, and checks. */
    Map<String, String> settings() {
        return Maps.filterKeys(values, SessionProperties::isSetting);
    }

    /** The other properties tune Presto's own engine. Programs that set them keep working, with a warning. */
    List<String> warnings() {
        return values.keySet().stream()
                .filter(name -> !isSetting(name) && !name.equals(DIALECT) && !TIME_LIMITS.contains(name))
                .sorted()
                .map(name -> "The session property " + name + " has no effect in Carbide")
                .toList();
    }

    private static boolean isSetting(String name) {
        return (name.startsWith("carbide.") || name.startsWith("spark.")) && !name.equals(DIALECT);
    }

    /** The rows of SHOW SESSION: every property's default, whether or not it is set. */
    SortedMap<String, String> defaults() {
        SortedMap<String, String> defaults = new TreeMap<>(Maps.transformValues(values, value -> ""));
        TIME_LIMITS.forEach(name -> defaults.put(name, ""));
        Arrays.stream(Setting.values()).forEach(setting -> defaults.put(setting.key(), setting.valueIn(new SQLConf())));
        defaults.put(DIALECT, "presto");
        return defaults;
    }

    String valueOr(String name, String otherwise) {
        return values.getOrDefault(name, otherwise);
    }
}
