package io.carbide.router.session;

import com.google.common.base.Preconditions;
import io.carbide.engine.ErrorCode;
import io.carbide.engine.Scala;
import io.carbide.engine.Setting;
import java.util.Arrays;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SQLConf;

/** The settings that clients may change: Carbide's own, and those of Spark's that tune a query and reach nothing else. */
public final class SettingGuard {
    private static final int MAX_SHUFFLE_PARTITIONS = 100_000;
    private static final Pattern SPARK_SETTINGS = Pattern.compile(
            "spark\\.sql\\.(?:"
                    + "(?:adaptive|cbo|statistics\\.histogram|optimizer\\.dynamicPartitionPruning)\\..+"
                    + "|autoBroadcastJoinThreshold|broadcastTimeout|shuffle\\.partitions|join\\.preferSortMergeJoin|crossJoin\\.enabled"
                    + "|sources\\.bucketing\\.enabled|codegen\\.wholeStage|exchange\\.reuse|session\\.timeZone|ansi\\.enabled)");

    private SettingGuard() {}

    public static void checkKey(String key) {
        if (own(key).isEmpty()
                && !(SPARK_SETTINGS.matcher(key).matches() && SQLConf.get().isModifiable(key))) {
            throw ErrorCode.INVALID_SETTING.error(
                    "%s is not a setting that a client can use; SET lists some that are", key);
        }
    }

    public static void apply(String key, String value, SQLConf conf) {
        checkKey(key);
        own(key).filter(setting -> !setting.accepts(value)).ifPresent(setting -> {
            throw ErrorCode.INVALID_SETTING.error("%s must be %s, not '%s'", key, setting.expected(), value);
        });
        try {
            if (key.endsWith("shuffle.partitions") || key.endsWith("PartitionNum")) {
                Preconditions.checkArgument(
                        Long.parseLong(value.strip()) <= MAX_SHUFFLE_PARTITIONS,
                        "the limit is %s",
                        MAX_SHUFFLE_PARTITIONS);
            }
            conf.setConfString(key, value);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_SETTING.error("Cannot set %s to '%s': %s", key, value, e.getMessage());
        }
    }

    public static String valueOf(String key, SQLConf conf) {
        return own(key).map(setting -> setting.valueIn(conf)).orElseGet(() -> conf.getConfString(key));
    }

    /** Carbide's settings, and those of Spark's that have been set. The server's own configuration stays hidden. */
    public static SortedMap<String, String> visible(SQLConf conf) {
        SortedMap<String, String> settings = new TreeMap<>(Scala.map(conf.getAllConfs()));
        settings.keySet().removeIf(key -> !SPARK_SETTINGS.matcher(key).matches());
        Arrays.stream(Setting.values()).forEach(setting -> settings.put(setting.key(), setting.valueIn(conf)));
        return settings;
    }

    private static Optional<Setting> own(String key) {
        return Arrays.stream(Setting.values())
                .filter(setting -> setting.key().equals(key))
                .findAny();
    }
}
