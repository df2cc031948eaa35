package io.carbide.governance.settings;

import static java.util.Map.entry;

import com.google.common.base.Preconditions;
import io.carbide.engine.interop.Scala;
import io.carbide.engine.statement.Setting;
import io.carbide.state.error.CarbideException;
import io.carbide.state.error.ErrorCode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * Decides what becomes of each setting that a client sends. By default Carbide's own and those of Spark's that only tune
 * a query are allowed, some of them within a range, and all others are blocked.
 *
 * @param overrides the configuration's rules, by key
 */
public record SettingPolicy(Map<String, SettingRule> overrides) {
    private static final SQLConf DECLARED = new SQLConf();

    private static final Pattern TUNING = Pattern.compile(
            "spark\\.sql\\.(?:"
                    + "(?:adaptive|cbo|statistics\\.histogram|optimizer\\.dynamicPartitionPruning)\\.(?!logLevel|customCostEvaluatorClass).+"
                    + "|optimizer\\.(?:runtime\\.bloomFilter\\..+|runtimeFilter\\.number\\.threshold|windowGroupLimitThreshold)"
                    + "|shuffledHashJoinFactor|execution\\.replaceHashWithSortAgg|legacy\\.interval\\.enabled"
                    + "|autoBroadcastJoinThreshold|broadcastTimeout|shuffle\\.partitions|join\\.preferSortMergeJoin|crossJoin\\.enabled"
                    + "|sources\\.(?:bucketing\\.enabled|partitionOverwriteMode)|codegen\\.wholeStage|exchange\\.reuse|session\\.timeZone|ansi\\.enabled)");

    /** Scripts that were written for other engines set these. They run on, with a warning. */
    private static final Pattern OTHER_ENGINES =
            Pattern.compile("(?:hive|mapred|mapreduce|tez|yarn|dfs|fs|io|parquet|orc|carbon|spark(?!\\.sql\\.))\\..+");

    /** Spark still reads these, but declares them without {@code legacy}. */
    private static final Pattern RENAMED =
            Pattern.compile("^spark\\.sql\\.legacy\\.((?:parquet|avro)\\.\\w+RebaseModeIn(?:Read|Write))$");

    private static final Pattern SETS_SECRET = Pattern.compile(
            "(?is)(?:\\s|--[^\\n]*+|/\\*.*?\\*/)*+SET\\b[^=]{0,200}(?:secret|password|token|credential|\\.key)[^=]{0,200}=");

    private static final String TOO_MANY_TASKS =
            "each partition is a task, and too many keep other users' statements waiting";

    private static final String LARGE_FILTERS = "Bloom filters are held in the server's memory, which all users share";

    private record Limit(SettingRule.Clamp range, String risk) {
        Limit(String lowest, String highest, String risk) {
            this(new SettingRule.Clamp(lowest, highest), risk);
        }
    }

    private static final Limit PARTITIONS = new Limit("1", "10000", TOO_MANY_TASKS);
    private static final Limit BROADCAST =
            new Limit("-1", "256m", "a broadcast table is held in the server's memory, which all users share");
    private static final Limit FILTER_BITS = new Limit("1", "67108864", LARGE_FILTERS);
    private static final Limit FILTER_ITEMS = new Limit("1", "4000000", LARGE_FILTERS);

    private static final Map<String, Limit> LIMITS = Map.ofEntries(
            entry("spark.sql.shuffle.partitions", PARTITIONS),
            entry("spark.sql.adaptive.coalescePartitions.initialPartitionNum", PARTITIONS),
            entry("spark.sql.adaptive.coalescePartitions.minPartitionNum", PARTITIONS),
            entry("spark.sql.autoBroadcastJoinThreshold", BROADCAST),
            entry("spark.sql.adaptive.autoBroadcastJoinThreshold", BROADCAST),
            entry(
                    "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold",
                    new Limit("0", "256m", "a hash table is held in memory that all users share")),
            entry("spark.sql.optimizer.runtime.bloomFilter.numBits", FILTER_BITS),
            entry("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", FILTER_BITS),
            entry("spark.sql.optimizer.runtime.bloomFilter.expectedNumItems", FILTER_ITEMS),
            entry("spark.sql.optimizer.runtime.bloomFilter.maxNumItems", FILTER_ITEMS),
            entry("spark.sql.optimizer.runtimeFilter.number.threshold", new Limit("0", "20", LARGE_FILTERS)),
            entry(
                    "spark.sql.broadcastTimeout",
                    new Limit("1", "3600", "a broadcast that hangs holds one of the server's few threads for them")),
            entry(
                    "spark.sql.cbo.joinReorder.dp.threshold",
                    new Limit("1", "14", "the time to order joins grows exponentially with their number")),
            entry(
                    "spark.sql.statistics.histogram.numBins",
                    new Limit("2", "1024", "histograms are held in the server's memory")));

    /** These are refused outright, and no configuration can open them: the allow-list and the grants rest on them. */
    private static final Map<String, String> NEVER = Map.of(
            "spark.sql.runSQLOnFiles", "it lets a query read the server's files",
            "spark.sql.variable.substitute", "it lets a query read the server's environment",
            "spark.sql.catalog.spark_catalog", "it would read tables around their commits and grants",
            "spark.sql.defaultCatalog", "it would read tables around their commits and grants",
            "spark.sql.caseSensitive", "grants compare names whatever their case",
            "spark.sql.legacy.storeAnalyzedPlanForView", "a temporary view would keep rows that a commit has replaced");

    public static final SettingPolicy DEFAULT = new SettingPolicy(Map.of());

    public SettingPolicy {
        overrides = Map.copyOf(overrides);
        overrides.forEach(SettingPolicy::checkRule);
    }

    /** Throws {@link IllegalArgumentException} for a rule that cannot be followed. */
    public static void checkRule(String key, SettingRule rule) {
        Preconditions.checkArgument(isDeclared(key), "%s is no setting that a session can change", key);
        Preconditions.checkArgument(
                !NEVER.containsKey(key) || rule instanceof SettingRule.Block,
                "%s cannot be opened: %s",
                key,
                NEVER.get(key));
        if (rule instanceof SettingRule.Clamp range) {
            Preconditions.checkArgument(
                    numberOf(key, range.lowest()) <= numberOf(key, range.highest()), "the range of %s is empty", key);
        }
    }

    /** The settings to use in place of those sent. A misspelt key or a value of the wrong type is refused. */
    public Map<String, String> review(Map<String, String> sent, SQLConf server, Consumer<String> warn) {
        Map<String, String> used = new HashMap<>();
        sent.forEach((key, value) -> review(key, value, server, warn).ifPresent(text -> used.put(key, text)));
        return used;
    }

    /**
     * Empty if the setting is blocked. The warning never repeats a blocked value, which may be a password.
     *
     * @param server has the values that hold where a client sets none
     */
    public Optional<String> review(String key, String value, SQLConf server, Consumer<String> warn) {
        if (NEVER.containsKey(key)) {
            throw ErrorCode.INVALID_SETTING.error("%s cannot be set, since %s", key, NEVER.get(key));
        }
        SettingRule rule = ruleFor(key);
        if (rule instanceof SettingRule.Block) {
            warn.accept(
                    "The setting %s is blocked, since %s. %s".formatted(key, riskOf(key), describeValue(key, server)));
            return Optional.empty();
        }
        try {
            if (rule instanceof SettingRule.Clamp range) {
                double number = numberOf(key, value);
                if (number < numberOf(key, range.lowest()) || number > numberOf(key, range.highest())) {
                    String used = number < numberOf(key, range.lowest()) ? range.lowest() : range.highest();
                    warn.accept("The setting %s is kept from %s to %s, since %s. The value used is %s"
                            .formatted(key, range.lowest(), range.highest(), riskOf(key), used));
                    return Optional.of(used);
                }
            }
            own(key).ifPresentOrElse(
                            setting -> Preconditions.checkArgument(
                                    setting.accepts(value), "it must be %s", setting.expected()),
                            () -> entryOf(key).valueConverter().apply(value));
            return Optional.of(value);
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_SETTING.error("Cannot set %s to '%s': %s", key, value, e.getMessage());
        }
    }

    private SettingRule ruleFor(String key) {
        SettingRule configured = overrides.get(key);
        Limit limit = LIMITS.get(key);
        if (configured != null || limit != null) {
            return configured != null
                    ? configured
                    : Objects.requireNonNull(limit).range();
        }
        if (own(key).isPresent() || (TUNING.matcher(key).matches() && isDeclared(key))) {
            return new SettingRule.Allow();
        }
        if (entryOf(key) == null && !OTHER_ENGINES.matcher(key).matches()) {
            throw notForClients(key);
        }
        return new SettingRule.Block();
    }

    private static CarbideException notForClients(String key) {
        return ErrorCode.INVALID_SETTING.error(
                "%s is not a setting that a client can use; SET lists some that are", key);
    }

    private String riskOf(String key) {
        Limit limit = LIMITS.get(key);
        if (limit != null) {
            return limit.risk();
        }
        if (overrides.containsKey(key)) {
            return "the administrator has found that other values harm the server or its users";
        }
        return isDeclared(key)
                ? "it could change answers or reach beyond the statement"
                : "it belongs to the whole server or to another engine, and would reach other users' statements";
    }

    /** Only a switch or a number is told: a text may be a path or a secret. */
    private static String describeValue(String key, SQLConf server) {
        // An optional setting may have no value.
        String value = isDeclared(key) ? String.valueOf(valueIn(key, server)) : "";
        return own(key).isPresent() || value.matches("true|false|-?\\d{1,19}[a-zA-Z]{0,2}")
                ? "The value used is " + value
                : "The server's own value is used";
    }

    /** A setting's value for a client that asks. The rest of the server's configuration stays hidden. */
    public String valueOf(String key, SQLConf conf) {
        if (!isVisible(key)) {
            throw notForClients(key);
        }
        return valueIn(key, conf);
    }

    /** Carbide's settings, and those of Spark's that have been set and that clients may change. */
    public SortedMap<String, String> visible(SQLConf conf) {
        SortedMap<String, String> settings = new TreeMap<>(Scala.map(conf.getAllConfs()));
        settings.keySet().removeIf(key -> !isVisible(key));
        Arrays.stream(Setting.values()).forEach(setting -> settings.put(setting.key(), setting.valueIn(conf)));
        return settings;
    }

    private boolean isVisible(String key) {
        return own(key).isPresent() || (isDeclared(key) && !(ruleFor(key) instanceof SettingRule.Block));
    }

    /** A statement as history may keep it. What SET is given needs no quotes, so masking would leave a secret standing. */
    public static String withoutSecret(String sql) {
        Matcher secret = SETS_SECRET.matcher(sql);
        return secret.lookingAt() ? secret.group() + " ?" : sql;
    }

    private static String valueIn(String key, SQLConf conf) {
        return own(key).map(setting -> setting.valueIn(conf)).orElseGet(() -> conf.getConfString(todaysName(key)));
    }

    private static double numberOf(String key, String value) {
        Object parsed = own(key).isPresent()
                ? Long.valueOf(value)
                : entryOf(key).valueConverter().apply(value);
        if ((parsed instanceof Option<?> optional ? optional.get() : parsed) instanceof Number number) {
            return number.doubleValue();
        }
        throw new IllegalArgumentException(key + " is no number, so it cannot have a range");
    }

    private static ConfigEntry<?> entryOf(String key) {
        return ConfigEntry.findEntry(todaysName(key));
    }

    private static String todaysName(String key) {
        return RENAMED.matcher(key).replaceFirst("spark.sql.$1");
    }

    private static boolean isDeclared(String key) {
        return own(key).isPresent() || DECLARED.isModifiable(todaysName(key));
    }

    private static Optional<Setting> own(String key) {
        return Arrays.stream(Setting.values())
                .filter(setting -> setting.key().equals(key))
                .findAny();
    }
}
