package io.carbide.hive.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScriptSessionTest {
    private final ScriptSession session = new ScriptSession(Map.of("day", "2025-03-01", "price", "$1\\"));

    private String sent(String sql) {
        Step step = session.prepare(sql);
        assertThat(step.kind()).isEqualTo(Step.Kind.FOR_THE_SERVER);
        return step.sql();
    }

    @Test
    void expandsBothKindsOfVariable() {
        session.prepare("set hivevar:table = calls_${day};");
        session.prepare("/* a */ SET path=/data/*/it's=here");
        assertThat(sent("SELECT '${hivevar:day}', '${price}', \"${hiveconf:path}\" FROM `${table}`"))
                .isEqualTo("SELECT '2025-03-01', '$1\\', \"/data/*/it's=here\" FROM `calls_2025-03-01`");
    }

    @Test
    void aVariableWithNoValueIsRefusedOrKept() {
        assertThatThrownBy(() -> session.prepare("SELECT '${hiveconf:day}'"))
                .hasMessageContaining("${hiveconf:day} has no value");
        assertThat(sent("SELECT 1 -- ${hivevar:other}")).endsWith("${hivevar:other}");
        Step kept = session.prepare("SELECT '${other}', '${env:HOME}'");
        assertThat(kept.sql()).isEqualTo("SELECT '${other}', '${env:HOME}'");
        assertThat(kept.warnings()).hasSize(2);
        assertThatThrownBy(kept::refuseServersVariables).hasMessageContaining("${env:HOME} is not expanded");
    }

    @Test
    void variablesCannotGrowWithoutEnd() {
        assertThatThrownBy(() -> new ScriptSession(Map.of("a", "${b}", "b", "${a}")).prepare("SELECT ${a}"))
                .hasMessageContaining("circle");
        assertThatThrownBy(() -> new ScriptSession(Map.of("a", "${a}".repeat(100))).prepare("SELECT ${a}"))
                .hasMessageContaining("more than 10,000,000 characters");
    }

    @Test
    void onlyHivesSafeKeysArePassedOn() {
        Stream.of(
                        "SET hive.exec.parallel=true",
                        "SET hiveconf:mapreduce.job.queuename = etl",
                        "SET hive.merge.mapfiles=true",
                        "RESET hive.merge.mapfiles",
                        "SET hive.exec.pre.hooks=some.Class",
                        "SET mapreduce.job.reduces=${env:HOME}")
                .forEach(sql -> assertThat(session.prepare(sql).kind()).isEqualTo(Step.Kind.HIVE_SETTING));
        assertThat(session.hiveSettings())
                .isEqualTo(Map.of("hive.exec.parallel", "true", "mapreduce.job.queuename", "etl"));
        assertThat(session.prepare("SET hive.exec.pre.hooks=x").warnings())
                .singleElement()
                .asString()
                .contains("is ignored");
        assertThatThrownBy(() -> session.prepare("SET system:x=1")).hasMessageContaining("Cannot set system:x");

        assertThat(sent("RESET")).isEqualTo("RESET");
        assertThat(session.hiveSettings()).isEmpty();
        assertThat(sent("SELECT '${day}'")).contains("2025");
    }

    @Test
    void theServersKeysGoToTheServer() {
        assertThat(sent("SET hiveconf:carbide.route = spark;")).isEqualTo("SET carbide.route=spark");
        Stream.of("SET", "SET -v", "SET TIME ZONE 'UTC'", "SET spark.sql.ansi.enabled")
                .forEach(sql -> assertThat(sent(sql)).isEqualTo(sql));
    }

    @Test
    void beelinesCommandsAreIgnoredOnlyIfTheyDoNoWork() {
        assertThat(session.prepare("!set force true").kind()).isEqualTo(Step.Kind.DONE);
        assertThatThrownBy(() -> session.prepare("!run other.hql")).hasMessageContaining("only beeline can run");
    }
}
