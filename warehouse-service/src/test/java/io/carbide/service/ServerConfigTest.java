package io.carbide.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.carbide.state.database.PostgresConfig;
import io.carbide.state.error.CarbideException;
import io.carbide.stream.kafka.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerConfigTest {
    @TempDir
    private Path folder;

    private ServerConfig read(String text) throws IOException {
        return ServerConfig.read(Files.writeString(folder.resolve("carbide.properties"), text));
    }

    @Test
    void readsAFileAsAnEditorOnWindowsSavesIt() throws IOException {
        ServerConfig config = read("\uFEFFserver.port = 9000 \r\n# a comment\r\n\r\nserver.data=données\r\n"
                + "spark.sql.shuffle.partitions 8\r\nspark.hadoop.any.key: x");

        assertThat(config.port()).isEqualTo(9000);
        assertThat(config.engine().dataFolder()).isEqualTo(folder.resolve("données"));
        assertThat(config.engine().sparkSettings())
                .isEqualTo(Map.of("spark.sql.shuffle.partitions", "8", "spark.hadoop.any.key", "x"));
    }

    @Test
    void readsKafkaClustersAndShowsNoneOfTheirSettings() throws IOException {
        ServerConfig config = read("kafka.clusters = main\nkafka.main.servers = one:9092, [::1]:9093\n"
                + "kafka.main.shared-topics = calls\nkafka.main.property.ssl.key.password = sesame");

        assertThat(config.kafka().listed())
                .containsExactly(new Cluster(
                        "main",
                        List.of("one:9092", "[::1]:9093"),
                        List.of("calls"),
                        Map.of("ssl.key.password", "sesame")));
        assertThat(config.toString()).doesNotContain("sesame");
    }

    @Test
    void aReadOnlyServerNeedsPostgres() throws IOException {
        assertThatThrownBy(read("")::readOnly).hasMessageContaining("must be in PostgreSQL");
        ServerConfig shared = read("state.url = jdbc:postgresql://db/carbide\nserver.public-url = https://writer:8443");
        assertThat(shared.readOnly().engine().postgres()).get().matches(PostgresConfig::isReadOnly);
        assertThat(shared.withPort(1).publicUrl()).contains("https://writer:8443");
    }

    @Test
    void refusesAFolderWithAKeyInItAndDoesNotRepeatTheKey() {
        assertThatThrownBy(() -> read("load.server-paths = s3a://key:hush@bucket/in"))
                .hasMessageContaining("load.server-paths lists a folder with a user or a key")
                .hasMessageNotContaining("hush");
    }

    @Test
    void anEmptyFileGivesTheDefaults() throws IOException {
        assertThat(read("")).isEqualTo(ServerConfig.defaults());
        assertThat(ServerConfig.defaults().port()).isEqualTo(8080);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    server.prot = 1                     | unknown key server.prot
                    spark.sql.shufle.partitions = 8     | unknown key spark.sql.shufle.partitions
                    spark.sql.shuffle.partitions = many | spark.sql.shuffle.partitions cannot be 'many'
                    spark.driver.memory = 8g            | CARBIDE_JAVA_OPTS=-Xmx8g
                    storage.warehouse = s3://a/b        | or s3a://BUCKET/FOLDER
                    storage.warehouse = s3a://k:s@a/b   | or s3a://BUCKET/FOLDER
                    storage.cache-megabytes = 1         | storage.cache-megabytes must be a whole number from 64
                    state.url = jdbc:mysql://db/carbide | state.url must be jdbc:postgresql://
                    state.password = secret             | state.url
                    metastore.uris = localhost:9083     | metastore.uris must be thrift://HOST:PORT
                    server.port = 70000                 | server.port must be a whole number from 0 to 65535
                    server.port = 1;server.port = 2     | server.port is set twice
                    server.data = "my data"             | no quotes
                    server.proxies = ::1, proxy.example | server.proxies takes addresses and networks
                    server.proxies = 10.0.0.0/33        | but has 10.0.0.0/33
                    kafka.clusters = a                  | kafka.a.servers must be set
                    kafka.a.servers = one:9092          | unknown key kafka.a.servers
                    kafka.clusters = a;kafka.a.servers = one | kafka.a.servers must be host:port
                    kafka.clusters = a;kafka.a.property.isolation.level = x | since Carbide decides it
                    kafka.clusters = a;kafka.a.property.security.protocol = x | security.protocol has a value that
                    tls.keystore = keys.p12             | tls.keystore-password must be set
                    ranger.policy-file = policies.json  | ranger.service must be set
                    settings.spark.sql.runSQLOnFiles = allow | cannot be opened
                    settings.spark.sql.shuffle.partitions = 9..1 | is empty
                    """)
    void refusesAMistakeByName(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n')))
                .isInstanceOf(CarbideException.class)
                .hasMessageContaining("carbide.properties")
                .hasMessageContaining(message);
    }
}
