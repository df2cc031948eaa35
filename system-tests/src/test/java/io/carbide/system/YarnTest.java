package io.carbide.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(named = "yarn", matches = "true", disabledReason = "Takes minutes; run it with -Dyarn")
class YarnTest {
    @Test
    void executorsOnYarnWriteAndReadTables() throws IOException {
        Path folder = Distribution.folder("yarn");
        try (Hadoop hadoop = new Hadoop(folder.resolve("hadoop"));
                Server server = new Server(
                        folder,
                        "storage.warehouse = " + hadoop.url()
                                + "/carbide\nspark.master = yarn\nspark.executor.instances = 1\nspark.driver.host = 127.0.0.1\n")) {
            hadoop.startYarn();
            Calls.load(
                    server.with("HADOOP_CONF_DIR", hadoop.settings().toString()).start(), folder);

            JsonNode day = server.onSpark(Calls.TOTALS + " WHERE started < '2025-01-02 00:00:00'");
            assertThat(Server.rowsOf(day)).containsExactly(Calls.totals(id -> id < 24 * 60));
            assertThat(day.at("/stats/route").asText()).isEqualTo("spark");
        }
    }
}
