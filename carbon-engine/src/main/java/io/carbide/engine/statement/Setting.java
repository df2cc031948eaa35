package io.carbide.engine.statement;

import java.util.Arrays;
import org.apache.spark.sql.internal.SQLConf;

/** Carbide's own session settings, each with its accepted values, the default first. */
public enum Setting {
    ROUTE("carbide.route", "auto", "spark"),
    DERIVE_PREDICATES("carbide.derive_predicates", "true", "false"),
    TIMEOUT_SECONDS("carbide.timeout_seconds", "0") {
        @Override
        public boolean accepts(String value) {
            return value.matches("[0-9]{1,9}");
        }

        @Override
        public String expected() {
            return "a whole number of seconds, or 0 for the server's limit";
        }
    },
    MAX_LAG_SECONDS("carbide.max_lag_seconds", "0") {
        @Override
        public boolean accepts(String value) {
            return TIMEOUT_SECONDS.accepts(value);
        }

        @Override
        public String expected() {
            return "a whole number of seconds, or 0 to see every commit";
        }
    },
    DIALECT("carbide.dialect", "spark", "presto", "trino"),
    HIVE_LISTINGS("carbide.hive_listings", "hive", "spark"),
    RESULT_CACHE("carbide.result_cache", "true", "false"),
    USE_SUMMARIES("carbide.use_summaries", "true", "false"),
    TUNE_PLANS("carbide.tune_plans", "true", "false");

    private final String key;
    private final String[] accepted;

    Setting(String key, String... accepted) {
        this.key = key;
        this.accepted = accepted;
    }

    public String key() {
        return key;
    }

    public boolean accepts(String value) {
        return Arrays.stream(accepted).anyMatch(value::equalsIgnoreCase);
    }

    /** The accepted values, for an error message. */
    public String expected() {
        return String.join(" or ", accepted);
    }

    public String valueIn(SQLConf conf) {
        return conf.getConfString(key, accepted[0]);
    }

    public boolean is(String value, SQLConf conf) {
        return valueIn(conf).equalsIgnoreCase(value);
    }
}
