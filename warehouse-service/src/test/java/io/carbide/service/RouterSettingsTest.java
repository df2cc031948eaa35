package io.carbide.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.engine.sql.SqlDialect;
import io.carbide.router.RouterConfig;
import io.carbide.router.admission.AdmissionConfig;
import io.carbide.router.event.HistoryConfig;
import io.carbide.router.fallback.FallbackConfig;
import io.carbide.router.fallback.JdbcEngineConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RouterSettingsTest {
    @TempDir
    Path folder;

    private RouterConfig read(String text) throws IOException {
        return ServerConfig.read(Files.writeString(folder.resolve("carbide.properties"), text))
                .routing();
    }

    @Test
    void readsEveryKey() throws IOException {
        assertThat(read("")).isEqualTo(RouterConfig.DEFAULT);
        JdbcEngineConfig engine = new JdbcEngineConfig(
                "thrift",
                "jdbc:hive2://localhost",
                SqlDialect.SPARK,
                Map.of("user", "carbide"),
                Optional.of(folder.resolve("hive")));
        assertThat(
                        read(
                                """
                        admission.max-running = 1
                        admission.max-queued = 0
                        admission.timeout-seconds = 2
                        result-cache.max-megabytes = 3
                        blacklist.failures = 4
                        blacklist.expiry-minutes = 5
                        history.retention-days = 6
                        history.max-statements = 7
                        history.mask-literals = false
                        fallback.engines = thrift
                        fallback.thrift.url = jdbc:hive2://localhost
                        fallback.thrift.dialect = spark
                        fallback.thrift.driver = hive
                        fallback.thrift.property.user = carbide
                        """))
                .isEqualTo(new RouterConfig(
                        new AdmissionConfig(1, 0, Duration.ofSeconds(2)),
                        new FallbackConfig(List.of(engine), 4, Duration.ofMinutes(5)),
                        new HistoryConfig(Duration.ofDays(6), 7, false),
                        3 << 20));
    }

    @Test
    void namesWhatIsWrongWithoutQuotingAnAddress() {
        assertThatThrownBy(() -> read("history.mask-literals = no")).hasMessageContaining("must be true or false");
        assertThatThrownBy(() -> read("fallback.engines = a\nfallback.a.url = jdbc:x"))
                .hasMessageContaining("fallback.a.dialect must be");
        assertThatThrownBy(() -> read("fallback.a.url = jdbc:x")).hasMessageContaining("unknown key fallback.a.url");
        assertThatThrownBy(() -> read("fallback.engines = a\nfallback.a.url = x;password=hidden"))
                .hasMessageContaining("fallback.a.url must be")
                .hasMessageNotContaining("hidden");
    }
}
