package io.carbide.governance.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.error.CarbideException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import org.apache.spark.sql.internal.StaticSQLConf;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingPolicyTest {
    private static final SettingPolicy POLICY = new SettingPolicy(Map.of(
            "spark.sql.files.maxPartitionBytes", SettingRule.parse("16m..1g"),
            "spark.sql.legacy.sizeOfNull", SettingRule.parse("allow"),
            "carbide.timeout_seconds", SettingRule.parse("1 .. 600"),
            "carbide.result_cache", SettingRule.parse("block")));

    /** Spark declares its static settings on their first use, which in a server comes before any client. */
    @BeforeAll
    static void declareStaticSettings() {
        StaticSQLConf.WAREHOUSE_PATH();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            spark.sql.shuffle.partitions         | 10000   | 10000 |
            spark.sql.shuffle.partitions         | 10001   | 10000 | keep other users' statements waiting. The value used is 10000
            spark.sql.autoBroadcastJoinThreshold | -1      | -1    |
            spark.sql.autoBroadcastJoinThreshold | 256MB   | 256MB |
            spark.sql.autoBroadcastJoinThreshold | 8g      | 256m  | memory, which all users share. The value used is 256m
            spark.sql.adaptive.coalescePartitions.initialPartitionNum | 99999 | 10000 | The value used is 10000
            spark.sql.adaptive.autoBroadcastJoinThreshold | 8g | 256m | memory, which all users share
            spark.sql.adaptive.customCostEvaluatorClass | hunter2 |   | reach beyond the statement
            spark.sql.legacy.interval.enabled    | false   | false |
            spark.sql.optimizer.runtime.bloomFilter.enabled | false | false |
            spark.sql.optimizer.runtime.bloomFilter.maxNumBits | 99999999999 | 67108864 | Bloom filters
            spark.sql.files.maxPartitionBytes    | 1       | 16m   | from 16m to 1g
            spark.sql.legacy.sizeOfNull          | false   | false |
            carbide.timeout_seconds              | 0       | 1     | The value used is 1
            carbide.result_cache                 | false   |       | is blocked, since the administrator
            spark.sql.legacy.timeParserPolicy    | LEGACY  |       | could change answers
            spark.sql.legacy.parquet.int96RebaseModeInRead | LEGACY | | could change answers
            spark.sql.parquet.mergeSchema        | true    |       | The value used is false
            spark.sql.warehouse.dir              | hunter2 |       | The server's own value is used
            spark.hadoop.fs.s3a.secret.key       | hunter2 |       | would reach other users' statements
            hive.exec.dynamic.partition          | true    |       | is blocked
            """)
    void aSettingIsAllowedClampedOrBlocked(String key, String sent, String used, String warning) {
        List<String> warnings = new ArrayList<>();
        assertThat(POLICY.review(key, sent, new SQLConf(), warnings::add)).isEqualTo(Optional.ofNullable(used));
        assertThat(warnings)
                .hasSize(warning == null ? 0 : 1)
                .allSatisfy(text -> assertThat(text).contains(key, warning).doesNotContain("hunter2"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            spark.sql.variable.substitute | allow | cannot be opened
            spark.sql.warehouse.dir       | allow | no setting that a session can change
            spark.sql.shuffle.partitions  | 9..1  | is empty
            spark.sql.cbo.enabled         | true..true | is no number
            spark.sql.cbo.enabled         | deny  | write allow, block or a range
            """)
    void aRuleThatCannotBeFollowedIsRefused(String key, String rule, String reason) {
        assertThatThrownBy(() -> SettingPolicy.checkRule(key, SettingRule.parse(rule)))
                .hasMessageContaining(reason);
    }

    /** Whole families of settings are allowed, and a new member that takes any text may name a class or a file. */
    @Test
    void onlyOneAllowedSettingTakesAnyText() {
        assertThat(SQLConf$.MODULE$.getConfigEntries().stream()
                        .map(ConfigEntry::key)
                        .filter(SettingPolicyTest::takesAnyText))
                .containsExactly("spark.sql.adaptive.optimizer.excludedRules");
    }

    private static boolean takesAnyText(String key) {
        try {
            return SettingPolicy.DEFAULT
                    .review(key, "example.Dummy", new SQLConf(), warning -> {})
                    .isPresent();
        } catch (CarbideException refused) {
            return false;
        }
    }

    @Test
    void noSecretIsShownOrKept() {
        SQLConf server = new SQLConf();
        server.setConfString("spark.hadoop.fs.s3a.secret.key", "hunter2");
        assertThat(POLICY.visible(server).toString()).contains("carbide.route").doesNotContain("hunter2");
        assertThatThrownBy(() -> POLICY.valueOf("spark.hadoop.fs.s3a.secret.key", server))
                .hasMessageContaining("not a setting that a client can use");
        assertThat(SettingPolicy.withoutSecret("-- keys\n/* s3 */ set fs.s3a.secret.key=hunter2"))
                .endsWith("secret.key= ?");
        assertThat(SettingPolicy.withoutSecret("UPDATE t SET token = 1")).endsWith("= 1");
    }
}
